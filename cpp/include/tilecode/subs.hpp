// Copies of LINES on the BOARD (rules, section 7).
#pragma once

#include <array>

#include <tilecode/code.hpp>

namespace tilecode {

inline constexpr int kSubPoints = 3;

/// Copies by owner, each held at its middle square.
template <class Plane> struct CopyPlanes {
  std::array<Plane, 2> across{};
  std::array<Plane, 2> down{};

  constexpr Plane middles() const { return across[A] | across[B] | down[A] | down[B]; }

  /// All three squares of every copy.
  constexpr Plane squares() const {
    const Plane h = across[A] | across[B];
    const Plane v = down[A] | down[B];
    return h | east(h) | west(h) | v | north(v) | south(v);
  }

  constexpr CopyPlanes operator&(const CopyPlanes& other) const {
    return {{across[A] & other.across[A], across[B] & other.across[B]},
            {down[A] & other.down[A], down[B] & other.down[B]}};
  }

  bool operator==(const CopyPlanes&) const = default;
};

using Copies = CopyPlanes<Bitboard>;

/// The copies of the LINES of a complete CODE.
template <class Plane, class AnyCode>
constexpr CopyPlanes<Plane> copies(const Planes<Plane>& board, const AnyCode& code) {
  Plane across{};
  Plane down{};
  for_each_line(code, [&](const auto& line) {
    const Plane first = of_kind(board, line[If]);
    const Plane middle = of_kind(board, line[This]);
    const Plane last = of_kind(board, line[Then]);
    across |= middle & (((first << 1) & (last >> 1)) | ((first >> 1) & (last << 1)));
    down |= middle & ((north(first) & south(last)) | (south(first) & north(last)));
  });
  across &= ~(kFileA | kFileH);
  const Plane b = board.colour[B];
  const Plane b_across = (b & ((b << 1) | (b >> 1))) | ((b << 1) & (b >> 1));
  const Plane b_down = (b & (north(b) | south(b))) | (north(b) & south(b));
  return {{across & ~b_across, across & b_across}, {down & ~b_down, down & b_down}};
}

}  // namespace tilecode
