// The name of each array in Weights, by which files and training know it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "eval/weights.hpp"

namespace tilecode::detail {

/// One array of numbers in Weights.
struct NamedLayer {
  std::string name;
  /// What it reads: some inputs or another layer, or nothing for biases.
  std::string_view inputs;
  /// Each number has 1 or 4 bytes.
  std::size_t number_bytes;
  std::size_t rows;
  std::size_t columns;
  /// Where it starts in Weights.
  std::size_t offset;

  std::size_t bytes() const { return number_bytes * rows * columns; }
  /// The line that comes before its numbers in a file.
  std::string heading() const;
};

/// All of them. Those that read sets of patterns share the name of their table, and are in order.
std::vector<NamedLayer> named_layers();

}  // namespace tilecode::detail
