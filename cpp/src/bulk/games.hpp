// Many games under the same rules, stepped together. Python's Batch is this class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tilecode/position.hpp>

#include "bulk/kernels.hpp"
#include "bulk/live_game.hpp"
#include "simd/isa.hpp"
#include "simd/parallel.hpp"

namespace tilecode::detail {

/// No call on so many takes a second, so none needs to watch for Ctrl-C.
inline constexpr int kMaxSlots = 1 << 18;

struct GamesOptions {
  /// The most that one call uses. No result depends on it.
  int threads = 1;
  /// Whether `step` starts a new game in each slot whose game is over after the move.
  bool auto_reset = false;
  Isa isa = best_isa();
};

/// Each span that a method fills has one row for each slot. A call that throws has changed no game.
class Games {
 public:
  Games(int slots, Rules rules, GamesOptions options = {});

  std::size_t size() const { return games_.size(); }
  const GamesOptions& options() const { return options_; }

  const Position& position(std::size_t slot) const;
  /// The position must have the same rules.
  void set_position(std::size_t slot, const Position& position);

  /// Copies of these slots, with the same options.
  Games take(std::span<const std::int64_t> slots) const;
  /// Copies the games of `source`, which must be another object, into these slots in turn.
  void put(std::span<const std::int64_t> slots, const Games& source);

  /// Starts a new game in each slot whose byte is not 0.
  void reset(std::span<const std::uint8_t> chosen);

  /// Plays one action in each slot, or throws IllegalMoveError for the first slot that refuses.
  ///
  /// `rewards` has A's and B's: 1 for the move that wins, -1 for the other player, and otherwise 0.
  /// `done` says whether the game is over after the move.
  void step(std::span<const std::int64_t> actions, std::span<float> rewards,
            std::span<std::uint8_t> done);

  /// The same games, but with the final position in each slot that the last step reset.
  Games before_reset() const;

  /// From the mover's side unless there is a viewer. B would move next in a game that is over.
  void observations(std::span<std::uint8_t> out, std::optional<Player> viewer = {}) const;
  void masks(std::span<std::uint8_t> out) const;
  void movers(std::span<std::int8_t> out) const;
  void points(std::span<std::int32_t> out) const;

  /// Uniformly random legal actions. Each depends only on the seed, the draw, the slot's number and
  /// its position, so give each call a new `draw`.
  void random_actions(std::uint64_t seed, std::uint64_t draw, std::span<std::int32_t> out) const;
  /// The same, with a seed for each slot. Each depends only on that and on the slot's position.
  void seeded_actions(std::span<const std::uint64_t> seeds, std::span<std::int32_t> out) const;

 private:
  void for_each_run(const ChunkWork& work) const;
  void require_slot(std::size_t slot) const;
  void require_rows(std::size_t length, std::size_t width, const char* what) const;

  LiveGame start_;
  GamesOptions options_;
  const BulkKernels* kernels_;
  std::vector<LiveGame> games_;
  /// Both are empty without auto-reset. Where the last step reset a slot, the game that it ended.
  std::vector<std::uint8_t> was_reset_;
  std::vector<Position> finals_;
};

}  // namespace tilecode::detail
