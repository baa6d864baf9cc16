#include <algorithm>
#include <atomic>
#include <exception>
#include <string>
#include <thread>
#include <vector>

#include <tilecode/batch.hpp>
#include <tilecode/error.hpp>

#include "kernels/kernels.hpp"

namespace tilecode {

void playouts(const Position& start, const Outcomes& outcomes, const PlayoutOptions& options,
              const Poll& poll) {
  // A millisecond or two of work: threads rarely meet at the counter, yet finish together.
  constexpr std::size_t kChunk = 256;
  const std::size_t games = outcomes.points.size();
  if (outcomes.winners.size() != games) {
    throw Error("points and winners must have the same length");
  }
  if (!outcomes.actions.empty() && outcomes.actions.size() != games * start.plies_left()) {
    throw Error("actions must be empty, or hold every ply of every game");
  }
  if (!outcomes.tallies.empty() && outcomes.tallies.size() != games) {
    throw Error("tallies must be empty, or as long as points");
  }
  if (options.threads < 1 || options.threads > kMaxThreads) {
    throw Error("threads must be from 1 to " + std::to_string(kMaxThreads));
  }
  const Kernels& kernels = kernels_for(options.isa);
  std::atomic<std::size_t> next = 0;
  const auto work = [&](const Poll& between) {
    for (std::size_t first = next.fetch_add(kChunk); first < games;
         first = next.fetch_add(kChunk)) {
      kernels.playouts(start, options, first, std::min(first + kChunk, games), outcomes);
      if (between) {
        between();
      }
    }
  };

  // The threads live only for this call, so a process can fork safely between calls.
  std::vector<std::thread> helpers;
  std::exception_ptr failure;
  try {
    for (int index = 1; index < options.threads && index * kChunk < games; ++index) {
      helpers.emplace_back(work, Poll{});
    }
    work(poll);
  } catch (...) {
    failure = std::current_exception();
    next = games;
  }
  for (std::thread& helper : helpers) {
    helper.join();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace tilecode
