// The BOARD as eleven planes: one for each colour, shape and corner quarter.
#pragma once

#include <array>

#include <tilecode/detail/bitboard.hpp>
#include <tilecode/tile.hpp>

namespace tilecode::detail {

/// A set of quarters: for each Corner, the squares whose quarter there is a member.
template <class Plane> using Quarters = std::array<Plane, kCorners>;

template <class Plane> struct Planes {
  std::array<Plane, 2> colour{};
  std::array<Plane, kShapes> shape{};
  Quarters<Plane> bright{};

  constexpr Plane occupied() const { return colour[A] | colour[B]; }

  constexpr void remove(Plane squares) {
    for (Plane& plane : colour) {
      plane &= ~squares;
    }
    for (Plane& plane : shape) {
      plane &= ~squares;
    }
    for (Plane& plane : bright) {
      plane &= ~squares;
    }
  }

  /// The pairs of tiles, of any colours, whose touching quarters agree.
  constexpr Links<Plane> flush() const {
    const Plane tiles = occupied();
    const Plane differs_east = (bright[NE] ^ (bright[NW] >> 1)) | (bright[SE] ^ (bright[SW] >> 1));
    const Plane differs_north = (bright[NW] ^ south(bright[SW])) | (bright[NE] ^ south(bright[SE]));
    return {tiles & west(tiles) & ~differs_east, tiles & south(tiles) & ~differs_north};
  }

  bool operator==(const Planes&) const = default;
};

using Board = Planes<Bitboard>;

/// The tiles of the same colour and shape as this one.
template <class Plane> constexpr Plane of_kind(const Planes<Plane>& board, Tile tile) {
  return board.colour[tile.colour()] & board.shape[tile.shape()];
}

/// Puts the tile on each of the squares, which must be empty.
template <class Plane> constexpr void put(Planes<Plane>& board, Plane squares, Tile tile) {
  board.colour[tile.colour()] |= squares;
  board.shape[tile.shape()] |= squares;
  for (int corner = 0; corner < kCorners; ++corner) {
    board.bright[corner] |= squares & (0 - Bitboard{(tile.bright() >> corner) & 1});
  }
}

constexpr Tile tile_at(const Board& board, Square square) {
  if (!holds(board.occupied(), square)) {
    return {};
  }
  unsigned bright = 0;
  for (int corner = 0; corner < kCorners; ++corner) {
    bright |= static_cast<unsigned>(holds(board.bright[corner], square)) << corner;
  }
  return {holds(board.colour[B], square) ? B : A, face_with(bright)};
}

}  // namespace tilecode::detail
