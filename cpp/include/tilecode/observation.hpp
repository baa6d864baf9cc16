// A position as a network sees it, in the same bytes as Python's Batch. See docs/learning.md.
#pragma once

#include <array>
#include <cstdint>

#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

namespace tilecode {

/// By plane, rank and file.
using Observation = std::array<std::uint8_t, std::size_t{21} * kSquares>;
/// By action, 1 if it is legal.
using LegalMask = std::array<std::uint8_t, kActions>;

/// From the mover's side, or B's once the game is over.
Observation observation(const Position& position);
LegalMask legal_mask(const Position& position);

}  // namespace tilecode
