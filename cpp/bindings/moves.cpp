// Reading and explaining moves.
#include <tilecode/error.hpp>
#include <tilecode/legal.hpp>
#include <tilecode/symmetry.hpp>

#include "bindings.hpp"

namespace tilecode::bindings {

Move to_move(py::handle move) {
  if (py::isinstance<py::str>(move)) {
    return Move::from_text(to_text(move, "a move"));
  }
  if (PyBool_Check(move.ptr()) || PyIndex_Check(move.ptr()) == 0) {
    throw py::type_error(std::string("a move is a Move, its text or its action number, not ") +
                         Py_TYPE(move.ptr())->tp_name);
  }
  const Py_ssize_t action = PyNumber_AsSsize_t(move.ptr(), nullptr);  // Clips a huge number.
  if (action == -1 && PyErr_Occurred() != nullptr) {
    throw py::error_already_set();
  }
  if (action < 0 || action >= kActions) {
    const bool clipped = action == PY_SSIZE_T_MAX || action == PY_SSIZE_T_MIN;
    throw IllegalMoveError("there is no action " + (clipped ? "so large" : std::to_string(action)) +
                           ": action numbers run from 0 to " + std::to_string(kActions - 1));
  }
  return Move(static_cast<int>(action));
}

void bind_moves(py::module_& module) {
  module.def("action_of", [](py::handle move) { return to_move(move).action(); });
  module.def("move_text", [](py::handle move) { return to_move(move).text(); });
  module.def("move_parts", [](py::handle given) -> py::tuple {
    const Move move = to_move(given);
    const py::none none;
    if (move.is_write()) {
      return py::make_tuple(none, move.line(), static_cast<int>(move.slot()),
                            static_cast<int>(move.tile().colour()), move.tile().face());
    }
    if (move.is_place()) {
      return py::make_tuple(move.square(), none, none, none, move.face());
    }
    return py::make_tuple(none, none, none, none, none);
  });
  module.def("move_transformed", [](py::handle move, int symmetry, int size) {
    require_range(symmetry, 0, kSymmetries - 1, "symmetry");
    require_range(size, kSettings.front().least, kMaxSize, "size");
    return transformed(to_move(move), symmetry, size).action();
  });
  module.def("why_illegal",
             [](State state, py::handle move) { return why_illegal(*state, to_move(move)); });
}

}  // namespace tilecode::bindings
