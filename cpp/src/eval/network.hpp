// A network's forward pass, for all lanes at once.
#pragma once

#include <algorithm>

#include "eval/weights.hpp"
#include "simd/lanes.hpp"

namespace tilecode::detail::TILECODE_ISA {

static_assert(std::endian::native == std::endian::little, "weights and words are little-endian");

/// How many low bits are 0 in every input of a network, and in every hidden unit.
inline constexpr int kInputZeros = 2;
inline constexpr int kHiddenZeros = 0;

#if TILECODE_LANES > 1

/// Each lane as two signed 32-bit numbers.
using Halves = std::int32_t __attribute__((vector_size(sizeof(Raw))));

inline Halves halves(Lanes lanes) { return std::bit_cast<Halves>(lanes.raw); }

/// Adds to the sums of a run of units, each of which is split over the halves of a lane.
template <int Zeros, std::size_t Units, std::size_t Inputs, std::size_t Outputs>
void add_products(std::array<Lanes, Units>& sums, int first,
                  const std::array<std::array<std::int8_t, Inputs>, Outputs>& matrix,
                  const std::array<Lanes, Inputs / 8>& inputs) {
  constexpr int kRun = 1 << Zeros;
  static_assert(Inputs % (8 * kRun) == 0);
#pragma GCC unroll 1
  for (std::size_t run = 0; run < Inputs / 8; run += kRun) {
#pragma GCC unroll 8
    for (std::size_t unit = 0; unit < Units; ++unit) {
      DotProduct<Zeros> product(sums[unit]);
#pragma GCC unroll 4
      for (int word = 0; word < kRun; ++word) {
        std::uint64_t weights = 0;
        std::memcpy(&weights, &matrix[first + unit][8 * (run + word)], sizeof(weights));
        product.add(inputs[run + word], weights);
      }
      sums[unit] = product.total();
    }
  }
}

/// The whole of one split sum in the low half, and of the other in the high half.
inline Halves join_sums(Lanes low, Lanes high) {
  return halves(choose(0xFFFFFFFF, low, high)) + halves((low >> 32) | (high << 32));
}

/// `more` is nothing, or a second matrix and the hidden units that it reads.
template <int Zeros = kInputZeros, int Inputs, int Outputs>
Words<Outputs> hidden(const Layer<Inputs, Outputs>& layer, const Words<Inputs>& inputs,
                      const auto&... more) {
  Words<Outputs> outputs;
#pragma GCC unroll 1
  for (int first = 0; first < Outputs; first += 8) {
    std::array<Lanes, 8> sums;
    add_products<Zeros>(sums, first, layer.weights, inputs);
    if constexpr (sizeof...(more) > 0) {
      add_products<kHiddenZeros>(sums, first, more...);
    }
    Lanes word;
#pragma GCC unroll 4
    for (int unit = 3; unit >= 0; --unit) {
      const Lanes biases = static_cast<std::uint32_t>(layer.biases[first + unit]) |
                           (static_cast<std::uint64_t>(layer.biases[first + unit + 4]) << 32);
      Halves pair = (join_sums(sums[unit], sums[unit + 4]) + halves(biases)) >> kHiddenShift;
      pair = pair > 0 ? pair : 0;
      pair = pair < 127 ? pair : 127;
      word = (word << 8) | Lanes::of(pair);
    }
    outputs[first / 8] = word;
  }
  return outputs;
}

/// For each unit, a signed number in each lane.
template <int Zeros, int Inputs, int Outputs>
std::array<Lanes, Outputs> linear(const Layer<Inputs, Outputs>& layer,
                                  const Words<Inputs>& inputs) {
  constexpr std::uint64_t kSign = std::uint64_t{1} << 31;
  std::array<Lanes, Outputs> sums;
  add_products<Zeros>(sums, 0, layer.weights, inputs);
  for (int unit = 0; unit < Outputs; ++unit) {
    const Halves whole = join_sums(sums[unit], sums[unit]) + layer.biases[unit];
    sums[unit] = ((Lanes::of(whole) >> 32) ^ kSign) - kSign;
  }
  return sums;
}

#else

template <std::size_t Inputs, std::size_t Outputs>
void add_products(std::array<std::int32_t, Outputs>& sums,
                  const std::array<std::array<std::int8_t, Inputs>, Outputs>& matrix,
                  const std::array<Lanes, Inputs / 8>& inputs) {
  // With 16-bit inputs, compilers find the multiply-and-add instructions that any processor has.
  std::array<std::int16_t, Inputs> numbers{};
  std::ranges::copy(std::bit_cast<std::array<std::uint8_t, Inputs>>(inputs), numbers.begin());
  for (std::size_t unit = 0; unit < Outputs; ++unit) {
    std::int32_t sum = 0;
    for (std::size_t index = 0; index < Inputs; ++index) {
      sum += numbers[index] * matrix[unit][index];
    }
    // A bias may be any number, and the sum wraps round as it does in a vector.
    sums[unit] = static_cast<std::int32_t>(std::int64_t{sums[unit]} + sum);
  }
}

template <int Zeros = kInputZeros, int Inputs, int Outputs>
Words<Outputs> hidden(const Layer<Inputs, Outputs>& layer, const Words<Inputs>& inputs,
                      const auto&... more) {
  auto sums = layer.biases;
  add_products(sums, layer.weights, inputs);
  if constexpr (sizeof...(more) > 0) {
    add_products(sums, more...);
  }
  std::array<std::uint8_t, Outputs> outputs{};
  std::ranges::transform(sums, outputs.begin(), [](std::int32_t sum) {
    return static_cast<std::uint8_t>(std::clamp(sum >> kHiddenShift, 0, 127));
  });
  return std::bit_cast<Words<Outputs>>(outputs);
}

template <int Zeros, int Inputs, int Outputs>
std::array<Lanes, Outputs> linear(const Layer<Inputs, Outputs>& layer,
                                  const Words<Inputs>& inputs) {
  auto sums = layer.biases;
  add_products(sums, layer.weights, inputs);
  std::array<Lanes, Outputs> outputs;
  std::ranges::transform(sums, outputs.begin(),
                         [](std::int64_t sum) { return static_cast<std::uint64_t>(sum); });
  return outputs;
}

#endif

/// The sum of some rows of a table of patterns, for one position.
class RowSum {
 public:
  void add(const std::array<std::int8_t, kPatternUnits>& row) {
    static_assert(128 * kMostBoardPatterns <= 1 << 15);
#if TILECODE_LANES > 1
    using Bytes = std::int8_t __attribute__((vector_size(sizeof(Raw) / 2)));
    const auto parts = std::bit_cast<std::array<Bytes, kParts>>(row);
    for (std::size_t part = 0; part < kParts; ++part) {
      sums_[part] += __builtin_convertvector(parts[part], Vector<std::int16_t>);
    }
#else
    for (int unit = 0; unit < kPatternUnits; ++unit) {
      sums_[unit] = static_cast<std::int16_t>(sums_[unit] + row[unit]);
    }
#endif
  }

  /// Writes the units to one lane of the words.
  void put_units(int lane, Lanes* words) const {
    const auto sums = std::bit_cast<std::array<std::int16_t, kPatternUnits>>(sums_);
    std::array<std::uint8_t, kPatternUnits> units{};
    for (int unit = 0; unit < kPatternUnits; ++unit) {
      const auto level = static_cast<std::int16_t>(kPatternMiddle + (sums[unit] >> kPatternShift));
      units[unit] = static_cast<std::uint8_t>(std::clamp<std::int16_t>(level, 0, 127));
    }
    for (const auto word : std::bit_cast<std::array<std::uint64_t, kPatternUnits / 8>>(units)) {
      (words++)->set(lane, word);
    }
  }

 private:
#if TILECODE_LANES > 1
  static constexpr std::size_t kParts = std::size_t{2} * kPatternUnits / sizeof(Raw);
  std::array<Vector<std::int16_t>, kParts> sums_{};
#else
  std::array<std::int16_t, kPatternUnits> sums_{};
#endif
};

/// For each Output, a signed number in each lane. `second` is the second hidden layer.
template <int Inputs, int First, int Second, int Outputs>
std::array<Lanes, Outputs> outputs_of(const Network<Inputs, First, Second, Outputs>& network,
                                      const Words<Inputs>& inputs, const Words<Second>& second) {
  auto outputs = linear<kHiddenZeros>(network.last, second);
  const auto direct = linear<kInputZeros>(network.direct, inputs);
  for (int output = 0; output < Outputs; ++output) {
    outputs[output] += direct[output];
  }
  return outputs;
}

inline Lanes outlook(const PolicyNetwork& network, const Words<kPolicyInputs>& inputs) {
  const auto second = hidden<kHiddenZeros>(network.second, hidden(network.first, inputs));
  return outputs_of(network, inputs, second)[Outlook];
}

}  // namespace tilecode::detail::TILECODE_ISA
