// Compiles a piece of plain code a second time for AVX2, and chooses between the two at run time.
#pragma once

#include <tilecode/isa.hpp>

// On Windows, GCC does not align the stack for these vectors.
#if defined(TILECODE_X86_KERNELS) && !defined(_WIN32)
#define TILECODE_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")
#endif

namespace tilecode {

/// Tags, for the few operations that are written for one instruction set.
struct Portable {};
struct Avx2 {};

#if defined(TILECODE_AVX2)
/// Only what is inlined here uses the wider instructions, so no shared function comes to need them.
template <class Work> [[TILECODE_AVX2, gnu::flatten]] void run_with_avx2(Work work) {
  work(Avx2{});
}
#endif

/// Calls `work(tag)`. The processor must have the instruction set.
template <class Work> void dispatch([[maybe_unused]] Isa isa, Work work) {
#if defined(TILECODE_AVX2)
  if (isa >= Isa::Avx2) {
    run_with_avx2(work);
    return;
  }
#endif
  work(Portable{});
}

}  // namespace tilecode
