// The census, as NumPy arrays.
#include "bulk/census.hpp"

#include <pybind11/numpy.h>

#include <tilecode/error.hpp>

#include "bindings.hpp"

namespace tilecode::bindings {

namespace {

template <class Number, class Table>
py::array_t<Number> to_array(const Table& table, const std::vector<py::ssize_t>& shape) {
  return py::array_t<Number>(shape, reinterpret_cast<const Number*>(table.data()));
}

template <class Member>
py::array_t<std::int64_t> by_turn(const Census& census, Member Census::Turn::* member,
                                  std::vector<py::ssize_t> shape) {
  std::vector<Member> table;
  table.reserve(census.turns.size());
  for (const Census::Turn& turn : census.turns) {
    table.push_back(turn.*member);
  }
  shape.insert(shape.begin(), std::ssize(table));
  return to_array<std::int64_t>(table, shape);
}

/// `actions` has each game's in turn, from its start to its end. `numbers` names them in errors.
py::tuple take_census(const std::vector<State>& states,
                      const py::array_t<std::int16_t, py::array::c_style>& actions,
                      const std::vector<std::int64_t>& numbers) {
  std::vector<Position> starts;
  py::ssize_t total = 0;
  for (const State& state : states) {
    if (state->rules != states.front()->rules) {
      throw Error("the games must have the same rules");
    }
    total += starts.emplace_back(*state).plies_left();
  }
  if (starts.empty() || starts.size() != numbers.size() || actions.size() != total) {
    throw Error("each game must have a number, and an action for each ply that is left");
  }
  const int plies = starts.front().rules.last_ply();
  std::span rest(actions.data(), static_cast<std::size_t>(total));
  Census census(starts.front().rules);
  std::vector<Census::Ending> endings(numbers.size());
  without_gil([&](const Poll& poll) {
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      try {
        endings[row] = census.add(starts[row], rest.first(starts[row].plies_left()));
        rest = rest.subspan(starts[row].plies_left());
      } catch (const IllegalMoveError& error) {
        throw IllegalMoveError("in game " + std::to_string(numbers[row]) + ", " + error.what());
      }
      poll();
    }
  });

  py::dict sums;
  sums["fired"] = by_turn(census, &Census::Turn::fired, {kMechanisms, 2});
  sums["first"] = by_turn(census, &Census::Turn::first, {kMechanisms});
  sums["standings"] = by_turn(census, &Census::Turn::standings, {kSigns, kSigns});
  sums["branching"] = to_array<std::int64_t>(census.branching, {plies, kActions});
  sums["squares"] = to_array<std::int64_t>(census.squares, {kSquareMaps, kMaxSize, kMaxSize});
  sums["families"] = to_array<std::int64_t>(census.families, {kFamilies, 2, kSigns});
  sums["slots"] =
      to_array<std::int64_t>(census.slots, {kFamilies, kSlots.size(), kShapes, 2, kSigns});
  sums["lines"] =
      to_array<std::int64_t>(census.lines, {kFamilies, kShapes, kShapes, kShapes, 2, kSigns});
  constexpr py::ssize_t kFields = sizeof(Census::Ending) / sizeof(std::int32_t);
  return py::make_tuple(sums, to_array<std::int32_t>(endings, {std::ssize(endings), kFields}));
}

}  // namespace

void bind_census(py::module_& module) { module.def("census", take_census); }

}  // namespace tilecode::bindings
