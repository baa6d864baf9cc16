#include "eval/children.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include "rules/random.hpp"

namespace tilecode::detail {
namespace {

constexpr int kPerTarget = 3;
constexpr int kTargets = kSquares + kPicks + 1;

/// The square or slot that each action fills.
constexpr auto kTargetOf = [] {
  std::array<std::uint8_t, kActions> targets{};
  for (int action = 0; action < kActions; ++action) {
    const Move move(action);
    const int slot = move.is_write() ? (3 * move.line()) + move.slot() : kPicks;
    targets[action] = static_cast<std::uint8_t>(move.is_place() ? move.square() : kSquares + slot);
  }
  return targets;
}();

// A key holds the value, then bits that break ties, then the action.
using Key = std::int64_t;
constexpr int kActionBits = 11;
constexpr int kValueShift = 2 * kActionBits;
constexpr Value kNoValue = std::numeric_limits<Value>::min();

constexpr Value value_of(Key key) { return key >> kValueShift; }

/// The `rank`-th highest of the different values, or kNoValue if there are fewer.
Value nth_highest(const std::array<Value, kTargets>& values, int rank) {
  // Sorts by a pass of minima and maxima for each value, as that has no branch to mispredict.
  std::array<Value, kTargets> highest{};
  highest.fill(kNoValue);
  const auto kept = std::span(highest).first(std::min(rank, kTargets));
  for (Value value : values) {
    if (value > kept.back()) {
      for (Value& held : kept) {
        const Value lower = value == held ? kNoValue : std::min(value, held);
        held = std::max(value, held);
        value = lower;
      }
    }
  }
  return kept.back();
}

}  // namespace

void keep_best(Children& children, int width, std::uint64_t salt) {
  const auto all = children.all();

  // The best child of each target shows how good a child must be to stand a chance.
  std::array<Value, kTargets> tops{};
  tops.fill(kNoValue);
  for (const Child& child : all) {
    Value& top = tops[kTargetOf[child.move.action()]];
    top = std::max(top, child.value);
  }
  const Value least = nth_highest(tops, width);

  const std::uint64_t scatter = mix(salt) | 1;
  std::array<Key, kActions> keys;  // NOLINT(*-member-init)
  std::size_t size = 0;
  for (const Child& child : all) {
    if (const Value value = child.value; value >= least) {
      const int action = child.move.action();
      const auto tie = static_cast<Key>(((action + 1) * scatter) >> (64 - kActionBits));
      const Key key = (value * (Key{1} << kValueShift)) | (tie << kActionBits) | action;
      // Twins come in runs, which are cheaper to merge here than to sort.
      if (size > 0 && value_of(keys[size - 1]) == value) {
        keys[size - 1] = std::max(keys[size - 1], key);
      } else {
        keys[size++] = key;
      }
    }
  }

  std::array<std::uint8_t, kTargets> taken{};
  auto end = keys.begin() + static_cast<std::ptrdiff_t>(size);
  std::sort(keys.begin(), end, std::greater{});
  children.size = 0;
  for (auto key = keys.begin(); key != end && children.size < width; ++key) {
    const Child child{Move(static_cast<int>(*key & (bit(kActionBits) - 1))), value_of(*key)};
    std::uint8_t& siblings = taken[kTargetOf[child.move.action()]];
    const bool is_twin =
        children.size > 0 && children.items[children.size - 1].value == child.value;
    if (!is_twin && siblings < kPerTarget) {
      ++siblings;
      children.items[children.size++] = child;
    }
  }
}

}  // namespace tilecode::detail
