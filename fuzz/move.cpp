// Fuzzes a move's text. What it accepts is tried in each phase of a game, which then goes on.
#include <cstdint>
#include <vector>

#include "checks.hpp"

namespace fuzz {
namespace {

/// Among the picks; on a small BOARD, before a PATCH is allowed; and where either player may PATCH.
std::vector<Position> make_phases() {
  const auto after = [](Rules rules, int plies) {
    Position position(rules);
    while (position.ply < plies) {
      position = play(position, MoveList(position)[0]);
    }
    return position;
  };
  Position late = after({}, 70);
  late.subs = {1, 1};
  return {after({.stock = 3}, 7), after({.size = 4, .stock = 4}, kPicks), late};
}

tilecode_status read_in_c(const char* text, std::string& written) {
  std::int32_t action = -1;
  const tilecode_status status = tilecode_move_from_text(text, &action);
  if (status == TILECODE_OK) {
    std::array<char, TILECODE_MOVE_TEXT_SIZE> buffer{};
    REQUIRE(tilecode_move_text(action, buffer.data(), buffer.size()) == TILECODE_OK);
    written = buffer.data();
  }
  return status;
}

void check(Move move) {
  REQUIRE(Move::from_action(move.action()) == move);
  REQUIRE(Move::from_text(move.text()) == move);
  REQUIRE(Move::from_text(retyped(move.text())) == move);
  static const std::vector<Position> kPhases = make_phases();
  for (const Position& position : kPhases) {
    const Handle twin = handle_of(position);
    std::optional<Position> next = try_move(position, twin, move);
    REQUIRE(text_of(twin) == next.value_or(position).text());
    if (next) {
      while (!next->is_over()) {
        const MoveList moves(*next);
        next = play(*next, moves[next->hash() % moves.size()]);
      }
      require_round_trip(*next);
    }
  }
}

}  // namespace
}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto move = fuzz::read_both_ways<tilecode::Move>(text, fuzz::read_in_c)) {
    fuzz::check(*move);
  }
  return 0;
}
