// Writing and executing the CODE (rules, sections 3 and 5).
#pragma once

#include <array>

#include <tilecode/code.hpp>
#include <tilecode/detail/board.hpp>

namespace tilecode::detail {

inline constexpr int kKinds = 2 * kShapes;

/// A tile's colour and shape, from 0 to 9.
constexpr int kind_of(Tile tile) { return (kShapes * tile.colour()) + tile.shape(); }

/// One bit for the colour, if any, that would make the LINE all one colour if this slot had it.
constexpr unsigned barred_colours(const Line& line, Slot slot) {
  return line[slot == If ? This : If].colours() & line[slot == Then ? This : Then].colours();
}

constexpr bool makes_one_colour(const Line& line, Slot slot, Tile tile) {
  return (barred_colours(line, slot) & tile.colours()) != 0;
}

/// The templates that take a CODE reach its LINES through this, so that the kernels can pass one
/// that differs between the positions of a vector.
template <class AnyLine, class Visit>
constexpr void for_each_line(const std::array<AnyLine, kLines>& code, Visit visit) {
  for (const AnyLine& line : code) {
    visit(line);
  }
}

/// The tiles of the THIS kind that are beside a tile of the IF kind.
template <class Plane, class AnyLine>
constexpr Plane matches(const Planes<Plane>& board, const AnyLine& line) {
  return of_kind(board, line[This]) & beside(of_kind(board, line[If]));
}

template <class Plane>
constexpr void overwrite(Planes<Plane>& board, Plane squares, const auto& tile) {
  board.remove(squares);
  put(board, squares, tile);
}

/// Executes a complete CODE and returns the squares that it wrote. After each LINE it calls
/// `report(the LINE's index, its squares)`.
template <class Plane>
constexpr Plane run_code(Planes<Plane>& board, const auto& code, auto report) {
  Plane all{};
  int index = 0;
  for_each_line(code, [&](const auto& line) {
    const Plane written = matches(board, line);
    if (any(written)) {
      overwrite(board, written, line[Then]);
      all |= written;
    }
    report(index++, written);
  });
  return all;
}

}  // namespace tilecode::detail
