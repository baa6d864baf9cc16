// The shapes of the machine's networks, and what their outputs mean.
//
// A small policy network scores every child of a position. A value network, which is wider and is
// told more, then judges the few that look best. All arithmetic is on integers, so the results are
// the same on every processor.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include <tilecode/position.hpp>

#include "eval/patterns.hpp"

namespace tilecode::detail {

using Value = std::int64_t;
/// One point of lead, and one unit of the natural logarithm of the odds.
inline constexpr Value kPoint = 256;
inline constexpr Value kLogit = 4096;

template <int Columns, int Rows> using Matrix = std::array<std::array<std::int8_t, Columns>, Rows>;

template <int Inputs, int Outputs> struct Layer {
  Matrix<Inputs, Outputs> weights;
  std::array<std::int32_t, Outputs> biases;
};

/// A hidden unit is its sum >> kHiddenShift, clamped to 0-127.
inline constexpr int kHiddenShift = 6;

/// Each input is a multiple of 4 from 0 to 124. An output is the sum of `last` and `direct`.
template <int Inputs, int First, int Second, int Outputs> struct Network {
  static constexpr std::array kWidths{Inputs, First, Second, Outputs};

  Layer<Inputs, First> first;
  Layer<First, Second> second;
  Layer<Second, Outputs> last;
  Layer<Inputs, Outputs> direct;
};

/// The policy network has only the first of these.
enum Output : std::uint8_t {
  /// What the rest of the game is expected to add to A's lead.
  Outlook,
  /// The logit of A's winning chance is the expected lead times Sharpness, plus Offset, plus the
  /// steps that kSteps describes.
  Sharpness,
  Offset,
};
inline constexpr int kOutputs = 3;

/// By Output, the sum that stands for 1: a point, a logit for each point, and a logit.
inline constexpr std::array<Value, kOutputs> kOutputUnits{4 * kPoint, 2 * kLogit, kLogit};
/// So that more points are never worse.
inline constexpr Value kLeastSharpness = kOutputUnits[Sharpness] / 32;

/// The value network's inputs begin with the policy network's.
inline constexpr int kPolicyInputs = 128;
inline constexpr int kValueInputs = 256;
using PolicyNetwork = Network<kPolicyInputs, 16, 16, 1>;
inline constexpr int kValueFirst = 128;
inline constexpr int kValueSecond = 32;
using ValueNetwork = Network<kValueInputs, kValueFirst, kValueSecond, kOutputs>;

/// For each of kLineKinds, what such a LINE adds to the policy network's Outlook, and one to spare.
using LineScores = std::array<std::int8_t, kLineKinds.rows + 1>;
inline constexpr Value kLineScoreUnit = kOutputUnits[Outlook] / 64;

/// The patterns of the CODE are summed up in this many units, and so are those of the BOARD. Each
/// is kPatternMiddle plus (its column's sum >> kPatternShift), clamped to 0-127.
inline constexpr int kPatternUnits = 32;
inline constexpr int kPatternShift = 2;
inline constexpr int kPatternMiddle = 64;

/// The logit climbs a step, in 1 / kLogit, with each point of A's lead from -kSteps / 2 up to
/// kSteps / 2. A negative step counts as 0. So weights that ignore kLeadInputs never give A a
/// better chance for having fewer points, and yet can tell which points matter.
inline constexpr int kSteps = 16;
/// Where the value network's inputs tell the lead in points.
inline constexpr std::array kLeadInputs{128, 129, 130, 131, 132, 133, 138};

/// The rest of a value network. Zeros here change nothing.
struct ValueExtras {
  Matrix<kPatternUnits, kCodeSets.back().end()> code;
  Matrix<kPatternUnits, kBoardSets.back().end()> board;
  /// From the units of both to the first layer.
  Matrix<2 * kPatternUnits, kValueFirst> patterns;
  /// From the second layer.
  Layer<kValueSecond, kSteps> steps;
};

/// Turns the network's logit into that of games between machines that search. It applies to games
/// with these settings and any `komi`, or to all games if `size` is 0.
struct Calibration {
  std::int32_t size, stock, event, patch;
  /// In 1 / kLogit, at the first pick, at the first turn and at the end: what is added to a slope
  /// of 1, and what is then added to the logit, which is 0 at the end. They change evenly between.
  std::array<std::int32_t, 3> slopes;
  std::array<std::int32_t, 2> biases;
};
inline constexpr int kCalibrations = 8;

/// Each phase has its own networks, because A moves just before the CODE executes and B does not.
enum Phase : std::uint8_t { Writing, BToMove, AToMove };
inline constexpr int kPhases = 3;

/// layers.cpp names every array in here.
struct Weights {
  // A weights file of version 1 holds just these two, as they lie here.
  std::array<PolicyNetwork, kPhases> policy;
  std::array<ValueNetwork, kPhases> value;

  std::array<LineScores, kPhases> line_scores;
  std::array<ValueExtras, kPhases> value_extras;
  /// The first that applies is used.
  std::array<Calibration, kCalibrations> calibrations;
};

/// The finished CODE over an empty BOARD is still judged as a CODE.
constexpr Phase phase_of(int ply, bool has_tiles) {
  if (ply < kPicks || (ply == kPicks && !has_tiles)) {
    return Writing;
  }
  return mover_at(ply) == B ? BToMove : AToMove;
}

constexpr Phase phase_of(const Position& position) {
  return phase_of(position.ply, any(position.board.occupied()));
}

constexpr Value expected_lead(Value lead, Value outlook) {
  return (kPoint * lead) + (outlook / (kOutputUnits[Outlook] / kPoint));
}

/// A's lead in a finished game, in which a win on tiles counts as half a point.
constexpr Value final_lead(Value lead, Value tie_break) {
  return (kPoint * lead) + (std::clamp<Value>(tie_break, -1, 1) * (kPoint / 2));
}

}  // namespace tilecode::detail
