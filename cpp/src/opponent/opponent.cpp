#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <span>
#include <system_error>

#include <tilecode/error.hpp>
#include <tilecode/opponent.hpp>
#include <tilecode/play.hpp>

#include "eval/levels.hpp"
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

void require_unfinished(const Position& position) {
  if (position.is_over()) {
    throw IllegalMoveError("the game is over");
  }
}

}  // namespace

Opponent::Opponent() {
  static const Opponent kShipped = [] {
    const auto bytes = shipped_weights_file();
    return from_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }();
  weights_ = kShipped.weights_;
}

Opponent::Opponent(std::string_view file, const std::string& name) {
  try {
    weights_ = read_weights(file);
  } catch (const Error& error) {
    throw Error(name + " " + error.what());
  }
}

Opponent Opponent::from_bytes(std::string_view file) { return {file, "the buffer"}; }

Opponent Opponent::from_file(const std::string& utf8_path) {
  errno = 0;
  std::ifstream file(std::filesystem::path(std::u8string(utf8_path.begin(), utf8_path.end())),
                     std::ios::binary);
  std::string bytes(kLongestWeightsFile + 1, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad()) {
    throw Error("cannot read the weights " + utf8_path + ": " +
                std::generic_category().message(errno));
  }
  return {std::string_view(bytes).substr(0, file.gcount()), utf8_path};
}

Evaluation Opponent::evaluate(const Position& position) const {
  Estimate estimate{};
  detail::evaluate(*weights_, {&position, 1}, {&estimate, 1});
  const auto result = static_cast<double>(std::clamp<Value>(estimate.lead, -1, 1));
  return {static_cast<double>(estimate.lead) / kPoint,
          estimate.is_exact ? (1 + result) / 2 : chance_of(*weights_, position, estimate.logit)};
}

Move Opponent::choose(const Position& position, std::uint64_t seed) const {
  require_unfinished(position);
  // In the last turn, which `best_moves` solves, any win will do.
  const Breadth one{.enough = kWonLogit};
  // Replies tell little about a pick. With three moves left, each would be a whole solution.
  if (position.is_writing() || position.plies_left() <= 3) {
    return best_moves(*weights_, position, one, seed).moves.front().move;
  }
  Ranking ranking = best_moves(*weights_, position, {.width = kCandidates}, seed);
  for (Child& child : ranking.moves) {
    const Ranking replies = best_moves(*weights_, play(position, child.move), one, seed);
    child.value -= replies.moves.front().value;
  }
  // Each value is now the sum of two judgements of the move: before the reply, and after it.
  return std::ranges::max_element(ranking.moves, {}, &Child::value)->move;
}

Move Opponent::choose_at_level(const Position& position, int level, std::uint64_t seed) const {
  if (level < 0 || level >= std::ssize(kLevelNodes)) {
    throw Error("level must be from 0 to 3, not " + std::to_string(level) +
                "; `tilecode engine` has the levels that search further");
  }
  require_unfinished(position);
  const int nodes = kLevelNodes[level];
  return choice(best_moves(*weights_, position, breadth_for(nodes), seed).moves, seed, nodes);
}

Evaluation evaluate(const Position& position) { return Opponent().evaluate(position); }

Move choose(const Position& position, std::uint64_t seed) {
  return Opponent().choose(position, seed);
}

Move choose_at_level(const Position& position, int level, std::uint64_t seed) {
  return Opponent().choose_at_level(position, level, seed);
}

}  // namespace tilecode
