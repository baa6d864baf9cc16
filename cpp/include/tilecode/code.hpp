// The CODE (rules, section 3).
#pragma once

#include <array>
#include <cstdint>

#include <tilecode/tile.hpp>

namespace tilecode {

enum Slot : std::uint8_t { If, This, Then };
inline constexpr std::array kSlots{If, This, Then};
inline constexpr int kLines = 8;
inline constexpr int kPicks = 24;

using Line = std::array<Tile, kSlots.size()>;
using Code = std::array<Line, kLines>;

}  // namespace tilecode
