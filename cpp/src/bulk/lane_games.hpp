// Random games played in step, one to a lane. All games from one start have the same length.
//
// The lanes draw their moves together, and draw exactly those that `play_at_random` does:
// tests/core/test_random_games.py holds them to that.
#pragma once

#include "bulk/lane_writes.hpp"
#include "bulk/random_game.hpp"
#include "simd/lane_random.hpp"

namespace tilecode::detail::TILECODE_ISA {

class LaneGames {
 public:
  LaneGames(const Position& start, std::uint64_t seed, std::uint64_t first_game)
      : start_(start), random_(seed, first_game) {
    fill_lanes(game_, start);
    for (const Player player : kPlayers) {
      stocks_[player] = stock_bytes(start.stocks[player]);
    }
    for (int line = 0; line < kLines; ++line) {
      for (const Slot slot : kSlots) {
        const Tile tile = start.code[line][slot];
        lines_[line] |= tile.exists() ? bit(write_index(slot, tile)) : 0;
      }
    }
  }

  /// Plays to the end, and fills this many rows of the outcomes, which is at most one a lane.
  void play(std::size_t first_row, int rows, const Outcomes& outcomes) {
    const int plies = start_.plies_left();
    const auto note = [&](int index, Lanes actions) {
      for (int lane = 0; lane < rows && !outcomes.actions.empty(); ++lane) {
        outcomes.actions[((first_row + lane) * plies) + index] =
            static_cast<std::int16_t>(actions.get(lane));
      }
    };
    int index = 0;
    for (Lanes open = open_blocks(start_.code); game_.ply < kPicks; ++index) {
      note(index, pick(open));
    }
    for (int line = 0; line < kLines; ++line) {
      for (const Slot slot : kSlots) {
        game_.code[line][slot] = TileCover(lines_[line] & kWriteSets.in_slot[slot]);
      }
      for (int lane = 0; lane < kLanes; ++lane) {
        allowed_[line].set(lane, allowed_patches(lines_[line].get(lane)));
      }
    }
    for (; index < plies; ++index) {
      note(index, move());
    }
    for (int lane = 0; lane < rows; ++lane) {
      write_lane(lane, first_row + lane, outcomes);
    }
  }

 private:
  /// A Game for `finish_move`.
  struct Game {
    Planes<Lanes> board;
    CopyPlanes<Lanes> standing;
    std::array<std::array<TileCover, kSlots.size()>, kLines> code;
    std::array<Lanes, 2> points;
    std::array<Lanes, 2> subs;
    Rules rules;
    int ply = 0;
  };

  /// Makes a pick in every lane, and returns the actions. `open` has the blocks of the empty slots.
  Lanes pick(Lanes& open) {
    Lanes& stock = stocks_[mover_at(game_.ply)];
    const Lanes affordable = affordable_writes(stock);
    Lanes actions;
    for (Lanes bounds = small_product(count(open), kBlock); any(bounds);) {
      const Lanes drawn = random_.below(bounds);
      const Lanes nth_block = small_quotient(drawn, kBlock);
      const Lanes block_index = nth_in_lanes<6>(open, nth_block);
      const Lanes block = Lanes(1) << block_index;
      const Lanes number = small_product(block_index - nth_block, kBlock) + drawn;
      Lanes line;
      Lanes first;
      Lanes blocks;
      for (int each = 0; each < kLines; ++each) {
        line = if_meets(block, all_blocks(each), lines_[each], line);
        first = if_meets(block, all_blocks(each), kWritesPerLine * each, first);
        blocks = if_meets(block, all_blocks(each), blocks_of(each, Then), blocks);
      }
      const Lanes wanted = Lanes(1) << ((number - first) & 63);
      const Lanes write = wanted & affordable & ~makes_one_colour(line, wanted) & nonzero(bounds);
      const Lanes is_made = nonzero(write);
      for (int each = 0; each < kLines; ++each) {
        lines_[each] = if_meets(block, all_blocks(each), lines_[each] | write, lines_[each]);
      }
      open &= ~(if_meets(block, blocks, blocks, block) & is_made);
      stock = stock - cost_of(write);
      actions |= (number + kFirstWrite) & is_made;
      bounds &= ~is_made;
    }
    finish_move(game_, Lanes{}, Lanes{}, events_);
    return actions;
  }

  static constexpr Bitboard all_blocks(int line) {
    return blocks_of(line, If) | blocks_of(line, This) | blocks_of(line, Then);
  }

  /// Makes a move in every lane, as `LegalMoves::draw` chooses it, and returns the actions.
  Lanes move() {
    const Player mover = mover_at(game_.ply);
    const Lanes affordable = affordable_writes(stocks_[mover]);
    const Lanes faces = faces_in(affordable);
    const Lanes empty = area(game_.rules.size) & ~game_.board.occupied();
    const Lanes patches =
        affordable & nonzero(patch_right(game_, mover, agent_tiles(game_.board, mover)));
    std::array<Lanes, kLines + 1> firsts{small_product(count(faces), count(empty))};
    for (int line = 0; line < kLines; ++line) {
      firsts[line + 1] = firsts[line] + count(allowed_[line] & patches);
    }
    const Lanes drawn = random_.below(firsts.back());

    // A PLACE is the n-th of the empty squares, and a PATCH the n-th of its LINE's writes.
    const Lanes is_place = greater(firsts.front(), drawn);
    const Lanes nth_square = small_quotient(drawn, count(faces));
    Lanes choices = empty & is_place;
    Lanes n = nth_square;
    Lanes line;
    for (int each = 0; each < kLines; ++each) {
      const Lanes is_before = greater(firsts[each], drawn);
      choices = choose(is_before, choices, allowed_[each] & patches);
      n = choose(is_before, n, drawn - firsts[each]);
      line = choose(is_before, line, each);
    }
    const Lanes index = nth_in_lanes<6>(choices, n);
    const Lanes chosen = (Lanes(1) << index) & choices;
    const Lanes face = nth_in_lanes<4>(faces, drawn - small_product(nth_square, count(faces)));
    const Lanes patch = chosen & ~is_place;
    const Lanes tile = (Lanes(bit(write_index(Then, Tile(mover, 0)))) << face) & is_place;

    stocks_[mover] = stocks_[mover] - cost_of(tile | patch);
    overwrite(game_.board, chosen & is_place, TileCover(tile));
    const Lanes actions =
        choose(is_place, small_product(index, kFaces) + face,
               choose(nonzero(patch), small_product(line, kWritesPerLine) + index + kFirstWrite,
                      Move::pass().action()));
    for (Bitboard rest = occupied_lanes(patch); any(rest);) {
      const int lane = pop_first(rest);
      patch_lane(lane, Move(static_cast<int>(actions.get(lane))));
    }
    finish_move(game_, chosen & is_place, nonzero(patch) & 1, events_);
    return actions;
  }

  /// Lanes seldom PATCH the same slot, so each goes alone, which leaves the vector units free.
  void patch_lane(int lane, Move move) {
    Lanes& held = lines_[move.line()];
    const WriteSet line = (held.get(lane) & ~kWriteSets.in_slot[move.slot()]) | bit(move.index());
    held.set(lane, line);
    allowed_[move.line()].set(lane, allowed_patches(line));
    for_each_plane(game_.code[move.line()][move.slot()].planes, kCovers[move.index()],
                   [&](Lanes& lanes, Bitboard plane) { lanes.set(lane, plane); });
  }

  void write_lane(int lane, std::size_t row, const Outcomes& outcomes) const {
    Position end = start_;
    end.board = board_in(game_.board, lane);
    end.ply = static_cast<std::uint8_t>(game_.ply);
    GameCounts counts{};
    for (const Player player : kPlayers) {
      end.points[player] = static_cast<std::int32_t>(game_.points[player].get(lane));
      for (int counted = 0; counted < kCounted; ++counted) {
        counts[player][counted] =
            static_cast<std::int16_t>(events_.counts[player][counted].get(lane));
      }
    }
    write_result(end, counts, row, outcomes);
  }

  Game game_;
  std::array<Lanes, 2> stocks_;
  /// Each LINE as the writes that would put its tiles there, and the PATCHES that it allows.
  std::array<Lanes, kLines> lines_;
  std::array<Lanes, kLines> allowed_;
  EventCounter<Lanes> events_;
  const Position& start_;
  LaneRandom random_;
};

}  // namespace tilecode::detail::TILECODE_ISA
