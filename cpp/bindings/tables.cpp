// The two loops of training that NumPy has no quick way to run. Each sample lists some rows of a
// table of patterns, and has a sum of them.
#include <algorithm>

#include "eval/weights.hpp"
#include "games.hpp"

namespace tilecode::bindings {
namespace {

using Row = std::array<float, kPatternUnits>;

/// Calls `visit(sum, row)` for each row that a sample lists, up to the first that is not in the
/// table, such as kNoPattern.
void for_each_listed(py::handle table, py::handle lists, py::handle sums, auto visit) {
  const auto rows = elements<float>(table);
  const auto listed = elements<const std::uint16_t>(lists);
  const auto totals = elements<float>(sums);
  const std::size_t samples = totals.size() / kPatternUnits;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t length = listed.size() / samples;
    // A copy, which the compiler can keep in registers.
    Row sum{};
    std::copy_n(&totals[sample * kPatternUnits], kPatternUnits, sum.begin());
    for (const std::size_t row : listed.subspan(sample * length, length)) {
      if (row >= rows.size() / kPatternUnits) {
        break;
      }
      for (std::size_t unit = 0; unit < kPatternUnits; ++unit) {
        visit(sum[unit], rows[(row * kPatternUnits) + unit]);
      }
    }
    std::ranges::copy(sum, &totals[sample * kPatternUnits]);
  }
}

}  // namespace

void bind_tables(py::module_& module) {
  module.def("sum_rows", [](py::handle table, py::handle lists, py::handle sums) {
    for_each_listed(table, lists, sums, [](float& sum, float row) { sum += row; });
  });
  module.def("spread_rows", [](py::handle table, py::handle lists, py::handle sums) {
    for_each_listed(table, lists, sums, [](float sum, float& row) { row += sum; });
  });
}

}  // namespace tilecode::bindings
