#include "simd/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace tilecode::detail {
namespace {

/// Hands out the chunks to whichever threads ask.
class Chunks {
 public:
  Chunks(std::size_t items, std::size_t chunk, const ChunkWork& work)
      : items_(items), chunk_(chunk), work_(work) {}

  /// How many threads beside the caller could be of use, out of this many in all.
  std::size_t helpers(std::size_t threads) const {
    return std::max<std::size_t>(1, std::min(threads, (items_ + chunk_ - 1) / chunk_)) - 1;
  }

  void take(const Poll& between = {}) {
    try {
      for (std::size_t begin = next_.fetch_add(chunk_); begin < items_;
           begin = next_.fetch_add(chunk_)) {
        work_(begin, std::min(begin + chunk_, items_));
        if (between) {
          between();
        }
      }
    } catch (...) {
      next_ = items_;
      if (!has_failed_.test_and_set()) {
        failure_ = std::current_exception();
      }
    }
  }

  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::size_t items_;
  std::size_t chunk_;
  const ChunkWork& work_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic_flag has_failed_;
  std::exception_ptr failure_;
};

}  // namespace

void for_each_chunk(std::size_t items, std::size_t chunk, int threads, const ChunkWork& work,
                    const Poll& poll) {
  Chunks chunks(items, chunk, work);
  // With more threads than processors, a caller that polls would wait long for its turn.
  const unsigned processors = poll && threads > 1 ? std::thread::hardware_concurrency() : 0;
  const auto wanted = std::min<std::size_t>(threads, processors == 0 ? threads : processors);
  std::vector<std::thread> helpers;
  try {
    while (helpers.size() < chunks.helpers(wanted)) {
      helpers.emplace_back([&chunks] { chunks.take(); });
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work.
  }
  chunks.take(poll);
  for (std::thread& helper : helpers) {
    helper.join();
  }
  chunks.rethrow();
}

void for_each_chunk(std::size_t items, std::size_t chunk, Crew& crew, const ChunkWork& work) {
  Chunks chunks(items, chunk, work);
  crew.run(chunks.helpers(crew.threads), [&chunks] { chunks.take(); });
  chunks.rethrow();
}

}  // namespace tilecode::detail
