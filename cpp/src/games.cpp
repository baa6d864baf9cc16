#include <algorithm>
#include <atomic>
#include <string>
#include <thread>

#include <tilecode/batch.hpp>
#include <tilecode/error.hpp>
#include <tilecode/games.hpp>
#include <tilecode/observation.hpp>
#include <tilecode/play.hpp>
#include <tilecode/random.hpp>

#include "dispatch.hpp"

namespace tilecode {
namespace {

/// Calls `work(slot)` for each slot. The threads live only for this call, so a process can fork.
template <class Work>
void for_each_slot(std::size_t slots, const GamesOptions& options, Work work) {
  constexpr std::size_t kChunk = 128;
  // Fewer slots take less time than starting a thread does.
  constexpr std::size_t kLeastShare = 1024;
  std::atomic<std::size_t> next = 0;
  const auto run = [&] {
    for (std::size_t first = next.fetch_add(kChunk); first < slots;
         first = next.fetch_add(kChunk)) {
      dispatch(options.isa, [work, first, end = std::min(first + kChunk, slots)](auto /*tag*/) {
        for (std::size_t slot = first; slot < end; ++slot) {
          work(slot);
        }
      });
    }
  };
  const std::size_t wanted = std::min<std::size_t>(options.threads, slots / kLeastShare);
  std::vector<std::thread> helpers;
  try {
    while (helpers.size() + 1 < wanted) {
      helpers.emplace_back(run);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work.
  }
  run();
  for (std::thread& helper : helpers) {
    helper.join();
  }
}

std::string in_slot(std::size_t slot) { return "slot " + std::to_string(slot) + ": "; }

bool allows(const LegalMoves& legal, Move move) {
  if (move.is_place()) {
    return holds(legal.squares, move.square()) && holds(legal.faces, move.face());
  }
  return move.is_pass() ? legal.must_pass : holds(legal.writes[move.line()], move.index());
}

bool is_action(std::int64_t action) { return action >= 0 && action < kActions; }

[[noreturn]] void refuse(std::size_t slot, const Position& position, std::int64_t action) {
  const std::string number = std::to_string(action);
  if (position.is_over()) {
    throw IllegalMoveError(in_slot(slot) + "the game is over, so its action must be -1, not " +
                           number + "; reset the slot to play on");
  }
  if (!is_action(action)) {
    throw IllegalMoveError(in_slot(slot) + "there is no action " + number +
                           ": action numbers run from 0 to " + std::to_string(kActions - 1));
  }
  const Move move(static_cast<int>(action));
  throw IllegalMoveError(in_slot(slot) + move.text() + " (action " + number +
                         ") is illegal: " + why_illegal(position, move));
}

int random_action(const LegalMoves& legal, Random random) {
  const int faces = count(legal.faces);
  const int places = faces * count(legal.squares);
  std::array<int, kLines + 1> firsts{places};
  for (int line = 0; line < kLines; ++line) {
    firsts[line + 1] = firsts[line] + count(legal.writes[line]);
  }
  if (firsts.back() == 0) {
    return legal.must_pass ? Move::pass().action() : kNone;
  }
  const int draw = random.below(firsts.back());
  if (draw < places) {
    return Move::place(nth(legal.squares, draw / faces), nth(legal.faces, draw % faces)).action();
  }
  int line = 0;
  for (int next = 1; next < kLines; ++next) {
    line += draw >= firsts[next] ? 1 : 0;
  }
  return Move::write(line, nth(legal.writes[line], draw - firsts[line])).action();
}

}  // namespace

Games::Game::Game(const Position& reached) : legal(reached), position(reached) {
  for (int line = 0; line < kLines; ++line) {
    allowed[line] = allowed_writes(position.code[line], position.is_writing());
  }
}

void Games::Game::play(Move move) {
  advance(position, move);
  if (position.ply == kPicks || position.is_over()) {
    *this = Game(position);
    return;
  }
  // What follows gives the same as LegalMoves(position), far sooner.
  const bool is_writing = position.is_writing();
  if (move.is_write()) {
    allowed[move.line()] = allowed_writes(position.code[move.line()], is_writing);
  }
  const WriteSet affordable = affordable_writes(position.stocks[position.mover()]);
  const WriteSet open = affordable * (is_writing || may_patch(position, position.mover()) ? 1 : 0);
  WriteSet writes = 0;
  for (int line = 0; line < kLines; ++line) {
    legal.writes[line] = allowed[line] & open;
    writes |= legal.writes[line];
  }
  legal.faces = is_writing ? 0 : faces_in(affordable);
  legal.squares = is_writing ? 0 : position.empty();
  legal.must_pass = !(any(legal.faces) && any(legal.squares)) && !any(writes);
}

Games::Games(int slots, Rules rules, GamesOptions options)
    : start_(Position(rules)), options_(options) {
  if (slots < 1 || slots > kMaxSlots) {
    throw Error("the number of slots must be from 1 to " + std::to_string(kMaxSlots));
  }
  if (options.threads < 1 || options.threads > kMaxThreads) {
    throw Error("threads must be from 1 to " + std::to_string(kMaxThreads));
  }
  if (options.isa > best_isa()) {
    throw Error("this build or this processor lacks that instruction set");
  }
  games_.assign(slots, start_);
  was_reset_.resize(options.auto_reset ? slots : 0);
  finals_.resize(was_reset_.size());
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
  games_[slot] = Game(position);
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
  std::vector<Move> moves(size());
  for (std::size_t slot = 0; slot < size(); ++slot) {
    const auto& [legal, position, allowed] = games_[slot];
    const std::int64_t action = actions[slot];
    if (is_action(action) && allows(legal, Move(static_cast<int>(action)))) {
      moves[slot] = Move(static_cast<int>(action));
    } else if (action != kNone || !position.is_over()) {
      refuse(slot, position, action);
    }
  }
  for_each_slot(size(), options_, [&](std::size_t slot) {
    const Position& position = games_[slot].position;
    std::optional<Player> winner;
    if (!position.is_over()) {
      games_[slot].play(moves[slot]);
      winner = position.is_over() ? position.winner() : std::nullopt;
    }
    for (const Player player : kPlayers) {
      rewards[(kPlayers.size() * slot) + player] = !winner ? 0.0F : winner == player ? 1.0F : -1.0F;
    }
    done[slot] = position.is_over() ? 1 : 0;
    if (options_.auto_reset) {
      was_reset_[slot] = position.is_over() ? 1 : 0;
      if (position.is_over()) {
        finals_[slot] = position;
        games_[slot] = start_;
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
      games.games_[slot] = Game(finals_[slot]);
    }
  }
  return games;
}

void Games::observations(std::span<std::uint8_t> out, std::optional<Player> viewer) const {
  require_rows(out.size(), kObservationBytes, "observations");
  for_each_slot(size(), options_, [&](std::size_t slot) {
    const Position& position = games_[slot].position;
    write_observation(position, viewer.value_or(position.mover()),
                      out.subspan(slot * kObservationBytes).first<kObservationBytes>(),
                      options_.isa);
  });
}

void Games::masks(std::span<std::uint8_t> out) const {
  require_rows(out.size(), kActions, "masks");
  for_each_slot(size(), options_, [&](std::size_t slot) {
    write_mask(games_[slot].legal, out.subspan(slot * kActions).first<kActions>(), options_.isa);
  });
}

void Games::movers(std::span<std::int8_t> out) const {
  require_rows(out.size(), 1, "movers");
  std::ranges::transform(games_, out.begin(), [](const Game& game) {
    return static_cast<std::int8_t>(game.position.is_over() ? kNone : game.position.mover());
  });
}

void Games::points(std::span<std::int32_t> out) const {
  require_rows(out.size(), kPlayers.size(), "points");
  auto next = out.begin();
  for (const Game& game : games_) {
    next = std::ranges::copy(game.position.points, next).out;
  }
}

void Games::random_actions(std::uint64_t seed, std::uint64_t draw,
                           std::span<std::int32_t> out) const {
  require_rows(out.size(), 1, "actions");
  const std::uint64_t key = Random(seed, draw).next();
  for_each_slot(size(), options_, [&](std::size_t slot) {
    out[slot] = random_action(games_[slot].legal, Random(key, slot));
  });
}

}  // namespace tilecode
