// The patterns that the networks look up. Each is a row of a table of learned numbers, and the rows
// of all that a position shows are added together.
#pragma once

#include <array>
#include <string_view>

#include "rules/executor.hpp"

namespace tilecode::detail {

/// Patterns of one sort, which take consecutive rows. Weights files know them by name, so one whose
/// meaning changes needs a new name.
struct PatternSet {
  std::string_view name;
  int first;
  int rows;

  constexpr int end() const { return first + rows; }
};

/// A slot holds one of the kinds, or nothing.
inline constexpr int kSlotStates = kKinds + 1;

// Of the CODE: code_patterns.hpp says what these hold. Each LINE shows one of each of the first
// three, and each kind one of each of the rest.
inline constexpr PatternSet kLineKinds{"line_kinds", 0, kSlotStates * kSlotStates * kSlotStates};
inline constexpr PatternSet kLineLinks{"line_links", kLineKinds.end(), 27 * 3 * 3 * 2};
inline constexpr PatternSet kLineSupplies{"line_supplies", kLineLinks.end(), 32 * 4 * 4};
inline constexpr PatternSet kKindSlots{"kind_slots", kLineSupplies.end(), kKinds * 27};
inline constexpr PatternSet kKindRoles{"kind_roles", kKindSlots.end(), kKinds * 6 * 3 * 8};
inline constexpr std::array kCodeSets{kLineKinds, kLineLinks, kLineSupplies, kKindSlots,
                                      kKindRoles};
inline constexpr int kCodePatterns = (3 * kLines) + (2 * kKinds);

// Of the BOARD: see board_patterns.hpp. A tile shows one of each of the first two, and an empty
// square beside a tile one of each of the rest.
inline constexpr PatternSet kTileThreats{"tile_threats", 0, 2 * 256};
inline constexpr PatternSet kTileShapes{"tile_shapes", kTileThreats.end(), 2 * 256};
inline constexpr PatternSet kSquareJoins{"square_joins", kTileShapes.end(), 256};
inline constexpr PatternSet kSquareAttacks{"square_attacks", kSquareJoins.end(), 256};
inline constexpr std::array kBoardSets{kTileThreats, kTileShapes, kSquareJoins, kSquareAttacks};
inline constexpr int kMostBoardPatterns = 2 * kSquares;

/// Fills a list of rows that is not full.
inline constexpr int kNoPattern = 0xFFFF;

/// The LINE's row among kLineKinds.
constexpr int line_kinds(const Line& line) {
  int row = 0;
  for (const Tile tile : line) {
    row = (kSlotStates * row) + (tile.exists() ? kind_of(tile) : kKinds);
  }
  return row;
}

}  // namespace tilecode::detail
