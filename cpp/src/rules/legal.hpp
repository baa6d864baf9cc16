// Which moves are legal (rules, sections 3 and 4).
#pragma once

#include <array>
#include <cstdint>

#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

#include "rules/agents.hpp"
#include "rules/executor.hpp"
#include "rules/random.hpp"

namespace tilecode::detail {

/// A set of one LINE's writes, by `write_index`.
using WriteSet = std::uint64_t;

struct WriteSets {
  /// By a set of shapes, a slot, and a set of colours.
  std::array<WriteSet, 1 << kShapes> of_shapes{};
  std::array<WriteSet, kSlots.size()> in_slot{};
  std::array<WriteSet, 1 << 2> of_colours{};
  /// By Corner, the writes of a tile that is bright there.
  Quarters<WriteSet> bright_at{};
};

inline constexpr WriteSets kWriteSets = [] {
  WriteSets sets;
  for (int index = 0; index < kWritesPerLine; ++index) {
    const auto [slot, tile] = kLineWrites[index];
    for (std::size_t shapes = 0; shapes < sets.of_shapes.size(); ++shapes) {
      sets.of_shapes[shapes] |= holds(shapes, tile.shape()) ? bit(index) : 0;
    }
    for (int corner = 0; corner < kCorners; ++corner) {
      sets.bright_at[corner] |= holds(tile.bright(), corner) ? bit(index) : 0;
    }
    sets.in_slot[slot] |= bit(index);
    sets.of_colours[tile.colours()] |= bit(index);
  }
  return sets;
}();

/// The writes that a stock can pay for.
constexpr WriteSet affordable_writes(const Stock& stock) {
  unsigned shapes = 0;
  for (Shape shape = kShapes - 1; shape >= 0; --shape) {
    shapes = (2 * shapes) + (stock[shape] > 0 ? 1 : 0);
  }
  return kWriteSets.of_shapes[shapes];
}

/// The faces that are among a stock's affordable writes, one bit each.
template <class Plane> constexpr Plane faces_in(Plane affordable) {
  return (affordable >> write_index(Then, Tile(A, 0))) & (bit(kFaces) - 1);
}

/// The writes that one slot allows: picks while the CODE is being written, PATCHES afterwards.
constexpr WriteSet allowed_writes(const Line& line, Slot slot, bool is_writing) {
  const WriteSet writes =
      kWriteSets.in_slot[slot] & ~kWriteSets.of_colours[barred_colours(line, slot)];
  if (!line[slot].exists()) {
    return writes;
  }
  return is_writing ? 0 : writes & ~bit(write_index(slot, line[slot]));
}

constexpr WriteSet allowed_writes(const Line& line, bool is_writing) {
  return allowed_writes(line, If, is_writing) | allowed_writes(line, This, is_writing) |
         allowed_writes(line, Then, is_writing);
}

/// A WriteSet for each LINE.
using CodeWrites = std::array<WriteSet, kLines>;

constexpr CodeWrites allowed_writes(const Position& position) {
  CodeWrites allowed{};
  for (int line = 0; line < kLines; ++line) {
    allowed[line] = allowed_writes(position.code[line], position.is_writing());
  }
  return allowed;
}

/// Whether the mover's stock and the LINE allow one write. A PATCH also needs `may_patch`.
constexpr bool can_write(const Position& position, Move move) {
  const Line& line = position.code[move.line()];
  const Tile old = line[move.slot()];
  const bool is_open = position.is_writing() ? !old.exists() : old != move.tile();
  const bool is_in_stock = position.stocks[position.mover()][move.tile().shape()] > 0;
  const bool is_mixed = !makes_one_colour(line, move.slot(), move.tile());
  return is_open && is_in_stock && is_mixed;
}

/// Not zero where the player has the right to PATCH, given that player's `agent_tiles`.
template <class Plane> constexpr Plane patch_right(const auto& game, Player player, Plane agents) {
  return agents | static_cast<Plane>(game.subs[player]);
}

constexpr bool may_patch(const Position& position, Player player) {
  return any(patch_right(position, player, agent_tiles(position.board, player)));
}

/// Whether the mover may put a tile in a slot, by a pick or a PATCH.
constexpr bool may_write(const Position& position) {
  return position.is_writing() || may_patch(position, position.mover());
}

constexpr Bitboard empty_squares(const Position& position) {
  return area(position.rules.size) & ~position.board.occupied();
}

/// All the legal moves of a position, as sets.
struct LegalMoves {
  /// Each of these faces may be placed on each of these squares.
  Bitboard faces = 0;
  Bitboard squares = 0;
  CodeWrites writes{};
  bool has_writes = false;
  bool must_pass = false;

  /// From the mover's stock, the squares open to a PLACE, and the `allowed_writes` of the CODE.
  constexpr LegalMoves(const Stock& stock, Bitboard open, bool may_write, const CodeWrites& allowed)
      : faces(faces_in(affordable_writes(stock))), squares(open) {
    const WriteSet affordable = affordable_writes(stock) & (0 - WriteSet{may_write});
    WriteSet all = 0;
    for (int line = 0; line < kLines; ++line) {
      writes[line] = allowed[line] & affordable;
      all |= writes[line];
    }
    has_writes = any(all);
    must_pass = !has_writes && !(any(faces) && any(squares));
  }

  /// The game must not be over.
  constexpr LegalMoves(const Position& position, bool may_write, const CodeWrites& allowed)
      : LegalMoves(position.stocks[position.mover()],
                   position.is_writing() ? 0 : empty_squares(position), may_write, allowed) {}

  constexpr explicit LegalMoves(const Position& position) {
    if (!position.is_over()) {
      const bool may = may_write(position);
      *this = LegalMoves(position, may, may ? allowed_writes(position) : CodeWrites{});
    }
  }

  constexpr int size() const {
    int total = (count(faces) * count(squares)) + (must_pass ? 1 : 0);
    for (const WriteSet set : writes) {
      total += count(set);
    }
    return total;
  }

  constexpr bool contains(Move move) const {
    if (move.is_place()) {
      return holds(squares, move.square()) && holds(faces, move.face());
    }
    return move.is_pass() ? must_pass : holds(writes[move.line()], move.index());
  }

  /// One of the moves, each as likely as any other. The game must not be over.
  constexpr Move draw(Random& random) const {
    if (must_pass) {
      return Move::pass();
    }
    const int places = count(faces) * count(squares);
    std::array<int, kLines + 1> firsts{places};
    firsts.back() = places;
    if (has_writes) {
      for (int line = 0; line < kLines; ++line) {
        firsts[line + 1] = firsts[line] + count(writes[line]);
      }
    }
    const int drawn = random.below(firsts.back());
    if (drawn < places) {
      return Move::place(nth(squares, drawn / count(faces)), nth(faces, drawn % count(faces)));
    }
    int line = 0;
    for (int next = 1; next < kLines; ++next) {
      line += drawn >= firsts[next] ? 1 : 0;
    }
    return Move::write(line, nth(writes[line], drawn - firsts[line]));
  }

  /// Calls `visit(Move)` for each, by ascending action.
  template <class Visit> constexpr void for_each(Visit visit) const {
    for (Bitboard rest = squares; any(rest);) {
      const Square square = pop_first(rest);
      for (Bitboard turned = faces; any(turned);) {
        visit(Move::place(square, pop_first(turned)));
      }
    }
    for (int line = 0; line < kLines; ++line) {
      for (WriteSet rest = writes[line]; any(rest);) {
        visit(Move::write(line, pop_first(rest)));
      }
    }
    if (must_pass) {
      visit(Move::pass());
    }
  }
};

/// Throws IllegalMoveError, which names the rule, unless the move is legal.
void require_legal(const Position& position, Move move);

}  // namespace tilecode::detail
