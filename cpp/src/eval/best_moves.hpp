// One step of the machine's search: the best moves of a position, by what each leads to at once.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "eval/children.hpp"
#include "eval/evaluate.hpp"

namespace tilecode::detail {

/// How many moves `best_moves` looks at, and returns.
struct Breadth {
  /// With more moves than this, it looks only at a random share of the squares and LINES.
  int seen = kActions;
  /// The value network judges at least and at most this many of the policy network's favourites.
  /// Between the two, it stops once the rest look clearly worse than the best so far.
  int least = 8;
  int most = 32;
  /// How many it returns.
  int width = 1;
  /// A solution may stop at any move that is worth this much.
  Value enough = std::numeric_limits<Value>::max();
};

struct Ranking {
  /// Best first, each with its `Estimate::worth` for the mover.
  std::vector<Child> moves;
  /// How many positions were played and evaluated.
  int nodes = 0;
  /// Whether the first move is proven to be the best, or to be `enough`, with just that worth.
  bool is_solved = false;
};

/// The game must not be over. The last turn is solved, unless some moves go unseen.
///
/// The seed decides between equal moves, and between picks that are nearly equal.
Ranking best_moves(const Weights& weights, const Position& position, const Breadth& breadth,
                   std::uint64_t seed, Isa isa = best_isa());

/// Some legal moves, as the value network judges them. It is solved if each has an exact result.
Ranking judged_moves(const Weights& weights, const Position& position, std::span<const Move> moves,
                     std::uint64_t seed, Isa isa = best_isa());

}  // namespace tilecode::detail
