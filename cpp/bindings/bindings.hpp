// What the binding files share: the State type, argument checks, and releasing the GIL.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>
#include <string>

#include <tilecode/bulk.hpp>
#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

#include "rules/range.hpp"
#include "simd/isa.hpp"

namespace tilecode::bindings {

namespace py = pybind11;
using namespace tilecode::detail;

/// The base of the Python classes Snapshot and Position.
///
/// It is a plain CPython type, not a py::class_. That keeps the value inside the object, which
/// makes a move several times cheaper, and leaves no way to get an uninitialised instance.
struct StateObject {
  PyObject ob_base;
  Position position;
};

PyTypeObject* state_type();

/// Raises TypeError unless `type` derives from State.
PyTypeObject* to_state_type(py::handle type);

/// A new instance of `type`, which must derive from State.
py::object make_state(py::handle type, const Position& position);

/// An argument that is a State. The caller's reference keeps it alive, and it never changes.
struct State {
  py::handle object;

  const Position& operator*() const {
    return reinterpret_cast<StateObject*>(object.ptr())->position;
  }
  const Position* operator->() const { return &**this; }

  /// Another instance of the same class.
  py::object with(const Position& position) const {
    return make_state(py::type::handle_of(object), position);
  }
};

/// A `str` as UTF-8, with '?' for a lone surrogate. Raises TypeError for anything else.
std::string to_text(py::handle text, const char* what);

/// A move's text, or an integer such as a Move or an action number.
Move to_move(py::handle move);

/// An index into the module's ISAS.
inline Isa to_isa(int index) {
  return static_cast<Isa>(in_range(index, 0, static_cast<int>(best_isa()), "isa"));
}

/// Runs `work` with the GIL released. The Poll that it gets raises KeyboardInterrupt after Ctrl-C.
void without_gil(const std::function<void(const Poll&)>& work);

void bind_state(py::module_& module);
void bind_moves(py::module_& module);
void bind_loop(py::module_& module);
void bind_views(py::module_& module);
void bind_trace(py::module_& module);
void bind_bulk(py::module_& module);
void bind_census(py::module_& module);
void bind_games(py::module_& module);
void bind_gumbel(py::module_& module);
void bind_evaluate(py::module_& module);
void bind_tables(py::module_& module);

}  // namespace tilecode::bindings

// This is how pybind11's manual says to convert a type of one's own.
template <> struct pybind11::detail::type_caster<tilecode::bindings::State> {
  PYBIND11_TYPE_CASTER(tilecode::bindings::State, const_name("Position"));

  bool load(handle source, bool /*convert*/) {
    value.object = source;
    return PyObject_TypeCheck(source.ptr(), tilecode::bindings::state_type()) != 0;
  }
};
