#include "simd/crew.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

namespace tilecode::detail {
namespace {

/// How long a helper waits: a few times as long as a search spends in Python between two calls.
constexpr std::chrono::milliseconds kPatience{2};

}  // namespace

/// One job, and those who came for it.
struct Crew::Shift {
  const std::function<void()>* job = nullptr;
  std::size_t places = 0;
  std::atomic<std::size_t> arrived = 0;
  std::atomic<std::size_t> working = 0;
  std::atomic<std::size_t> left = 0;
  /// Once it is, `job` may be gone.
  std::atomic<bool> is_closed = false;
  /// Once it is, `next` may be read.
  std::atomic<bool> is_followed = false;
  std::weak_ptr<Shift> next;
};

Crew::~Crew() {
  if (latest_) {
    latest_->is_followed = true;
  }
}

void Crew::help(std::shared_ptr<Shift> shift) {
  while (shift && shift->arrived++ < shift->places) {
    ++shift->working;
    if (!shift->is_closed) {
      (*shift->job)();
    }
    --shift->working;
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (!shift->is_followed) {
      if (std::chrono::steady_clock::now() > deadline) {
        ++shift->left;
        return;
      }
      std::this_thread::yield();
    }
    shift = shift->next.lock();
  }
}

void Crew::run(std::size_t helpers, const std::function<void()>& job) {
  if (helpers == 0) {
    job();
    return;
  }
  const auto shift = std::make_shared<Shift>();
  shift->job = &job;
  shift->places = helpers;
  std::size_t coming = 0;
  if (const std::shared_ptr<Shift> last = std::exchange(latest_, shift)) {
    const std::size_t left = last->left;
    coming = std::min(last->arrived.load(), last->places) - left;
    last->next = shift;
    last->is_followed = true;
  }
  try {
    for (; coming < helpers; ++coming) {
      std::thread(help, shift).detach();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work.
  }
  job();
  shift->is_closed = true;
  while (shift->working != 0) {
    std::this_thread::yield();
  }
}

}  // namespace tilecode::detail
