// Reading and explaining moves.

#include <string_view>

#include <tilecode/play.hpp>
#include <tilecode/symmetry.hpp>

#include "bindings.hpp"

namespace tilecode::bindings {

Move to_move(py::handle move) {
  if (py::isinstance<py::str>(move)) {
    return Move::from_text(to_text(move, "a move"));
  }
  const std::string_view type = Py_TYPE(move.ptr())->tp_name;
  // Before NumPy 2.3, its bool is an index too.
  if (PyBool_Check(move.ptr()) || type.starts_with("numpy.bool") ||
      PyIndex_Check(move.ptr()) == 0) {
    throw py::type_error("a move is a Move, its text or its action number, not " +
                         std::string(type));
  }
  const Py_ssize_t action = PyNumber_AsSsize_t(move.ptr(), nullptr);  // Clips a huge number.
  if (action == -1 && PyErr_Occurred() != nullptr) {
    throw py::error_already_set();
  }
  return Move::from_action(action);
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
    return transformed(to_move(move), symmetry, size).action();
  });
  module.def("why_illegal",
             [](State state, py::handle move) { return why_illegal(*state, to_move(move)); });
}

}  // namespace tilecode::bindings
