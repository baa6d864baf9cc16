// The eight symmetries of the BOARD. Play commutes with each of them.
#pragma once

#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

namespace tilecode {

/// 0-3 are that many clockwise quarter turns; 4-7 swap left and right first, then turn 0-3 times.
/// Any other number is an Error.
using Symmetry = int;
inline constexpr int kSymmetries = 8;

/// Turns the BOARD, its tiles, the standing copies and each THEN of the CODE.
Position transformed(const Position& position, Symmetry symmetry);

/// The move that does the same in the transformed position. Throws IllegalMoveError for a PLACE
/// beyond a BOARD of this size.
Move transformed(Move move, Symmetry symmetry, int size);

}  // namespace tilecode
