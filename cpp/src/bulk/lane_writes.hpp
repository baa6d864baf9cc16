// A tile, or a whole LINE, for each lane, held as a WriteSet: the writes that would put it there.
#pragma once

#include "rules/legal.hpp"
#include "simd/lane_tiles.hpp"

namespace tilecode::detail::TILECODE_ISA {

constexpr WriteSet writes_of(Player colour) { return kWriteSets.of_colours[bit(colour)]; }
constexpr WriteSet writes_of_shape(Shape shape) { return kWriteSets.of_shapes[bit(shape)]; }

/// The tile of one write, as the planes of a BOARD that is covered with it.
struct TileCover {
  Planes<Lanes> planes;

  TileCover() = default;
  explicit TileCover(Lanes write) {
    for (const Player colour : kPlayers) {
      planes.colour[colour] = nonzero(write & writes_of(colour));
    }
    for (Shape shape = 0; shape < kShapes; ++shape) {
      planes.shape[shape] = nonzero(write & writes_of_shape(shape));
    }
    for (int corner = 0; corner < kCorners; ++corner) {
      planes.bright[corner] = nonzero(write & kWriteSets.bright_at[corner]);
    }
  }
};

/// The same for one lane, by `write_index`.
inline constexpr auto kCovers = [] {
  std::array<Board, kWritesPerLine> covers;
  for (int index = 0; index < kWritesPerLine; ++index) {
    put(covers[index], ~Bitboard{0}, kLineWrites[index].tile);
  }
  return covers;
}();

inline Lanes of_kind(const Planes<Lanes>& board, const TileCover& tile) {
  Lanes tiles;
  for (Shape shape = 0; shape < kShapes; ++shape) {
    tiles |= board.shape[shape] & tile.planes.shape[shape];
  }
  return tiles & (board.colour[A] ^ tile.planes.colour[B]);
}

inline void overwrite(Planes<Lanes>& board, Lanes squares, const TileCover& tile) {
  for_each_plane(board, tile.planes,
                 [&](Lanes& plane, Lanes cover) { plane = choose(squares, cover, plane); });
}

/// `affordable_writes`, for stocks that have a byte for each shape.
inline Lanes affordable_writes(Lanes stock) {
  Lanes writes;
  for (Shape shape = 0; shape < kShapes; ++shape) {
    writes = if_meets(stock, kRank1 << (8 * shape), writes | writes_of_shape(shape), writes);
  }
  return writes;
}

/// What a write takes from such a stock.
inline Lanes cost_of(Lanes write) {
  Lanes cost;
  for (Shape shape = 0; shape < kShapes; ++shape) {
    cost = if_meets(write, writes_of_shape(shape), bit(8 * shape), cost);
  }
  return cost;
}

template <class Plane> Plane without_lowest(Plane set) { return set & (set - 1); }

/// A mask of the lanes in which the write would fill the LINE's last slot with its only colour.
inline Lanes makes_one_colour(Lanes line, Lanes write) {
  const Lanes colour = if_meets(write, writes_of(B), writes_of(B), writes_of(A));
  return nonzero(without_lowest(line & colour));
}

/// `allowed_writes`, for a complete LINE. Two of its tiles have one colour, which the third slot
/// may not take.
inline WriteSet allowed_patches(WriteSet line) {
  const WriteSet pair = writes_of(any(without_lowest(line & writes_of(B))) ? B : A);
  const WriteSet third = kWriteSets.in_slot[kLineWrites[std::countr_zero(line & ~pair)].slot];
  return (bit(kWritesPerLine) - 1) & ~line & ~(pair & third);
}

}  // namespace tilecode::detail::TILECODE_ISA
