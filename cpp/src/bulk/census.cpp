#include "bulk/census.hpp"

#include <algorithm>

namespace tilecode::detail {

/// A ply fits a byte.
constexpr int kMaxTurns = (256 - kPicks) / 2;

Census::Ending Census::add(const Position& start, std::span<const std::int16_t> actions) {
  game_ = LiveGame(start);
  const Position& position = game_.position;
  unearned_ = start.points;
  has_fired_ = 0;
  while (position.is_writing()) {
    play(actions[position.ply - start.ply]);
  }
  const Code written = position.code;

  const std::size_t first_turn = (position.ply - kPicks) / 2;
  std::array<std::uint8_t, kMaxTurns> signs{};
  int leader = sign_of(position.lead());
  int lead_changes = 0;
  for (std::size_t turn = first_turn; turn < turns.size(); ++turn) {
    turn_ = &turns[turn];
    while (position.ply < kPicks + (2 * static_cast<int>(turn + 1))) {
      play(actions[position.ply - start.ply]);
    }
    signs[turn] = sign_of(position.lead());
    if (position.lead() != 0) {
      lead_changes += leader == (signs[turn] ^ 1) ? 1 : 0;
      leader = signs[turn];
    }
  }

  const std::optional<Player> winner = position.winner();
  const int result = winner ? *winner : sign_of(0);
  for (std::size_t turn = first_turn; turn < turns.size(); ++turn) {
    ++turns[turn].standings[signs[turn]][result];
  }
  count_lines(written, result);
  mark(Left, position.board.occupied());
  const Points earned{position.points[A] - unearned_[A], position.points[B] - unearned_[B]};
  return {position.points, result, sign_of(tie_break(position.board, 0)), lead_changes, earned};
}

[[gnu::flatten]] void Census::play(std::int16_t action) {
  const Move move = Move::from_action(action);
  const Position& position = game_.position;
  if (!game_.legal.contains(move)) {
    require_legal(position, move);
  }
  ++branching[position.ply][game_.legal.size()];
  if (move.is_place()) {
    ++squares[Placed][move.square()];
  } else if (!position.is_writing()) {
    fire(move.is_pass() ? Pass : Patch, position.mover());
    unearned_[position.mover() == A ? B : A] += move.is_pass() ? 0 : position.rules.patch;
  }
  game_.play(move, *this);
}

void Census::checked(const Position& /*game*/, const Round<Bitboard>& round) {
  for (const FindingKind kind : kFindingKinds) {
    for (const Player player : kPlayers) {
      fire(kind, player, round.times(kind, player));
    }
  }
  mark(Burned, round.burned);
  mark(Hacked, round.hacked);
}

void Census::took_subs(const Position& /*game*/, const Copies& taken) {
  mark(Subbed, taken.squares());
  for (const Player player : kPlayers) {
    fire(Sub, player, taken.owned_by(player));
  }
}

void Census::ran_line(const Position& game, int line, Bitboard written) {
  if (any(written)) {
    fire(Write, game.code[line][Then].colour());
    mark(Overwritten, written);
  }
}

void Census::fire(int mechanism, Player player, int times) {
  if (times > 0) {
    turn_->fired[mechanism][player] += times;
    turn_->first[mechanism] += holds(has_fired_, mechanism) ? 0 : 1;
    has_fired_ |= bit(mechanism);
  }
}

void Census::mark(SquareMap map, Bitboard marked) {
  while (any(marked)) {
    ++squares[map][pop_first(marked)];
  }
}

void Census::count_lines(const Code& code, int result) {
  const auto count_kinds = [&](std::span<Holders> kinds, const auto& kind_of_line) {
    std::array<int, kLines> found{};
    std::ranges::transform(code, found.begin(), kind_of_line);
    for (int line = 0; line < kLines; ++line) {
      int surplus = 0;  // A's LINES of this kind, less B's.
      bool is_first = true;
      for (int other = 0; other < kLines; ++other) {
        const int same = found[other] == found[line] ? 1 : 0;
        surplus += same * (1 - (2 * code[other][Then].colour()));
        is_first = is_first && (same == 0 || other >= line);
      }
      if (is_first && surplus != 0) {
        ++kinds[found[line]][sign_of(surplus)][result];
      }
    }
  };
  count_kinds(families, family_of);
  for (const Slot slot : kSlots) {
    count_kinds(slots, [slot](const Line& line) {
      return (((family_of(line) * static_cast<int>(kSlots.size())) + slot) * kShapes) +
             line[slot].shape();
    });
  }
  count_kinds(lines, [](const Line& line) {
    int kind = family_of(line);
    for (const Tile tile : line) {
      kind = (kind * kShapes) + tile.shape();
    }
    return kind;
  });
}

}  // namespace tilecode::detail
