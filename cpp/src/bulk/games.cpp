#include "bulk/games.hpp"

#include <algorithm>
#include <string>

#include <tilecode/bulk.hpp>
#include <tilecode/error.hpp>
#include <tilecode/play.hpp>

#include "bulk/observation.hpp"
#include "rules/random.hpp"
#include "rules/range.hpp"

namespace tilecode::detail {
namespace {

std::string in_slot(std::size_t slot) { return "slot " + std::to_string(slot) + ": "; }

bool is_action(std::int64_t action) { return action >= 0 && action < kActions; }

[[noreturn]] void refuse(std::size_t slot, const Position& position, std::int64_t action) {
  const std::string number = std::to_string(action);
  if (position.is_over()) {
    throw IllegalMoveError(in_slot(slot) + "the game is over, so its action must be -1, not " +
                           number + "; reset the slot to play on");
  }
  try {
    const Move move = Move::from_action(action);
    throw IllegalMoveError(move.text() + " (action " + number +
                           ") is illegal: " + why_illegal(position, move));
  } catch (const IllegalMoveError& error) {
    throw IllegalMoveError(in_slot(slot) + error.what());
  }
}

}  // namespace

Games::Games(int slots, Rules rules, GamesOptions options)
    : start_(Position(rules)), options_(options), kernels_(&kernels_for<BulkKernels>(options.isa)) {
  in_range(slots, 1, kMaxSlots, "the number of slots");
  in_range(options.threads, 1, kMaxThreads, "threads");
  games_.assign(slots, start_);
  was_reset_.resize(options.auto_reset ? slots : 0);
  finals_.resize(was_reset_.size());
}

/// Shares the slots out among the threads.
void Games::for_each_run(const ChunkWork& work) const {
  constexpr std::size_t kChunk = 128;
  // Fewer slots take less time than starting a thread does.
  constexpr int kLeastShare = 1024;
  for_each_chunk(size(), kChunk,
                 std::clamp(static_cast<int>(size()) / kLeastShare, 1, options_.threads), work);
}

void Games::require_slot(std::size_t slot) const {
  if (slot >= size()) {
    throw Error("there is no slot " + std::to_string(slot) + " among " + std::to_string(size()));
  }
}

void Games::require_rows(std::size_t length, std::size_t width, const char* what) const {
  if (length != size() * width) {
    throw Error(std::string(what) + " must have " + std::to_string(size() * width) +
                " elements, not " + std::to_string(length));
  }
}

const Position& Games::position(std::size_t slot) const {
  require_slot(slot);
  return games_[slot].position;
}

void Games::set_position(std::size_t slot, const Position& position) {
  require_slot(slot);
  if (position.rules != start_.position.rules) {
    throw Error(in_slot(slot) + "the position has other rules than the batch");
  }
  games_[slot] = LiveGame(position);
}

Games Games::take(std::span<const std::int64_t> slots) const {
  in_range(static_cast<int>(std::min<std::size_t>(slots.size(), kMaxSlots + 1)), 1, kMaxSlots,
           "the number of slots");
  Games taken(1, start_.position.rules, options_);
  taken.games_.clear();
  taken.games_.reserve(slots.size());
  for (const std::int64_t slot : slots) {
    require_slot(slot);
    taken.games_.push_back(games_[slot]);
  }
  taken.was_reset_.resize(options_.auto_reset ? slots.size() : 0);
  taken.finals_.resize(taken.was_reset_.size());
  return taken;
}

void Games::put(std::span<const std::int64_t> slots, const Games& source) {
  source.require_rows(slots.size(), 1, "the slots");
  if (source.start_.position.rules != start_.position.rules) {
    throw Error("the two batches have different rules");
  }
  // A copy, so that the numbers cannot change once they are checked.
  const std::vector<std::int64_t> targets(slots.begin(), slots.end());
  for (const std::int64_t slot : targets) {
    require_slot(slot);
  }
  for (std::size_t index = 0; index < targets.size(); ++index) {
    games_[targets[index]] = source.games_[index];
  }
}

void Games::reset(std::span<const std::uint8_t> chosen) {
  require_rows(chosen.size(), 1, "the chosen slots");
  for (std::size_t slot = 0; slot < size(); ++slot) {
    if (chosen[slot] != 0) {
      games_[slot] = start_;
    }
  }
}

void Games::step(std::span<const std::int64_t> actions, std::span<float> rewards,
                 std::span<std::uint8_t> done) {
  require_rows(actions.size(), 1, "actions");
  require_rows(rewards.size(), kPlayers.size(), "rewards");
  require_rows(done.size(), 1, "done");
  // A copy: the caller's memory may overlap the results, and only checked moves may be played.
  std::vector<std::optional<Move>> moves(size());
  for (std::size_t slot = 0; slot < size(); ++slot) {
    const auto& [legal, position, allowed] = games_[slot];
    const std::int64_t action = actions[slot];
    if (is_action(action) && legal.contains(Move(static_cast<int>(action)))) {
      moves[slot] = Move(static_cast<int>(action));
    } else if (action != kNone || !position.is_over()) {
      refuse(slot, position, action);
    }
  }
  for_each_run([&](std::size_t begin, std::size_t end) {
    kernels_->play({&games_[begin], end - begin}, &moves[begin]);
    for (std::size_t slot = begin; slot < end; ++slot) {
      const Position& position = games_[slot].position;
      const bool is_over = position.is_over();
      const std::optional<Player> winner =
          is_over && moves[slot] ? position.winner() : std::nullopt;
      for (const Player player : kPlayers) {
        rewards[(kPlayers.size() * slot) + player] = !winner            ? 0.0F
                                                     : winner == player ? 1.0F
                                                                        : -1.0F;
      }
      done[slot] = is_over ? 1 : 0;
      if (options_.auto_reset) {
        was_reset_[slot] = is_over ? 1 : 0;
        if (is_over) {
          finals_[slot] = position;
          games_[slot] = start_;
        }
      }
    }
  });
}

Games Games::before_reset() const {
  Games games(static_cast<int>(size()), start_.position.rules,
              {.threads = options_.threads, .isa = options_.isa});
  games.games_ = games_;
  for (std::size_t slot = 0; slot < finals_.size(); ++slot) {
    if (was_reset_[slot] != 0) {
      games.games_[slot] = LiveGame(finals_[slot]);
    }
  }
  return games;
}

void Games::observations(std::span<std::uint8_t> out, std::optional<Player> viewer) const {
  require_rows(out.size(), kObservationBytes, "observations");
  for_each_run([&](std::size_t begin, std::size_t end) {
    kernels_->observations({&games_[begin], end - begin}, viewer, &out[begin * kObservationBytes]);
  });
}

void Games::masks(std::span<std::uint8_t> out) const {
  require_rows(out.size(), kActions, "masks");
  for_each_run([&](std::size_t begin, std::size_t end) {
    kernels_->masks({&games_[begin], end - begin}, &out[begin * kActions]);
  });
}

void Games::movers(std::span<std::int8_t> out) const {
  require_rows(out.size(), 1, "movers");
  std::ranges::transform(games_, out.begin(), [](const LiveGame& game) {
    return static_cast<std::int8_t>(game.position.is_over() ? kNone : game.position.mover());
  });
}

void Games::points(std::span<std::int32_t> out) const {
  require_rows(out.size(), kPlayers.size(), "points");
  auto next = out.begin();
  for (const LiveGame& game : games_) {
    next = std::ranges::copy(game.position.points, next).out;
  }
}

void Games::random_actions(std::uint64_t seed, std::uint64_t draw,
                           std::span<std::int32_t> out) const {
  require_rows(out.size(), 1, "actions");
  const std::uint64_t key = Random(seed, draw).next();
  for_each_run([&](std::size_t begin, std::size_t end) {
    kernels_->random_actions({&games_[begin], end - begin}, key, begin, &out[begin]);
  });
}

void Games::seeded_actions(std::span<const std::uint64_t> seeds,
                           std::span<std::int32_t> out) const {
  require_rows(seeds.size(), 1, "seeds");
  require_rows(out.size(), 1, "actions");
  for_each_run([&](std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      kernels_->random_actions({&games_[slot], 1}, seeds[slot], 0, &out[slot]);
    }
  });
}

}  // namespace tilecode::detail
