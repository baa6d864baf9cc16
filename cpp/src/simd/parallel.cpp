#include "simd/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace tilecode::detail {

void for_each_chunk(std::size_t items, std::size_t chunk, int threads, const ChunkWork& work,
                    const Poll& poll) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  const auto take_chunks = [&](const Poll& between) {
    try {
      for (std::size_t begin = next.fetch_add(chunk); begin < items;
           begin = next.fetch_add(chunk)) {
        work(begin, std::min(begin + chunk, items));
        if (between) {
          between();
        }
      }
    } catch (...) {
      next = items;
      if (!has_failed.test_and_set()) {
        failure = std::current_exception();
      }
    }
  };

  // With more threads than processors, a caller that polls would wait long for its turn.
  const unsigned processors = poll && threads > 1 ? std::thread::hardware_concurrency() : 0;
  const auto wanted = std::min<std::size_t>(threads, processors == 0 ? threads : processors);
  std::vector<std::thread> helpers;
  try {
    for (std::size_t index = 1; index < wanted && index * chunk < items; ++index) {
      helpers.emplace_back(take_chunks, Poll{});
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work.
  }

  take_chunks(poll);
  for (std::thread& helper : helpers) {
    helper.join();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace tilecode::detail
