#include "eval/layers.hpp"

namespace tilecode::detail {
namespace {

constexpr std::array<std::string_view, kPhases> kPhaseNames{"writing", "b_to_move", "a_to_move"};

/// Lists layers that lie one after another.
class LayerList {
 public:
  std::vector<NamedLayer> layers;

  void start_at(std::size_t offset) { offset_ = offset; }

  void add(std::string name, std::string_view inputs, std::size_t number_bytes, std::size_t rows,
           std::size_t columns) {
    layers.push_back({std::move(name), inputs, number_bytes, rows, columns, offset_});
    offset_ += layers.back().bytes();
  }

  void add_with_biases(const std::string& name, std::string_view inputs, int units, int width) {
    add(name, inputs, 1, units, width);
    add(name + ".biases", "nothing", 4, units, 1);
  }

  void add_network(const std::string& name, std::string_view inputs, std::array<int, 4> widths) {
    const auto [counts, first, second, outputs] = widths;
    add_with_biases(name + ".first", inputs, first, counts);
    add_with_biases(name + ".second", "first", second, first);
    add_with_biases(name + ".last", "second", outputs, second);
    add_with_biases(name + ".direct", inputs, outputs, counts);
  }

 private:
  std::size_t offset_ = 0;
};

}  // namespace

std::string NamedLayer::heading() const {
  return name + " reads " + std::string(inputs) + " int" + std::to_string(8 * number_bytes) + " " +
         std::to_string(rows) + "x" + std::to_string(columns);
}

std::vector<NamedLayer> named_layers() {
  LayerList list;
  for (std::size_t phase = 0; phase < kPhases; ++phase) {
    const std::string policy = std::string(kPhaseNames[phase]) + ".policy";
    const std::string value = std::string(kPhaseNames[phase]) + ".value";
    list.start_at(offsetof(Weights, policy) + (phase * sizeof(PolicyNetwork)));
    list.add_network(policy, "policy_counts", PolicyNetwork::kWidths);
    list.start_at(offsetof(Weights, line_scores) + (phase * sizeof(LineScores)));
    list.add(policy + ".lines", kLineKinds.name, 1, kLineKinds.rows, 1);

    list.start_at(offsetof(Weights, value) + (phase * sizeof(ValueNetwork)));
    list.add_network(value, "value_counts", ValueNetwork::kWidths);
    list.start_at(offsetof(Weights, value_extras) + (phase * sizeof(ValueExtras)));
    for (const PatternSet& set : kCodeSets) {
      list.add(value + ".code", set.name, 1, set.rows, kPatternUnits);
    }
    for (const PatternSet& set : kBoardSets) {
      list.add(value + ".board", set.name, 1, set.rows, kPatternUnits);
    }
    list.add(value + ".patterns", "code,board", 1, kValueFirst, std::size_t{2} * kPatternUnits);
    list.add_with_biases(value + ".steps", "second", kSteps, kValueSecond);
  }
  list.start_at(offsetof(Weights, calibrations));
  list.add("calibrations", "settings", 4, kCalibrations, sizeof(Calibration) / 4);
  return std::move(list.layers);
}

}  // namespace tilecode::detail
