// A position and its legal moves as arrays of bytes, for learners. docs/learning.md has the layout.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include <tilecode/isa.hpp>
#include <tilecode/legal.hpp>
#include <tilecode/position.hpp>

namespace tilecode {

/// Consecutive planes of 8 x 8 bytes. Wherever two sides are told apart, the viewer's comes first.
struct PlaneGroup {
  std::string_view name;
  int planes;
};

inline constexpr std::array<PlaneGroup, 8> kPlaneGroups{{
    // One byte for each square.
    {"colours", 2},
    {"shapes", kShapes},
    {"bright", kCorners},
    {"standing", 4},
    {"area", 1},
    // One row for each LINE.
    {"code", 3},
    {"code_bright", 1},
    // Rows for each side's stock, points and SUBs, for the time left, and for the rules.
    {"counts", 1},
}};

inline constexpr int kPlanes = [] {
  int planes = 0;
  for (const PlaneGroup& group : kPlaneGroups) {
    planes += group.planes;
  }
  return planes;
}();
inline constexpr int kObservationBytes = kPlanes * kSquares;

/// The position as one player sees it. Here and below, `isa` may not exceed `best_isa()`.
void write_observation(const Position& position, Player viewer,
                       std::span<std::uint8_t, kObservationBytes> out, Isa isa = best_isa());

/// For each action, 1 if it is legal and 0 if not.
void write_mask(const LegalMoves& legal, std::span<std::uint8_t, kActions> out,
                Isa isa = best_isa());

}  // namespace tilecode
