// Long computations over many positions: perft and random playouts.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <tilecode/position.hpp>

namespace tilecode {

/// Called often, and only on the calling thread. It ends the computation by throwing.
using Poll = std::function<void()>;

/// The number of move sequences of exactly this length.
std::uint64_t perft(const Position& position, int depth, const Poll& poll = {});

inline constexpr std::int8_t kDraw = -1;
inline constexpr int kMaxThreads = 256;

struct PlayoutOptions {
  std::uint64_t seed = 0;
  /// The most that the call uses, from 1 to kMaxThreads. No result depends on it.
  int threads = 1;
};

/// Plays uniformly random games to the end, one for each entry of the two spans. A winner is a
/// Player or kDraw. Game k depends only on the start, the seed and k.
void playouts(const Position& start, std::span<Points> points, std::span<std::int8_t> winners,
              const PlayoutOptions& options = {}, const Poll& poll = {});

}  // namespace tilecode
