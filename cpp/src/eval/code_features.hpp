// What both networks are told about the CODE: counts of LINES of each sort.
//
// Each count is a byte, and eight LINES cannot overflow one, so whole words can be added.
#pragma once

#include <array>
#include <cstdint>

#include "eval/weights.hpp"
#include "rules/executor.hpp"

namespace tilecode::detail::TILECODE_ISA {

template <int WordCount> struct Counts {
  std::array<std::uint64_t, WordCount> words{};

  constexpr void add(int index, bool condition = true) {
    words[index / 8] += std::uint64_t{condition} << (8 * (index % 8));
  }
};

constexpr bool same_kind(Tile a, Tile b) {
  return a.exists() && b.exists() && kind_of(a) == kind_of(b);
}

/// Whether the LINE is known to hand its THIS tiles to the other player.
constexpr bool converts(const Line& line) {
  return line[This].exists() && line[Then].exists() && line[This].colour() != line[Then].colour();
}

inline constexpr int kPlayCodeWords = 3;

// Where each run of `play_counts` starts.

/// By the colours of IF, THIS and THEN as a binary number. No LINE is all in one colour, which
/// leaves the first and the last for the LINES that give A, and B, their SUBs.
inline constexpr int kByColours = 0;
inline constexpr int kConvertsByThisKind = kByColours + 8;
// These are by the colour of THIS.
inline constexpr int kIfIsThen = kConvertsByThisKind + kKinds;
inline constexpr int kIfIsThis = kIfIsThen + 2;
inline constexpr int kConvertsToLOrF = kIfIsThis + 2;

/// For the turns, when the BOARD's features carry most of what a LINE means.
constexpr Counts<kPlayCodeWords> play_counts(const Line& line) {
  Counts<kPlayCodeWords> counts;
  const Player target = line[This].colour();
  counts.add(kByColours + (4 * line[If].colour()) + (2 * target) + line[Then].colour());
  counts.add(kByColours + (7 * target), same_kind(line[This], line[Then]));
  counts.add(kConvertsByThisKind + kind_of(line[This]), converts(line));
  counts.add(kIfIsThen + target, same_kind(line[If], line[Then]));
  counts.add(kIfIsThis + target, same_kind(line[If], line[This]));
  counts.add(kConvertsToLOrF + target, converts(line) && line[Then].shape() >= kShapeL);
  return counts;
}

/// `play_counts`, looked up by the three kinds.
inline const Counts<kPlayCodeWords>& known_play_counts(const Line& line) {
  static constexpr auto kTable = [] {
    const auto tile = [](int kind) {
      return Tile::unturned(static_cast<Player>(kind % kKinds / kShapes), kind % kShapes);
    };
    std::array<Counts<kPlayCodeWords>, std::size_t{kKinds} * kKinds * kKinds> table{};
    for (int index = 0; index < kKinds * kKinds * kKinds; ++index) {
      table[index] =
          play_counts({tile(index / kKinds / kKinds), tile(index / kKinds), tile(index)});
    }
    return table;
  }();
  return kTable[(((kind_of(line[If]) * kKinds) + kind_of(line[This])) * kKinds) +
                kind_of(line[Then])];
}

inline constexpr int kPickCodeWords = 13;

// Where each run of `pick_counts` starts.

/// By what the three slots hold: nothing, A's colour or B's.
inline constexpr int kByPattern = 0;
inline constexpr int kBySlotAndKind = kByPattern + 27;
inline constexpr int kConvertsBySlotAndKind = kBySlotAndKind + (3 * kKinds);
/// A slot holds the same kind as the next, by slot and colour.
inline constexpr int kRepeats = kConvertsBySlotAndKind + (3 * kKinds);
/// LINES that convert, and that the player who gains by them can set off.
inline constexpr int kWeaponsByThisKind = kRepeats + 6;

/// For the writing, when there is nothing else to go on and LINES may be incomplete.
constexpr Counts<kPickCodeWords> pick_counts(const Line& line) {
  Counts<kPickCodeWords> counts;
  int pattern = 0;
  for (const Slot slot : kSlots) {
    const Tile tile = line[slot];
    pattern = (3 * pattern) + (tile.exists() ? 1 + tile.colour() : 0);
    const int slot_and_kind = (kKinds * slot) + kind_of(tile);
    counts.add(kBySlotAndKind + slot_and_kind, tile.exists());
    counts.add(kConvertsBySlotAndKind + slot_and_kind, tile.exists() && converts(line));
    counts.add(kRepeats + (2 * slot) + tile.colour(), same_kind(tile, line[(slot + 1) % 3]));
  }
  counts.add(kByPattern + pattern);
  const bool is_weapon =
      converts(line) && line[If].exists() && line[If].colour() == line[Then].colour();
  counts.add(kWeaponsByThisKind + kind_of(line[This]), is_weapon);
  return counts;
}

}  // namespace tilecode::detail::TILECODE_ISA
