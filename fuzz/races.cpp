// Runs everything that uses threads, or that threads may share, for ThreadSanitizer to watch.
#include <thread>
#include <vector>

#include "bulk/games.hpp"
#include "bulk/observation.hpp"
#include "bulk/playouts.hpp"
#include "checks.hpp"
#include "eval/rank_each.hpp"
#include "simd/parallel.hpp"

namespace fuzz {
namespace {

using namespace tilecode::detail;

constexpr int kThreads = 4;
constexpr Rules kShort{.size = 4, .stock = 3, .event = 3};

struct Table {
  std::vector<Points> points;
  std::vector<std::int8_t> winners;
  std::vector<std::int16_t> actions;
  std::vector<GameCounts> counts;

  Table(std::size_t games, int threads, Isa isa, const Poll& poll = {})
      : points(games), winners(games), actions(games * kShort.last_ply()), counts(games) {
    play_series(Position(kShort), {}, {points, winners, actions, counts}, threads, isa, poll);
  }

  bool operator==(const Table& other) const {
    return points == other.points && winners == other.winners && actions == other.actions;
  }
};

void share_playouts(Isa isa) {
  constexpr std::size_t kGames = 1100;  // The last chunk is a short one.
  REQUIRE(Table(kGames, kThreads, isa) == Table(kGames, 1, isa));
}

/// The exception frees the table, so a thread that outlived the call would write to freed memory.
void cancel_playouts(Isa isa) {
  struct Stop : std::exception {};
  bool was_stopped = false;
  const std::thread::id caller = std::this_thread::get_id();
  try {
    const Table table(20'000, kThreads, isa, [&] {
      REQUIRE(std::this_thread::get_id() == caller);
      throw Stop{};
    });
  } catch (const Stop&) {
    was_stopped = true;
  }
  REQUIRE(was_stopped);
}

/// Past the end of a game, so that slots are reset too. Gives all that it saw last.
auto step_games(int threads, Isa isa) {
  constexpr std::size_t kCount = 2100;
  Games games(kCount, kShort, {.threads = threads, .auto_reset = true, .isa = isa});
  Position start(kShort);
  while (start.is_writing()) {
    start = play(start, MoveList(start)[0]);
  }
  for (std::size_t slot = 0; slot < kCount; ++slot) {
    games.set_position(slot, start);
  }
  std::vector<std::int32_t> drawn(kCount);
  std::vector<float> rewards(2 * kCount);
  std::vector<std::uint8_t> done(kCount);
  for (int step = 0; step < start.plies_left(); ++step) {
    games.random_actions(1, step, drawn);
    games.step(std::vector<std::int64_t>(drawn.begin(), drawn.end()), rewards, done);
  }
  REQUIRE(std::ranges::count(done, 1) == kCount);
  std::vector<std::uint8_t> planes(kCount * kObservationBytes);
  std::vector<std::uint8_t> masks(kCount * kActions);
  games.before_reset().observations(planes);
  games.masks(masks);
  return std::tuple(rewards, planes, masks);
}

/// Helpers go from job to job, are too many or too few, and give up during a pause.
void keep_a_crew() {
  Crew crew(1);
  for (int round = 0; round < 3000; ++round) {
    crew.threads = 1 + (round / 7 % kThreads);
    std::vector<int> calls(round % 40);
    for_each_chunk(calls.size(), 1, crew, [&](std::size_t at, std::size_t /*end*/) {
      std::this_thread::yield();
      ++calls[at];
    });
    REQUIRE(std::ranges::count(calls, 1) == std::ssize(calls));
    if (round % 100 == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  }
}

/// The calls that Python makes without the GIL, and the C interface, on one shared position.
void share_a_position(Isa isa) {
  Position position(kShort);
  while (position.ply < kPicks + 3) {
    position = play(position, MoveList(position)[0]);
  }
  const Handle handle = handle_of(position);
  const auto weights = std::make_unique<const Weights>();
  const auto use = [&](int number) {
    const MoveList legal(position);
    const std::array<Request, 2> requests{
        {{position, 0, std::vector(legal.begin(), legal.end())}, {position, 0, Breadth{}}}};
    Crew crew(2);
    const std::vector<Ranking> rankings = rank_each(*weights, requests, crew, isa);
    REQUIRE(perft(position, 1) == rankings[0].moves.size());
    REQUIRE(is_legal(position, rankings[1].moves[0].move));
    std::vector<std::int32_t> points(2 * 600);
    std::vector<std::int8_t> winners(600);
    REQUIRE(tilecode_playouts(handle.get(), 600, number, 2, points.data(), winners.data()) ==
            TILECODE_OK);
    REQUIRE(tilecode_move_text(-number, nullptr, 0) == TILECODE_BAD_ARGUMENT);
    REQUIRE(std::string_view(tilecode_last_error()).ends_with(std::to_string(-number)));
  };
  std::vector<std::thread> threads;
  for (int number = 1; number <= kThreads; ++number) {
    threads.emplace_back(use, number);
  }
  std::ranges::for_each(threads, &std::thread::join);
}

}  // namespace
}  // namespace fuzz

int main() {
  using namespace fuzz;
  keep_a_crew();
  for (int index = 0; index <= static_cast<int>(best_isa()); ++index) {
    const auto isa = static_cast<Isa>(index);
    share_a_position(isa);  // First, while anything that is set up on first use is not yet.
    share_playouts(isa);
    cancel_playouts(isa);
    REQUIRE(step_games(kThreads, isa) == step_games(1, isa));
    std::printf("ran the %s kernels\n", std::string(kIsaNames[index]).c_str());
  }
}
