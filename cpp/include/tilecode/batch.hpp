// Long computations over many positions: perft and random playouts.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include <tilecode/isa.hpp>
#include <tilecode/position.hpp>

namespace tilecode {

/// Called often, and only on the calling thread. It ends the computation by throwing.
using Poll = std::function<void()>;

/// The number of move sequences of exactly this length.
std::uint64_t perft(const Position& position, int depth, const Poll& poll = {});

inline constexpr std::int8_t kDraw = -1;
inline constexpr int kMaxThreads = 256;

/// Where `playouts` writes: spans with one entry for each game.
struct Outcomes {
  std::span<Points> points;
  /// A Player, or kDraw.
  std::span<std::int8_t> winners;
  /// May be left empty. An entry is a row of the start's `plies_left()` action numbers.
  std::span<std::int16_t> actions{};
  /// May be left empty.
  std::span<Tallies> tallies{};
};

struct PlayoutOptions {
  std::uint64_t seed = 0;
  int threads = 1;
  Isa isa = best_isa();
  /// The number of the first game.
  std::uint64_t first = 0;
};

/// Plays uniformly random games to the end. Game k depends only on the start, the seed and k.
void playouts(const Position& start, const Outcomes& outcomes, const PlayoutOptions& options = {},
              const Poll& poll = {});

}  // namespace tilecode
