// The levels that rank the moves once, and the handicaps of the lowest.
//
// A budget smaller than the number of moves overlooks a random share of the squares and LINES. A
// small one also misjudges the moves that it sees. If it only overlooked moves, that would favour
// B, since A has most of the tactics.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "eval/best_moves.hpp"
#include "rules/random.hpp"

namespace tilecode::detail {

/// The budget of each, from level 0.
inline constexpr std::array kLevelNodes{130, 250, 900, kActions};
inline constexpr int kCarefulNodes = 1000;
/// Below kCarefulNodes, luck adds up to this to the worth of each move.
inline constexpr int kMisjudgement = 5 * kLogit / 2;

constexpr Breadth breadth_for(int nodes) {
  const int judged = nodes < kCarefulNodes ? 8 : 16;
  return {.seen = nodes, .least = judged, .most = judged, .width = judged};
}

/// The move to play, of those that a search with this budget ranked.
inline Move choice(std::span<const Child> moves, std::uint64_t seed, int nodes) {
  if (nodes >= kCarefulNodes) {
    return moves.front().move;
  }
  const auto misjudged = [seed](const Child& child) {
    // The worth stands for the position, so that the luck differs from one move to the next.
    Random luck(mix(seed) + static_cast<std::uint64_t>(child.value), child.move.action());
    return child.value + luck.below(kMisjudgement);
  };
  return std::ranges::max_element(moves, {}, misjudged)->move;
}

}  // namespace tilecode::detail
