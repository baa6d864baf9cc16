// The moves of a position, each with a value.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <tilecode/move.hpp>

#include "eval/weights.hpp"

namespace tilecode::detail {

struct Child {
  Move move;
  Value value;
};

/// Room for all the children of a position, uninitialised. It is on the heap, so that a program
/// can call the machine from a thread with a small stack.
struct Children {
  // NOLINTNEXTLINE(*-c-arrays): std::vector would write zeros
  std::unique_ptr<Child[]> items{new Child[kActions]};
  int size = 0;

  std::span<Child> all() const { return {items.get(), static_cast<std::size_t>(size)}; }
};

/// Cuts the children down to at most `width` of the highest values, highest first.
///
/// Most children have near twins, which would crowd out the alternatives. So it keeps one child
/// for each value, and only a few for each square or slot. `salt` decides between equals.
void keep_best(Children& children, int width, std::uint64_t salt);

/// Highest value first, and equals by action.
inline constexpr auto comes_first = [](const Child& a, const Child& b) {
  return a.value != b.value ? a.value > b.value : a.move.action() < b.move.action();
};

}  // namespace tilecode::detail
