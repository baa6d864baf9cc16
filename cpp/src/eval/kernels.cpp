// Compiled once for each instruction set: see simd/isa.hpp.
#include "eval/kernels.hpp"

#include "eval/code_patterns.hpp"
#include "eval/expand.hpp"
#include "eval/value_inputs.hpp"

namespace tilecode::detail::TILECODE_ISA {
namespace {

[[gnu::flatten]] void score_moves(const Weights& weights, const Position& parent,
                                  const LegalMoves& moves, Children& children) {
  Expansion(weights, parent, children).run(moves);
}

void copy_features(const Position& position, const ValueInputs& inputs, int lane,
                   Features& features) {
  std::array<std::uint64_t, kValueInputs / 8> counts{};
  std::ranges::transform(inputs.counts, counts.begin(),
                         [&](const Lanes& word) { return word.get(lane); });
  features.counts = std::bit_cast<decltype(features.counts)>(counts);
  std::uint16_t* next = features.code.data();
  const auto append = [&next](int row) { *next++ = static_cast<std::uint16_t>(row); };
  for_each_code_pattern(position.code, append);
  for_each_supply_pattern(position, append);
  features.board.fill(kNoPattern);
  next = features.board.data();
  inputs.board.for_each(lane, append);
}

/// Finds the units that sum up the patterns of one position after another.
class PatternUnits {
 public:
  explicit PatternUnits(const ValueExtras& extras) : extras_(extras) {}

  Words<2 * kPatternUnits> of(std::span<const Position> positions, const BoardPatterns& patterns) {
    Words<2 * kPatternUnits> units;
    for (int lane = 0; const Position& position : positions) {
      if (code_ == nullptr || std::memcmp(code_, &position.code, sizeof(Code)) != 0) {
        code_ = &position.code;
        RowSum sum;
        for_each_code_pattern(position.code, [&](int row) { sum.add(extras_.code[row]); });
        code_sum_ = sum;
      }
      RowSum code = code_sum_;
      for_each_supply_pattern(position, [&](int row) { code.add(extras_.code[row]); });
      code.put_units(lane, units.data());
      RowSum board;
      patterns.for_each(lane, [&](int row) { board.add(extras_.board[row]); });
      board.put_units(lane++, &units[kPatternUnits / 8]);
    }
    return units;
  }

 private:
  const ValueExtras& extras_;
  /// The last CODE and the sum of its own rows, which the PLACES of one position all share.
  const Code* code_ = nullptr;
  RowSum code_sum_;
};

[[gnu::flatten]] void judge(const Weights& weights, std::span<const Position> positions,
                            Features* features, ValueOutputs* outputs) {
  const Phase phase = phase_of(positions[0]);
  const ValueExtras& extras = weights.value_extras[phase];
  PatternUnits pattern_units(extras);
  for (std::size_t first = 0; first < positions.size(); first += kLanes) {
    const int size = static_cast<int>(std::min<std::size_t>(kLanes, positions.size() - first));
    const auto some = positions.subspan(first, size);
    const ValueInputs inputs(some);
    for (int lane = 0; features != nullptr && lane < size; ++lane) {
      copy_features(some[lane], inputs, lane, features[first + lane]);
    }
    const ValueNetwork& network = weights.value[phase];
    const auto units = pattern_units.of(some, inputs.board);
    const auto second = hidden<kHiddenZeros>(
        network.second, hidden(network.first, inputs.counts, extras.patterns, units));
    const auto sums = outputs_of(network, inputs.counts, second);
    const auto steps = linear<kHiddenZeros>(extras.steps, second);
    for (int lane = 0; lane < size; ++lane) {
      const auto number = [lane](const Lanes& lanes) {
        return static_cast<Value>(lanes.get(lane));
      };
      std::ranges::transform(sums, outputs[first + lane].sums.begin(), number);
      std::ranges::transform(steps, outputs[first + lane].steps.begin(), number);
    }
  }
}

}  // namespace
}  // namespace tilecode::detail::TILECODE_ISA

namespace tilecode::detail {

template <> const EvalKernels& kernels_of<EvalKernels, Isa::TILECODE_ISA>() {
  using namespace TILECODE_ISA;
  static constexpr EvalKernels kTable{score_moves, judge};
  return kTable;
}

}  // namespace tilecode::detail
