#include "bulk/observation.hpp"

#include <tilecode/observation.hpp>

#include "bulk/kernels.hpp"

namespace tilecode {

using namespace detail;

static_assert(sizeof(Observation) == kObservationBytes);

Observation observation(const Position& position) {
  const LiveGame game(position);
  Observation planes{};
  kernels_for<BulkKernels>(best_isa()).observations({&game, 1}, std::nullopt, planes.data());
  return planes;
}

LegalMask legal_mask(const Position& position) {
  const LiveGame game(position);
  LegalMask mask{};
  kernels_for<BulkKernels>(best_isa()).masks({&game, 1}, mask.data());
  return mask;
}

}  // namespace tilecode
