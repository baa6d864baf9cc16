#include "eval/evaluate.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <vector>

#include "eval/kernels.hpp"
#include "rules/turn.hpp"

namespace tilecode::detail {
namespace {

/// The most positions that a kernel is given at once.
constexpr std::size_t kRun = 8;

/// Positions can share a vector only if this is the same for all.
auto sort_of(const Position& position) {
  const Rules& rules = position.rules;
  return std::tuple(position.ply, phase_of(position), rules.size, rules.stock, rules.event,
                    rules.patch);
}

/// Calls `visit(positions, their indices)` for short runs of one sort, which cover the indices.
void for_each_run(std::span<const Position> positions, std::vector<std::size_t> indices,
                  auto visit) {
  const auto sort_at = [&](std::size_t index) { return sort_of(positions[index]); };
  std::ranges::sort(indices, {}, sort_at);
  std::array<Position, kRun> run;
  for (std::span rest(indices); !rest.empty();) {
    std::size_t size = 0;
    for (; size < std::min(kRun, rest.size()) && sort_at(rest[size]) == sort_at(rest[0]); ++size) {
      run[size] = positions[rest[size]];
    }
    visit(std::span(run).first(size), rest.first(size));
    rest = rest.subspan(size);
  }
}

/// The result of a game in which nobody has a choice left to make.
std::optional<Estimate> forced_result(Position position) {
  while (!position.is_over()) {
    if (position.is_writing() || !LegalMoves(position).must_pass) {
      return std::nullopt;
    }
    advance(position, Move::pass());
  }
  return result_of(position);
}

/// What the steps add to the logit at this lead: those up to it, or less those down to it.
Value climbed(const std::array<Value, kSteps>& steps, int lead) {
  const int reached = (kSteps / 2) + std::clamp(lead, -kSteps / 2, kSteps / 2);
  Value height = 0;
  for (int step = std::min(reached, kSteps / 2); step < std::max(reached, kSteps / 2); ++step) {
    height += std::max<Value>(steps[step], 0);
  }
  return lead < 0 ? -height : height;
}

Estimate estimate_of(const Position& position, const ValueOutputs& outputs) {
  const Value lead = expected_lead(position.lead(), outputs.sums[Outlook]);
  const Value sharpness = std::max(outputs.sums[Sharpness], kLeastSharpness);
  static_assert(kOutputUnits[Offset] == kLogit);
  const Value logit = (lead * sharpness / (kPoint * kOutputUnits[Sharpness] / kLogit)) +
                      outputs.sums[Offset] + climbed(outputs.steps, position.lead());
  return {lead, std::clamp(logit, -kMostLogit, kMostLogit), false};
}

}  // namespace

void evaluate(const Weights& weights, std::span<const Position> positions,
              std::span<Estimate> estimates, Isa isa, std::span<Features> features) {
  std::vector<std::size_t> open;
  open.reserve(positions.size());
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (const std::optional<Estimate> result = forced_result(positions[index])) {
      estimates[index] = *result;
    } else {
      open.push_back(index);
    }
  }
  const EvalKernels& kernels = kernels_for<EvalKernels>(isa);
  for_each_run(positions, std::move(open), [&](auto run, auto indices) {
    std::array<ValueOutputs, kRun> outputs;  // NOLINT(*-member-init): the kernel fills both
    std::array<Features, kRun> found;        // NOLINT(*-member-init)
    kernels.judge(weights, run, features.empty() ? nullptr : found.data(), outputs.data());
    for (std::size_t at = 0; at < run.size(); ++at) {
      estimates[indices[at]] = estimate_of(run[at], outputs[at]);
      if (!features.empty()) {
        features[indices[at]] = found[at];
      }
    }
  });
}

double chance_of(const Weights& weights, const Position& position, Value logit) {
  const Rules& rules = position.rules;
  const auto found = std::ranges::find_if(weights.calibrations, [&](const Calibration& each) {
    return each.size == 0 || (each.size == rules.size && each.stock == rules.stock &&
                              each.event == rules.event && each.patch == rules.patch);
  });
  const Calibration fit = found == weights.calibrations.end() ? Calibration{} : *found;
  const int stage = position.is_writing() ? 0 : 1;
  const double share = stage == 0 ? 1.0 * position.ply / kPicks
                                  : 1.0 * (position.ply - kPicks) / (rules.last_ply() - kPicks);
  const auto between = [share](double from, double to) { return std::lerp(from, to, share); };
  const double slope = 1 + (between(fit.slopes[stage], fit.slopes[stage + 1]) / kLogit);
  const double bias = between(fit.biases[stage], stage == 0 ? fit.biases[1] : 0);
  const auto raw = static_cast<double>(logit);
  double shown = (std::max(slope, 0.0) * raw) + bias;
  // A logit at its limit stands for any beyond it, so no correction may draw it in.
  if (std::abs(logit) >= kMostLogit) {
    shown = logit > 0 ? std::max(shown, raw) : std::min(shown, raw);
  }
  return std::clamp(1 / (1 + std::exp(-shown / kLogit)), kLeastChance, 1 - kLeastChance);
}

}  // namespace tilecode::detail
