// Threads for a search, whose calls are too short to start threads of their own.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace tilecode::detail {

/// Its helpers wait a moment for the next job before they end. No lock is held, and the caller
/// never waits for a helper that has not begun the job, so the process may fork at any time.
class Crew {
 public:
  explicit Crew(int count) : threads(count) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Calls `job` here, and on up to `helpers` other threads at the same time. It must not throw.
  void run(std::size_t helpers, const std::function<void()>& job);

  /// The most that should share some work, with the caller.
  int threads;

 private:
  struct Shift;
  static void help(std::shared_ptr<Shift> shift);

  std::shared_ptr<Shift> latest_;
};

}  // namespace tilecode::detail
