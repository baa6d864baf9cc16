#include "census.hpp"

#include <pybind11/numpy.h>

#include <algorithm>

#include <tilecode/error.hpp>

#include "bindings.hpp"

namespace tilecode::bindings {

/// A ply fits a byte.
constexpr int kMaxTurns = (256 - kPicks) / 2;

Census::Ending Census::add(std::span<const std::int16_t> actions) {
  position_ = Position(rules_);
  has_fired_ = 0;
  while (position_.is_writing()) {
    advance(position_, next_move(actions));
  }
  const Code written = position_.code;

  std::array<std::uint8_t, kMaxTurns> signs{};
  int leader = sign_of(position_.lead());
  int lead_changes = 0;
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    turn_ = &turns[turn];
    play_move(next_move(actions));
    play_move(next_move(actions));
    signs[turn] = sign_of(position_.lead());
    if (position_.lead() != 0) {
      lead_changes += leader == (signs[turn] ^ 1) ? 1 : 0;
      leader = signs[turn];
    }
  }

  const std::optional<Player> winner = position_.winner();
  const int result = winner ? *winner : sign_of(0);
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    ++turns[turn].standings[signs[turn]][result];
  }
  count_lines(written, result);
  mark(Left, position_.board.occupied());
  const auto& colour = position_.board.colour;
  return {position_.points, result, sign_of(count(colour[A]) - count(colour[B])), lead_changes};
}

Move Census::next_move(std::span<const std::int16_t> actions) {
  const Move move = Move::from_action(actions[position_.ply]);
  require_legal(position_, move);
  ++branching[position_.ply][LegalMoves(position_).size()];
  return move;
}

/// `advance`, in the small operations of advance.hpp.
void Census::play_move(Move move) {
  apply_move(position_, move);
  if (move.is_place()) {
    ++squares[Placed][move.square()];
    check(bit(move.square()));
  } else {
    fire(move.is_pass() ? Pass : Patch, position_.mover());
  }
  if (ends_turn(position_)) {
    finish_turn();
  }
  ++position_.ply;
}

void Census::finish_turn() {
  const Copies taken = take_subs(position_);
  Bitboard changed = taken.squares();
  if (any(changed)) {
    mark(Subbed, changed);
    for (const Player player : kPlayers) {
      fire(Sub, player, count(taken.across[player]) + count(taken.down[player]));
    }
  }
  for (const Line& line : position_.code) {
    if (const Bitboard written = run_line(position_.board, line); any(written)) {
      fire(Write, line[Then].colour());
      mark(Overwritten, written);
      changed |= written;
    }
  }
  if (any(changed)) {
    check(changed);
  }
  note_copies(position_);
}

void Census::check(Bitboard changed) {
  while (any(suspects(position_.board, rules_.event, changed))) {
    const std::vector<Finding> found = findings(position_.board, rules_.event);
    if (found.empty()) {
      return;
    }
    for (const Finding& each : found) {
      const Mechanism by_size = each.is_hack ? SizeHack : SizeEvent;
      const Mechanism by_ring = each.is_hack ? RingHack : RingEvent;
      fire(each.is_ring ? by_ring : by_size, each.owner);
    }
    const Bitboard cleared = check_round(position_.board, position_.points, rules_.event);
    mark(found.front().is_hack ? Hacked : Burned, cleared);
    changed |= cleared;
  }
}

void Census::fire(Mechanism mechanism, Player player, int times) {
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

namespace {

template <class Number, class Table>
py::array_t<Number> to_array(const Table& table, const std::vector<py::ssize_t>& shape) {
  return py::array_t<Number>(shape, reinterpret_cast<const Number*>(table.data()));
}

template <class Member>
py::array_t<std::int64_t> by_turn(const Census& census, Member Census::Turn::* member,
                                  std::vector<py::ssize_t> shape) {
  std::vector<Member> table;
  table.reserve(census.turns.size());
  for (const Census::Turn& turn : census.turns) {
    table.push_back(turn.*member);
  }
  shape.insert(shape.begin(), std::ssize(table));
  return to_array<std::int64_t>(table, shape);
}

/// `actions` has a row for each game, and `numbers` names the games in errors.
py::tuple take_census(State start, const py::array_t<std::int16_t, py::array::c_style>& actions,
                      const std::vector<std::int64_t>& numbers) {
  const int plies = start->rules.last_ply();
  if (actions.ndim() != 2 || actions.shape(0) != std::ssize(numbers) || actions.shape(1) != plies) {
    throw Error("actions must have a row of " + std::to_string(plies) + " for each game");
  }
  const std::span all(actions.data(), numbers.size() * plies);
  Census census(start->rules);
  std::vector<Census::Ending> endings(numbers.size());
  without_gil([&](const Poll& poll) {
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      try {
        endings[row] = census.add(all.subspan(row * plies, plies));
      } catch (const IllegalMoveError& error) {
        throw IllegalMoveError("in game " + std::to_string(numbers[row]) + ", " + error.what());
      }
      poll();
    }
  });

  py::dict sums;
  sums["fired"] = by_turn(census, &Census::Turn::fired, {kMechanisms, 2});
  sums["first"] = by_turn(census, &Census::Turn::first, {kMechanisms});
  sums["standings"] = by_turn(census, &Census::Turn::standings, {kSigns, kSigns});
  sums["branching"] = to_array<std::int64_t>(census.branching, {plies, kActions});
  sums["squares"] = to_array<std::int64_t>(census.squares, {kSquareMaps, kMaxSize, kMaxSize});
  sums["families"] = to_array<std::int64_t>(census.families, {kFamilies, 2, kSigns});
  sums["slots"] =
      to_array<std::int64_t>(census.slots, {kFamilies, kSlots.size(), kShapes, 2, kSigns});
  sums["lines"] =
      to_array<std::int64_t>(census.lines, {kFamilies, kShapes, kShapes, kShapes, 2, kSigns});
  constexpr py::ssize_t kFields = sizeof(Census::Ending) / sizeof(std::int32_t);
  return py::make_tuple(sums, to_array<std::int32_t>(endings, {std::ssize(endings), kFields}));
}

}  // namespace

void bind_census(py::module_& module) { module.def("census", take_census); }

}  // namespace tilecode::bindings
