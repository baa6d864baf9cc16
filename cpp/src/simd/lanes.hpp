// All that the kernels do with Lanes, with the same results at every width.
#pragma once

#include <algorithm>

#include "simd/instructions.hpp"

namespace tilecode::detail::TILECODE_ISA {

#if TILECODE_LANES > 1

/// A mask of the lanes in which a > b, as signed numbers whose difference does not overflow.
inline Lanes greater(Lanes a, Lanes b) {
#if TILECODE_LANES == 8  // A comparison would go by way of a mask register, which is slower.
  return Lanes::of((b - a).as<std::int64_t>() >> 63);
#else
  return Lanes::of(a.as<std::int64_t>() > b.as<std::int64_t>());
#endif
}
inline Lanes equal(Lanes a, Lanes b) { return Lanes::of(a.raw == b.raw); }

/// The smaller of each pair of bytes.
inline Lanes min_bytes(Lanes a, Lanes b) {
  const auto left = a.as<std::uint8_t>();
  const auto right = b.as<std::uint8_t>();
  return Lanes::of(left < right ? left : right);
}

/// Sooner than `*`, for a product that is below 2^16.
inline Lanes small_product(Lanes a, Lanes b) {
  return Lanes::of(a.as<std::uint16_t>() * b.as<std::uint16_t>());
}

/// For numbers below 2^16, which floats divide exactly enough. A divisor of 0 counts as 1.
inline Lanes small_quotient(Lanes a, Lanes b) {
  const auto divisors = b.as<std::int32_t>() - (b.as<std::int32_t>() == 0);
  return Lanes::of(
      __builtin_convertvector(__builtin_convertvector(a.as<std::int32_t>(), Vector<float>) /
                                  __builtin_convertvector(divisors, Vector<float>),
                              Vector<std::int32_t>));
}

/// Adds to each 32-bit half of a sum the dot products of its four bytes of inputs, from 0 to 127,
/// and of weights, which are signed. The lowest `Zeros` bits of each input must be 0, and `add` may
/// be called 2^Zeros times: most processors save multiplications by summing that many in 16 bits.
template <int Zeros> class DotProduct {
 public:
  explicit DotProduct(Lanes sum = {}) : sum_(sum) {}

#if TILECODE_LANES == 8
  void add(Lanes inputs, Lanes weights) {
    sum_ = Lanes::of(_mm512_dpbusd_epi32(reg(sum_), reg(inputs), reg(weights)));
  }
  Lanes total() const { return sum_; }
#elif defined(__ARM_FEATURE_DOTPROD)
  void add(Lanes inputs, Lanes weights) {
    sum_ = Lanes::of(vdotq_s32(std::bit_cast<int32x4_t>(sum_.raw),
                               std::bit_cast<int8x16_t>(inputs.raw),
                               std::bit_cast<int8x16_t>(weights.raw)));
  }
  Lanes total() const { return sum_; }
#else
  void add(Lanes inputs, Lanes weights) {
    const Lanes products = multiply_pairs(inputs >> Zeros, weights);
    pairs_ = Lanes::of(pairs_.as<std::uint16_t>() + products.as<std::uint16_t>());
  }
  Lanes total() const {
    const Lanes halves = add_pairs(pairs_, 1 << Zeros);
    return Lanes::of(sum_.as<std::uint32_t>() + halves.as<std::uint32_t>());
  }

 private:
  Lanes pairs_;
#endif

 private:
  Lanes sum_;
};

#else

inline Lanes greater(Lanes a, Lanes b) {
  return static_cast<std::int64_t>(a.raw) > static_cast<std::int64_t>(b.raw) ? ~Raw{0} : 0;
}
inline Lanes equal(Lanes a, Lanes b) { return a.raw == b.raw ? ~Raw{0} : 0; }

inline Lanes min_bytes(Lanes a, Lanes b) {
  auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(a.raw);
  const auto others = std::bit_cast<std::array<std::uint8_t, 8>>(b.raw);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = std::min(bytes[index], others[index]);
  }
  return Lanes::of(bytes);
}

#endif

inline Lanes nonzero(Lanes a) { return ~equal(a, 0); }
inline Lanes if_zero(Lanes test, Lanes value) { return equal(test, 0) & value; }

#if TILECODE_LANES == 8

// One instruction each, which compilers often fail to find.
template <int TruthTable> Lanes logic(Lanes a, Lanes b, Lanes c) {
  return Lanes::of(_mm512_ternarylogic_epi64(reg(a), reg(b), reg(c), TruthTable));
}
inline Lanes choose(Lanes mask, Lanes ones, Lanes zeros) { return logic<0xCA>(mask, ones, zeros); }
inline Lanes majority(Lanes a, Lanes b, Lanes c) { return logic<0xE8>(a, b, c); }
inline Lanes parity(Lanes a, Lanes b, Lanes c) { return logic<0x96>(a, b, c); }

/// `yes` in the lanes in which a and b share a bit, and `no` in the others.
inline Lanes if_meets(Lanes a, Lanes b, Lanes yes, Lanes no) {
  return Lanes::of(
      _mm512_mask_mov_epi64(reg(no), _mm512_test_epi64_mask(reg(a), reg(b)), reg(yes)));
}

#else

inline Lanes choose(Lanes mask, Lanes ones, Lanes zeros) { return (ones & mask) | (zeros & ~mask); }
inline Lanes majority(Lanes a, Lanes b, Lanes c) { return (a & b) | (c & (a ^ b)); }
inline Lanes parity(Lanes a, Lanes b, Lanes c) { return a ^ b ^ c; }
inline Lanes if_meets(Lanes a, Lanes b, Lanes yes, Lanes no) {
  return Lanes::of((a & b).raw == 0 ? no.raw : yes.raw);
}

#endif

/// The set where it has at least this many members, and otherwise nothing.
inline Lanes if_at_least(Lanes set, int members) { return set & greater(count(set), members - 1); }

}  // namespace tilecode::detail::TILECODE_ISA
