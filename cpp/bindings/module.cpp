// The module `tilecode._core`: its errors, its constants, and the helpers of bindings.hpp.
#include <chrono>
#include <thread>

#include <tilecode/error.hpp>

#include "bindings.hpp"
#include "notation/notation.hpp"
#include "rules/turn.hpp"

namespace tilecode::bindings {
namespace {

/// Python before 3.14 ends a daemon thread that wants the GIL during shutdown by unwinding its
/// stack, which is not safe through these frames. Such a thread sleeps until the exit instead.
void retake_gil(PyThreadState* thread) {
  struct Sleeper {  // NOLINT(*-special-member-functions)
    bool unwinding = true;
    ~Sleeper() {
      while (unwinding) {  // NOLINT(bugprone-infinite-loop)
        std::this_thread::sleep_for(std::chrono::hours(1));
      }
    }
  } sleeper;
  PyEval_RestoreThread(thread);
  sleeper.unwinding = false;
}

struct Interrupted {};

template <class Exception>
py::object bind_error(py::module_& module, const char* name, py::handle bases, const char* doc) {
  const py::object type = py::register_local_exception<Exception>(module, name, bases);
  type.attr("__module__") = "tilecode";
  type.attr("__doc__") = doc;
  return type;
}

void bind_errors(py::module_& module) {
  const py::object base =
      bind_error<Error>(module, "TilecodeError", PyExc_ValueError,
                        "Bad input of any kind. The call that raised it has changed nothing.");
  bind_error<NotationError>(module, "NotationError", base,
                            "Text that cannot be read or played from. The message says where.");
  bind_error<IllegalMoveError>(module, "IllegalMoveError", base,
                               "A move that is not allowed. The message names the rule.");
}

}  // namespace

std::string to_text(py::handle text, const char* what) {
  if (!py::isinstance<py::str>(text)) {
    throw py::type_error(std::string(what) + " must be a str, not " + Py_TYPE(text.ptr())->tp_name);
  }
  const auto bytes =
      py::reinterpret_steal<py::bytes>(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "replace"));
  if (!bytes) {
    throw py::error_already_set();
  }
  return bytes;
}

void without_gil(const std::function<void(const Poll&)>& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval{100};
  PyThreadState* thread = PyEval_SaveThread();
  auto due = Clock::now() + kInterval;
  const Poll poll = [&] {
    if (Clock::now() >= due) {
      retake_gil(thread);
      const bool interrupted = PyErr_CheckSignals() != 0;
      thread = PyEval_SaveThread();
      due = Clock::now() + kInterval;
      if (interrupted) {
        throw Interrupted{};  // NOLINT(*-exception-baseclass)
      }
    }
  };
  std::exception_ptr failure;
  try {
    work(poll);
  } catch (...) {
    failure = std::current_exception();
  }
  retake_gil(thread);
  if (PyErr_Occurred() != nullptr) {
    throw py::error_already_set();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace tilecode::bindings

PYBIND11_MODULE(_core, module) {
  using namespace tilecode;
  using namespace tilecode::bindings;
  module.doc() = "The native core. Private: use the classes of the tilecode package.";
  module.attr("VERSION") = TILECODE_VERSION;
  module.attr("RULES_VERSION") = kRulesVersion;
  module.attr("ACTIONS") = kActions;
  module.attr("PICKS") = kPicks;
  module.attr("SUB_POINTS") = kSubPoints;
  module.attr("MAX_THREADS") = kMaxThreads;
  py::dict settings;
  for (const Setting& setting : kSettings) {
    settings[py::str(setting.name)] = py::make_tuple(setting.least, setting.most);
  }
  module.attr("SETTINGS") = settings;
  py::dict presets;
  for (const auto& [name, rules] : kPresets) {
    presets[py::str(name)] =
        py::make_tuple(rules.size, rules.stock, rules.event, rules.patch, rules.komi);
  }
  module.attr("PRESETS") = presets;
  py::list faces;
  for (Face face = 0; face < kFaces; ++face) {
    faces.append(py::make_tuple(face_text(face), kBrightOf[face]));
  }
  module.attr("FACES") = faces;

  bind_errors(module);
  bind_state(module);
  bind_moves(module);
  bind_loop(module);
  bind_views(module);
  bind_trace(module);
  bind_bulk(module);
  bind_census(module);
  bind_games(module);
  bind_gumbel(module);
  bind_evaluate(module);
  bind_tables(module);
}
