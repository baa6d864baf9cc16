// The C interface: it checks each argument, calls the core, and turns exceptions into statuses.
#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <span>
#include <string>
#include <type_traits>

#include <tilecode/tilecode.h>
#include <tilecode/tilecode.hpp>

#include "rules/legal.hpp"
#include "rules/range.hpp"

struct tilecode_position {
  tilecode::Position value;
};

struct tilecode_weights {
  tilecode::Opponent value;
};

namespace {

using namespace tilecode;
using namespace tilecode::detail;

static_assert(TILECODE_ACTIONS == kActions && TILECODE_OBSERVATION_SIZE == sizeof(Observation));
static_assert(TILECODE_A == int{A} && TILECODE_B == int{B} && TILECODE_NOBODY == kDraw);
static_assert(TILECODE_SHAPES == kShapes && TILECODE_LINES == kLines && TILECODE_THEN == int{Then});
static_assert(TILECODE_TOP_RIGHT == bit(NE) && TILECODE_BOTTOM_LEFT == bit(SW));
static_assert(TILECODE_EVENT_WRITE == int{Event::Write} && TILECODE_EVENT_SUB == int{Event::Sub});
static_assert(sizeof(Points) == 2 * sizeof(std::int32_t));

// Not a string, so that reporting a failure cannot itself fail.
thread_local std::array<char, 1024> last_error{};

class BufferError : public Error {
 public:
  using Error::Error;
};

tilecode_status fail(tilecode_status status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

template <class Work> tilecode_status guarded(Work work) noexcept {
  try {
    work();
    return TILECODE_OK;
  } catch (const NotationError& error) {
    return fail(TILECODE_BAD_NOTATION, error.what());
  } catch (const IllegalMoveError& error) {
    return fail(TILECODE_ILLEGAL_MOVE, error.what());
  } catch (const BufferError& error) {
    return fail(TILECODE_BUFFER_TOO_SMALL, error.what());
  } catch (const Error& error) {
    return fail(TILECODE_BAD_ARGUMENT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(TILECODE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(TILECODE_FAILED, error.what());
  } catch (...) {
    return fail(TILECODE_FAILED, "an unknown failure");
  }
}

template <class T> T* given(T* pointer, const char* name) {
  if (pointer == nullptr) {
    throw Error(std::string(name) + " must not be NULL");
  }
  return pointer;
}

void require_room(std::size_t needed, std::size_t room, const char* name) {
  if (room < needed) {
    throw BufferError(std::string(name) + " must be at least " + std::to_string(needed) + ", not " +
                      std::to_string(room));
  }
}

const Position& value_of(const tilecode_position* position) {
  return given(position, "position")->value;
}

Move move_of(std::int32_t action) { return Move(in_range(action, 0, kActions - 1, "action")); }

Rules rules_of(const tilecode_rules& from) {
  return rules_from({from.size, from.stock, from.event, from.patch, from.komi});
}

tilecode_tile to_c(Tile tile) {
  if (!tile.exists()) {
    return {TILECODE_NOBODY, 0, 0, 0};
  }
  return {tile.colour(), tile.shape(), tile.turn(), static_cast<std::int32_t>(tile.bright())};
}

tilecode_event to_c(const Event& event) {
  return {event.kind,
          event.player,
          event.squares,
          to_c(event.tile),
          event.line,
          event.is_ring ? 1 : 0,
          {event.points[A], event.points[B]}};
}

void write_text(const std::string& from, char* text, std::size_t size) {
  require_room(from.size() + 1, size, "size");
  std::copy_n(from.c_str(), from.size() + 1, given(text, "text"));
}

void write_bytes(std::span<const std::uint8_t> from, std::uint8_t* to, std::size_t size) {
  require_room(from.size(), size, "size");
  std::ranges::copy(from, to);
}

template <class Made, class Make> tilecode_status create(Made** made, Make make) {
  return guarded([&] {
    *given(made, std::is_same_v<Made, tilecode_weights> ? "weights" : "position") = nullptr;
    *made = new Made{make()};
  });
}

/// Calls the C function `with` with the shipped weights before the other arguments.
template <class... Arguments> tilecode_status with_shipped(auto with, Arguments... arguments) {
  tilecode_status status = TILECODE_OK;
  const tilecode_status loading = guarded([&] {
    const tilecode_weights shipped{};
    status = with(&shipped, arguments...);
  });
  return loading == TILECODE_OK ? status : loading;
}

tilecode_rules to_c(const Rules& from) {
  return {from.size, from.stock, from.event, from.patch, from.komi};
}

}  // namespace

int32_t tilecode_abi_version() { return TILECODE_ABI_VERSION; }

const char* tilecode_version() { return TILECODE_VERSION; }

const char* tilecode_last_error() { return last_error.data(); }

tilecode_status tilecode_rules_named(const char* name, tilecode_rules* rules) {
  return guarded([&] { *given(rules, "rules") = to_c(Rules::named(given(name, "name"))); });
}

tilecode_status tilecode_position_new(const tilecode_rules* rules, tilecode_position** position) {
  return create(position, [&] { return Position(rules == nullptr ? Rules{} : rules_of(*rules)); });
}

tilecode_status tilecode_position_from_text(const char* text, tilecode_position** position) {
  return create(position, [&] { return Position::from_text(given(text, "text")); });
}

tilecode_status tilecode_position_copy(const tilecode_position* original,
                                       tilecode_position** position) {
  return create(position, [&] { return given(original, "original")->value; });
}

void tilecode_position_free(tilecode_position* position) { delete position; }

tilecode_status tilecode_position_text(const tilecode_position* position, char* text, size_t size) {
  return guarded([&] { write_text(value_of(position).text(), text, size); });
}

tilecode_status tilecode_position_state(const tilecode_position* position, tilecode_state* state) {
  return guarded([&] {
    const Position& value = value_of(position);
    const std::optional<Player> winner = value.winner();
    *given(state, "state") = {value.ply,
                              value.is_over() ? int{TILECODE_NOBODY} : int{value.mover()},
                              winner ? int{*winner} : int{TILECODE_NOBODY},
                              {value.points[A], value.points[B]}};
  });
}

tilecode_status tilecode_position_rules(const tilecode_position* position, tilecode_rules* rules) {
  return guarded([&] { *given(rules, "rules") = to_c(value_of(position).rules); });
}

tilecode_status tilecode_position_tile(const tilecode_position* position, int32_t square,
                                       tilecode_tile* tile) {
  return guarded([&] {
    *given(tile, "tile") =
        to_c(value_of(position).tile_at(in_range(square, 0, kSquares - 1, "square")));
  });
}

tilecode_status tilecode_position_slot(const tilecode_position* position, int32_t line,
                                       int32_t slot, tilecode_tile* tile) {
  return guarded([&] {
    const Line& slots = value_of(position).code[in_range(line, 0, kLines - 1, "line")];
    *given(tile, "tile") = to_c(slots[in_range(slot, If, Then, "slot")]);
  });
}

tilecode_status tilecode_position_holdings(const tilecode_position* position, int32_t player,
                                           tilecode_holdings* holdings) {
  return guarded([&] {
    const Position& value = value_of(position);
    given(holdings, "holdings")->subs = value.subs[in_range(player, A, B, "player")];
    std::ranges::copy(value.stocks[player], holdings->stock);
  });
}

tilecode_status tilecode_move_from_text(const char* text, int32_t* action) {
  return guarded([&] { *given(action, "action") = Move::from_text(given(text, "text")).action(); });
}

tilecode_status tilecode_move_text(int32_t action, char* text, size_t size) {
  return guarded([&] { write_text(move_of(action).text(), text, size); });
}

tilecode_status tilecode_legal_actions(const tilecode_position* position, int32_t* actions,
                                       size_t capacity, size_t* count) {
  return guarded([&] {
    const LegalMoves legal(value_of(position));
    *given(count, "count") = static_cast<std::size_t>(legal.size());
    require_room(*count, capacity, "capacity");
    std::size_t index = 0;
    legal.for_each([&](Move move) { given(actions, "actions")[index++] = move.action(); });
  });
}

tilecode_status tilecode_legal_mask(const tilecode_position* position, uint8_t* mask, size_t size) {
  return guarded([&] { write_bytes(legal_mask(value_of(position)), given(mask, "mask"), size); });
}

tilecode_status tilecode_observation(const tilecode_position* position, uint8_t* planes,
                                     size_t size) {
  return guarded(
      [&] { write_bytes(observation(value_of(position)), given(planes, "planes"), size); });
}

tilecode_status tilecode_play(tilecode_position* position, int32_t action) {
  return guarded([&] {
    Position& value = given(position, "position")->value;
    value = play(value, move_of(action));
  });
}

tilecode_status tilecode_play_with_events(tilecode_position* position, int32_t action,
                                          tilecode_on_event on_event, void* context) {
  return guarded([&] {
    Position& value = given(position, "position")->value;
    given(on_event, "on_event");
    value = play_with_events(value, move_of(action), [&](const Event& event) {
      const tilecode_event converted = to_c(event);
      on_event(&converted, context);
    });
  });
}

tilecode_status tilecode_weights_from_file(const char* path, tilecode_weights** weights) {
  return create(weights, [&] { return Opponent::from_file(given(path, "path")); });
}

tilecode_status tilecode_weights_from_memory(const void* bytes, size_t size,
                                             tilecode_weights** weights) {
  return create(weights, [&] {
    return Opponent::from_bytes({static_cast<const char*>(given(bytes, "bytes")), size});
  });
}

void tilecode_weights_free(tilecode_weights* weights) { delete weights; }

tilecode_status tilecode_evaluate_with(const tilecode_weights* weights,
                                       const tilecode_position* position,
                                       tilecode_evaluation* evaluation) {
  return guarded([&] {
    const Evaluation found = given(weights, "weights")->value.evaluate(value_of(position));
    *given(evaluation, "evaluation") = {found.lead, found.chance};
  });
}

tilecode_status tilecode_choose_with(const tilecode_weights* weights,
                                     const tilecode_position* position, uint64_t seed,
                                     int32_t* action) {
  return guarded([&] {
    const Opponent& machine = given(weights, "weights")->value;
    *given(action, "action") = machine.choose(value_of(position), seed).action();
  });
}

tilecode_status tilecode_choose_at_level_with(const tilecode_weights* weights,
                                              const tilecode_position* position, int32_t level,
                                              uint64_t seed, int32_t* action) {
  return guarded([&] {
    const Opponent& machine = given(weights, "weights")->value;
    *given(action, "action") = machine.choose_at_level(value_of(position), level, seed).action();
  });
}

tilecode_status tilecode_evaluate(const tilecode_position* position,
                                  tilecode_evaluation* evaluation) {
  return with_shipped(tilecode_evaluate_with, position, evaluation);
}

tilecode_status tilecode_choose(const tilecode_position* position, uint64_t seed, int32_t* action) {
  return with_shipped(tilecode_choose_with, position, seed, action);
}

tilecode_status tilecode_choose_at_level(const tilecode_position* position, int32_t level,
                                         uint64_t seed, int32_t* action) {
  return with_shipped(tilecode_choose_at_level_with, position, level, seed, action);
}

tilecode_status tilecode_perft(const tilecode_position* position, int32_t depth,
                               uint64_t* sequences) {
  return guarded([&] {
    std::uint64_t& result = *given(sequences, "sequences");
    result = perft(value_of(position), in_range(depth, 0, INT32_MAX, "depth"));
  });
}

tilecode_status tilecode_playouts(const tilecode_position* position, size_t games, uint64_t seed,
                                  int32_t threads, int32_t* points, int8_t* winners) {
  return guarded([&] {
    if (games > 0) {
      given(points, "points");
      given(winners, "winners");
    }
    playouts(value_of(position), {reinterpret_cast<Points*>(points), games}, {winners, games},
             {.seed = seed, .threads = threads});
  });
}
