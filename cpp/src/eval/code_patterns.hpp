// What the value network sees of the CODE itself: each LINE's kinds, which LINES share a kind or
// feed each other, and what the stocks can still supply.
#pragma once

#include <algorithm>

#include "eval/code_features.hpp"
#include "eval/patterns.hpp"

namespace tilecode::detail::TILECODE_ISA {

/// The bit of the tile's kind, or nothing for no tile.
constexpr unsigned kind_set(Tile tile) { return unsigned{tile.exists()} << kind_of(tile); }

/// From 0 to 26, by what each slot holds: nothing, A's colour or B's.
constexpr int slot_colours(const Line& line) {
  return static_cast<int>((9 * line[If].colours()) + (3 * line[This].colours()) +
                          line[Then].colours());
}

/// Visits the rows that follow from the CODE alone, and so change only with a pick or a PATCH.
void for_each_code_pattern(const Code& code, auto visit) {
  // For each kind, how many LINES hold it in each slot.
  std::array<std::array<int, kSlots.size()>, kKinds> uses{};
  unsigned written = 0;
  for (const Line& line : code) {
    written |= kind_set(line[Then]);
    for (const Slot slot : kSlots) {
      uses[kind_of(line[slot])][slot] += line[slot].exists() ? 1 : 0;
    }
  }
  unsigned written_above = 0;
  unsigned overwritten_above = 0;
  for (const Line& line : code) {
    // 2 if a LINE above writes the slot's kind, in time for this one, and 1 if only another does.
    const auto feed = [&](Slot slot) {
      const unsigned kind = kind_set(line[slot]);
      return int{(kind & written) != 0} + int{(kind & written_above) != 0};
    };
    const int is_forestalled = (kind_set(line[This]) & overwritten_above) != 0 ? 1 : 0;
    visit(kLineKinds.first + line_kinds(line));
    visit(kLineLinks.first + (18 * slot_colours(line)) + (6 * feed(If)) + (2 * feed(This)) +
          is_forestalled);
    written_above |= kind_set(line[Then]);
    overwritten_above |= kind_set(line[This]);
  }
  for (int kind = 0; kind < kKinds; ++kind) {
    int row = kind;
    for (const int lines : uses[kind]) {
      row = (3 * row) + std::min(lines, 2);
    }
    visit(kKindSlots.first + row);
  }
}

/// What the LINES that can still run do with each kind. Each member is a set of kinds.
struct Roles {
  /// The opponent can convert it, or overwrite it in its own colour.
  unsigned taken = 0;
  unsigned spoiled = 0;
  /// Its owner's own tiles convert it.
  unsigned given = 0;
  /// It overwrites tiles of the opponent's, and converts them.
  unsigned attacks = 0;
  unsigned takes = 0;

  void add(const Line& line) {
    const bool is_hostile = (line[If].colours() | line[This].colours()) == 3;
    const unsigned target = kind_set(line[This]);
    const unsigned trigger = is_hostile ? kind_set(line[If]) : 0;
    attacks |= trigger;
    if (converts(line)) {
      (is_hostile ? taken : given) |= target;
      takes |= trigger;
    } else {
      spoiled |= is_hostile ? target : 0;
    }
  }

  /// From 0 to 23.
  int of(int kind) const {
    const auto has = [kind](unsigned kinds) { return static_cast<int>((kinds >> kind) & 1); };
    return (8 * (has(attacks) + has(takes))) + (4 * has(taken)) + (2 * has(spoiled)) + has(given);
  }
};

/// Visits the rows that set the CODE against the stocks, and the kinds that are on the BOARD.
void for_each_supply_pattern(const Position& position, auto visit) {
  constexpr std::array<std::uint8_t, 8> kStockLevels{0, 1, 2, 3, 3, 4, 4, 5};
  std::array<int, kKinds> levels{};
  unsigned on_board = 0;
  unsigned at_hand = 0;
  for (const Player player : kPlayers) {
    for (Shape shape = 0; shape < kShapes; ++shape) {
      const int kind = (kShapes * player) + shape;
      levels[kind] = kStockLevels[std::min<int>(position.stocks[player][shape], 7)];
      on_board |= unsigned{any(position.board.colour[player] & position.board.shape[shape])}
                  << kind;
      at_hand |= unsigned{levels[kind] > 0} << kind;
    }
  }
  at_hand |= on_board;

  Roles roles;
  const bool is_writing = phase_of(position) == Writing;
  for (const Line& line : position.code) {
    const auto supply = [&](Slot slot) {
      return line[slot].exists() ? (levels[kind_of(line[slot])] + 1) / 2 : 0;
    };
    const auto is_placed = [&](Slot slot) { return int{(kind_set(line[slot]) & on_board) != 0}; };
    const int state = is_writing
                          ? slot_colours(line)
                          : (16 * is_placed(If)) + (8 * is_placed(This)) + (4 * line[If].colour()) +
                                (2 * line[This].colour()) + line[Then].colour();
    visit(kLineSupplies.first + (16 * state) + (4 * supply(If)) + supply(This));
    if ((kind_set(line[If]) & at_hand) != 0) {
      roles.add(line);
    }
  }
  for (int kind = 0; kind < kKinds; ++kind) {
    visit(kKindRoles.first + (24 * ((6 * kind) + levels[kind])) + roles.of(kind));
  }
}

}  // namespace tilecode::detail::TILECODE_ISA
