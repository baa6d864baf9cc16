// The hot loops, which kernels.cpp compiles once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tilecode/batch.hpp>
#include <tilecode/evaluate.hpp>

namespace tilecode {

struct Kernels {
  /// Fills the rows of `outcomes` from `begin` up to, but not including, `end`.
  void (*playouts)(const Position& start, const PlayoutOptions& options, std::size_t begin,
                   std::size_t end, const Outcomes& outcomes);

  /// Fills `children`, which must be empty, with the given moves, with their values.
  void (*expand)(const Weights& weights, const Position& parent, const LegalMoves& moves,
                 Children& children);

  /// What `evaluate` adds to A's present lead.
  Value (*outlook)(const Weights& weights, const Position& position);

  Features (*features)(const Position& position);
};

namespace portable {
extern const Kernels kernels;
}
namespace avx2 {
extern const Kernels kernels;
}
namespace avx512 {
extern const Kernels kernels;
}

/// Throws Error if this build or this processor lacks the instruction set.
const Kernels& kernels_for(Isa isa);

}  // namespace tilecode
