#include <algorithm>
#include <span>

#include <tilecode/error.hpp>
#include <tilecode/opponent.hpp>
#include <tilecode/play.hpp>

#include "eval/best_moves.hpp"
#include "eval/weights_file.hpp"

namespace tilecode {
namespace detail {

/// The bytes of the shipped weights file. cmake/weights.cmake writes its definition.
std::span<const unsigned char> shipped_weights_file();

}  // namespace detail

using namespace detail;

namespace {

/// How many of its best moves the player tries against the best reply.
constexpr int kCandidates = 8;

const Weights& shipped_weights() {
  static const auto weights = [] {
    const auto bytes = shipped_weights_file();
    return read_weights({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }();
  return *weights;
}

}  // namespace

Evaluation evaluate(const Position& position) {
  Estimate estimate{};
  detail::evaluate(shipped_weights(), {&position, 1}, {&estimate, 1});
  const auto result = static_cast<double>(std::clamp<Value>(estimate.lead, -1, 1));
  return {static_cast<double>(estimate.lead) / kPoint,
          estimate.is_exact ? (1 + result) / 2
                            : chance_of(shipped_weights(), position, estimate.logit)};
}

Move choose(const Position& position, std::uint64_t seed) {
  if (position.is_over()) {
    throw IllegalMoveError("the game is over");
  }
  // In the last turn, which `best_moves` solves, any win will do.
  const Breadth one{.enough = kWonLogit};
  // Replies tell little about a pick. With three moves left, each would be a whole solution.
  if (position.is_writing() || position.plies_left() <= 3) {
    return best_moves(shipped_weights(), position, one, seed).moves.front().move;
  }
  Ranking ranking = best_moves(shipped_weights(), position, {.width = kCandidates}, seed);
  for (Child& child : ranking.moves) {
    const Ranking replies = best_moves(shipped_weights(), play(position, child.move), one, seed);
    child.value -= replies.moves.front().value;
  }
  // Each value is now the sum of two judgements of the move: before the reply, and after it.
  return std::ranges::max_element(ranking.moves, {}, &Child::value)->move;
}

}  // namespace tilecode
