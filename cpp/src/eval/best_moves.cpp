#include "eval/best_moves.hpp"

#include <algorithm>

#include "eval/kernels.hpp"
#include "rules/random.hpp"
#include "rules/turn.hpp"

namespace tilecode::detail {
namespace {

/// The value network judges this many at a time, whatever the lanes, so all processors agree.
constexpr std::size_t kGroup = 8;
/// The policy network seldom thinks less of a move than the value network does by more than this.
constexpr Value kPolicyError = kPoint / 2;
/// The most that luck adds to the worth of a pick, so that games differ.
constexpr Value kPickLuck = kLogit / 16;
/// How many of A's best replies are remembered, of which one refutes most of B's moves.
constexpr std::size_t kKillers = 4;

/// A random share of the squares and LINES, with about `seen` moves and at least one.
LegalMoves some_moves(const LegalMoves& all, int seen, Random random) {
  const int size = all.size();
  for (;;) {
    LegalMoves some = all;
    for (Bitboard rest = all.squares; any(rest);) {
      const Square square = pop_first(rest);
      some.squares ^= random.below(size) < seen ? 0 : bit(square);
    }
    for (WriteSet& writes : some.writes) {
      writes = random.below(size) < seen ? writes : 0;
    }
    if (some.size() > 0) {
      return some;
    }
  }
}

/// Ranks the moves of one position. Every value in here is for its mover.
class Ranker {
 public:
  Ranker(const Weights& weights, const Position& parent, std::uint64_t seed, Isa isa)
      : weights_(weights),
        parent_(parent),
        salt_(mix(seed) ^ parent.hash()),
        sign_(parent.mover() == A ? 1 : -1),
        isa_(isa) {}

  Ranking best(const Breadth& breadth) {
    const LegalMoves legal(parent_);
    const bool sees_all = legal.size() <= breadth.seen;
    Children children;
    score(parent_, sees_all ? legal : some_moves(legal, breadth.seen, Random(salt_, 0)), children);
    if (parent_.plies_left() == 1) {
      keep_best(children, breadth.width, salt_);
      for (Child& child : children.all()) {
        child.value = Estimate::exact(child.value).worth();
      }
      return ranking(children, sees_all);
    }
    if (parent_.plies_left() == 2 && sees_all) {
      return solve_last_turn(children, breadth.enough);
    }
    keep_best(children, breadth.most, salt_);
    judge(children, breadth.least);
    children.size = std::min(children.size, breadth.width);
    return ranking(children, legal.must_pass && is_exact_);
  }

  Ranking judged(std::span<const Move> moves) {
    Children children;
    for (const Move move : moves) {
      children.items[children.size++] = {move, 0};
    }
    judge(children, children.size);
    return ranking(children, is_exact_);
  }

 private:
  Ranking ranking(Children& children, bool is_solved) const {
    return {{children.all().begin(), children.all().end()}, nodes_, is_solved};
  }

  /// Gives each move the lead that the policy network expects for the player who makes it.
  void score(const Position& position, const LegalMoves& moves, Children& children) {
    children.size = 0;
    kernels_for<EvalKernels>(isa_).score_moves(weights_, position, moves, children);
    nodes_ += children.size;
    for (Child& child : children.all()) {
      child.value = position.mover() == A ? child.value : -child.value;
    }
  }

  Position after(Position position, Move move) {
    ++nodes_;
    advance(position, move);
    return position;
  }

  /// Replaces the leads of the first children by their worth, drops the rest, and sorts them.
  void judge(Children& children, int least) {
    std::array<Position, kGroup> positions;
    std::array<Estimate, kGroup> estimates{};
    Value best_lead = std::numeric_limits<Value>::min();
    int judged = 0;
    while (judged < children.size &&
           (judged < least || children.items[judged].value + kPolicyError > best_lead)) {
      const auto rest = children.all().subspan(judged);
      const auto group = rest.first(std::min(kGroup, rest.size()));
      for (std::size_t at = 0; at < group.size(); ++at) {
        positions[at] = after(parent_, group[at].move);
      }
      evaluate(weights_, std::span(positions).first(group.size()), estimates, isa_);
      for (std::size_t at = 0; at < group.size(); ++at) {
        group[at].value = (sign_ * estimates[at].worth()) + luck(group[at].move);
        best_lead = std::max(best_lead, sign_ * estimates[at].lead);
        is_exact_ = is_exact_ && estimates[at].is_exact;
      }
      judged += static_cast<int>(group.size());
    }
    children.size = judged;
    std::ranges::sort(children.all(), comes_first);
  }

  Value luck(Move move) const {
    return parent_.is_writing() ? Random(salt_, move.action()).below(kPickLuck) : 0;
  }

  /// Tries each of B's moves against each of A's replies.
  Ranking solve_last_turn(Children& moves, Value enough) {
    std::ranges::sort(moves.all(), comes_first);
    Child best{moves.items[0].move, std::numeric_limits<Value>::min()};
    std::vector<Move> killers;
    Children replies;
    for (const Child& each : moves.all()) {
      const Position position = after(parent_, each.move);
      const LegalMoves legal(position);
      const auto refutes = [&](Move reply) {
        return legal.contains(reply) && -result_of(after(position, reply)).worth() <= best.value;
      };
      if (std::ranges::any_of(killers, refutes)) {
        continue;
      }
      score(position, legal, replies);
      const Child reply = *std::ranges::max_element(replies.all(), {}, [](const Child& child) {
        return std::pair(child.value, child.move.action());
      });
      killers.insert(killers.begin(), reply.move);
      killers.resize(std::min(killers.size(), kKillers));
      if (const Value worth = -Estimate::exact(reply.value).worth(); worth > best.value) {
        best = {each.move, worth};
      }
      if (best.value >= enough) {
        break;
      }
    }
    return {{best}, nodes_, true};
  }

  const Weights& weights_;
  const Position& parent_;
  std::uint64_t salt_;
  Value sign_;
  Isa isa_;
  int nodes_ = 0;
  /// Whether all that was judged so far was exact.
  bool is_exact_ = true;
};

}  // namespace

Ranking best_moves(const Weights& weights, const Position& position, const Breadth& breadth,
                   std::uint64_t seed, Isa isa) {
  return Ranker(weights, position, seed, isa).best(breadth);
}

Ranking judged_moves(const Weights& weights, const Position& position, std::span<const Move> moves,
                     std::uint64_t seed, Isa isa) {
  return Ranker(weights, position, seed, isa).judged(moves);
}

}  // namespace tilecode::detail
