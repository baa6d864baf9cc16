// The machine's evaluation. The weights come with each call as bytes, laid out as Weights.
#include <algorithm>
#include <tuple>
#include <vector>

#include <tilecode/error.hpp>

#include "bindings.hpp"
#include "eval/kernels.hpp"
#include "eval/layers.hpp"
#include "eval/levels.hpp"
#include "eval/rank_each.hpp"
#include "eval/weights_file.hpp"

namespace tilecode::bindings {
namespace {

const Weights& to_weights(const py::bytes& bytes) {
  const std::string_view view = bytes;
  if (view.size() != sizeof(Weights)) {
    throw Error("weights must be " + std::to_string(sizeof(Weights)) + " bytes long");
  }
  return *reinterpret_cast<const Weights*>(view.data());
}

const Position& unfinished(const State& state) {
  if (state->is_over()) {
    throw IllegalMoveError("the game is over");
  }
  return *state;
}

std::vector<Position> to_positions(const py::list& states) {
  std::vector<Position> positions;
  positions.reserve(states.size());
  for (const py::handle state : states) {
    positions.push_back(*state.cast<State>());
  }
  return positions;
}

Breadth to_breadth(py::handle given) {
  const auto [seen, least, most, width, enough] =
      given.cast<std::tuple<int, int, int, int, Value>>();
  const auto moves = [](int number) { return in_range(number, 1, kActions, "a number of moves"); };
  return {moves(seen), moves(least), moves(most), moves(width), enough};
}

py::tuple to_python(const Ranking& ranking) {
  const py::list actions(ranking.moves.size());
  const py::list values(ranking.moves.size());
  for (std::size_t index = 0; const Child& child : ranking.moves) {
    actions[index] = child.move.action();
    values[index++] = child.value;
  }
  return py::make_tuple(actions, values, ranking.nodes, ranking.is_solved);
}

/// A state, a seed, and which moves to rank: a Breadth, a list of actions, or None for all.
Request to_request(py::handle request) {
  const auto [state, seed, which] = request.cast<std::tuple<State, std::uint64_t, py::object>>();
  if (py::isinstance<py::tuple>(which)) {
    return {unfinished(state), seed, to_breadth(which)};
  }
  const LegalMoves legal(unfinished(state));
  std::vector<Move> moves;
  if (which.is_none()) {
    legal.for_each([&](Move move) { moves.push_back(move); });
  } else {
    for (const py::handle action : which) {
      if (const Move move = to_move(action); legal.contains(move)) {
        moves.push_back(move);
      }
    }
  }
  return {*state, seed, std::move(moves)};
}

py::list rank_moves(const py::bytes& bytes, int isa, const py::list& requests, Crew& crew) {
  const Weights& weights = to_weights(bytes);
  const Isa chosen = to_isa(isa);
  std::vector<Request> asked;
  asked.reserve(requests.size());
  for (const py::handle request : requests) {
    asked.push_back(to_request(request));
  }
  std::vector<Ranking> rankings;
  without_gil([&](const Poll& /*unused*/) { rankings = rank_each(weights, asked, crew, chosen); });
  const py::list answers(rankings.size());
  for (std::size_t index = 0; index < rankings.size(); ++index) {
    answers[index] = to_python(rankings[index]);
  }
  return answers;
}

int chosen_action(const py::list& actions, const py::list& worths, std::uint64_t seed, int nodes) {
  std::vector<Child> moves;
  for (std::size_t index = 0; index == 0 || index < actions.size(); ++index) {
    moves.push_back({to_move(actions[index]), worths[index].cast<Value>()});
  }
  return choice(moves, seed, nodes).action();
}

py::tuple score_moves(const py::bytes& bytes, int isa, State state) {
  Children children;
  kernels_for<EvalKernels>(to_isa(isa))
      .score_moves(to_weights(bytes), unfinished(state), LegalMoves(*state), children);
  return to_python({{children.all().begin(), children.all().end()}, children.size});
}

py::list evaluate_states(const py::bytes& bytes, int isa, const py::list& states) {
  const Weights& weights = to_weights(bytes);
  const Isa chosen = to_isa(isa);
  const std::vector<Position> positions = to_positions(states);
  std::vector<Estimate> estimates(positions.size());
  without_gil([&](const Poll& /*unused*/) { evaluate(weights, positions, estimates, chosen); });
  const py::list answers(estimates.size());
  for (std::size_t index = 0; const Estimate& estimate : estimates) {
    answers[index++] = py::make_tuple(estimate.lead, estimate.logit, estimate.is_exact);
  }
  return answers;
}

/// A position as training sees it. _training/samples.py has the same fields.
struct Described {
  Features features;
  std::int32_t phase, lead, expected_lead, logit, is_exact;
};

py::bytes describe_states(const py::bytes& bytes, int isa, const py::list& states) {
  const Weights& weights = to_weights(bytes);
  const Isa chosen = to_isa(isa);
  const std::vector<Position> positions = to_positions(states);
  std::vector<Estimate> estimates(positions.size());
  std::vector<Features> features(positions.size());
  without_gil(
      [&](const Poll& /*unused*/) { evaluate(weights, positions, estimates, chosen, features); });
  std::vector<Described> rows;
  rows.reserve(positions.size());
  for (std::size_t index = 0; const Position& position : positions) {
    const Estimate& estimate = estimates[index];
    rows.push_back({features[index++], phase_of(position), position.lead(),
                    static_cast<std::int32_t>(estimate.lead),
                    static_cast<std::int32_t>(estimate.logit), estimate.is_exact ? 1 : 0});
  }
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Described)};
}

py::bytes networks_in(const py::bytes& file) {
  const auto weights = read_weights(file);
  return {reinterpret_cast<const char*>(weights.get()), sizeof(Weights)};
}

py::list list_layers() {
  py::list layers;
  for (const NamedLayer& layer : named_layers()) {
    layers.append(
        py::make_tuple(layer.name, layer.number_bytes, layer.rows, layer.columns, layer.offset));
  }
  return layers;
}

}  // namespace

void bind_evaluate(py::module_& module) {
  module.attr("POINT") = kPoint;
  module.attr("LOGIT") = kLogit;
  module.attr("LEAST_CHANCE") = kLeastChance;
  module.attr("WEIGHTS_BYTES") = sizeof(Weights);
  module.attr("LONGEST_WEIGHTS_FILE") = kLongestWeightsFile;
  module.attr("POLICY_INPUTS") = kPolicyInputs;
  module.attr("VALUE_INPUTS") = kValueInputs;
  module.attr("LEAD_INPUTS") = kLeadInputs;
  module.attr("CODE_PATTERNS") = kCodePatterns;
  module.attr("BOARD_PATTERNS") = kMostBoardPatterns;
  module.attr("PATTERN_SHIFT") = kPatternShift;
  module.attr("LINE_SCORE_UNIT") = kLineScoreUnit;
  module.attr("HIDDEN_SHIFT") = kHiddenShift;
  module.attr("OUTPUT_UNITS") = kOutputUnits;
  module.attr("LEAST_SHARPNESS") = kLeastSharpness;
  py::class_<Crew>(module, "Crew").def(py::init<int>()).def_readwrite("threads", &Crew::threads);
  module.def("rank_moves", rank_moves);
  module.attr("ONE_STEP_LEVELS") = py::tuple(py::cast(kLevelNodes));
  module.def("breadth_for", [](int nodes) {
    const Breadth breadth = breadth_for(nodes);
    return std::tuple(breadth.seen, breadth.least, breadth.most, breadth.width);
  });
  module.def("choice", chosen_action);
  module.def("score_moves", score_moves);
  module.def("evaluate", evaluate_states);
  module.def("describe_states", describe_states);
  module.def("chance", [](const py::bytes& bytes, State state, Value logit) {
    return chance_of(to_weights(bytes), *state, logit);
  });
  module.def("layers", list_layers);
  module.def("read_weights", networks_in);
  module.def("write_weights",
             [](const py::bytes& bytes) { return py::bytes(write_weights(to_weights(bytes))); });
}

}  // namespace tilecode::bindings
