#include "bulk/playouts.hpp"

#include <tilecode/error.hpp>

#include "bulk/kernels.hpp"
#include "rules/range.hpp"
#include "simd/parallel.hpp"

namespace tilecode {

void detail::play_series(const Position& start, Series series, const Outcomes& outcomes,
                         int threads, Isa isa, const Poll& poll) {
  // A millisecond or two of work: threads rarely meet at the counter, yet finish together.
  constexpr std::size_t kChunk = 256;
  const std::size_t games = outcomes.points.size();
  if (outcomes.winners.size() != games) {
    throw Error("points and winners must have the same length");
  }
  if (!outcomes.actions.empty() && outcomes.actions.size() != games * start.plies_left()) {
    throw Error("actions must be empty, or hold every ply of every game");
  }
  if (!outcomes.counts.empty() && outcomes.counts.size() != games) {
    throw Error("counts must be empty, or as long as points");
  }
  const auto& kernels = kernels_for<BulkKernels>(isa);
  for_each_chunk(
      games, kChunk, in_range(threads, 1, kMaxThreads, "threads"),
      [&](std::size_t begin, std::size_t end) {
        kernels.playouts(start, series, begin, end, outcomes);
      },
      poll);
}

void playouts(const Position& start, std::span<Points> points, std::span<std::int8_t> winners,
              const PlayoutOptions& options, const Poll& poll) {
  detail::play_series(start, {.seed = options.seed}, {points, winners}, options.threads,
                      detail::best_isa(), poll);
}

}  // namespace tilecode
