// A position that keeps its legal moves up to date.
#pragma once

#include "rules/legal.hpp"
#include "rules/turn.hpp"

namespace tilecode::detail {

/// The only action, and the mover, of a game that is over.
inline constexpr int kNone = -1;

/// The legal moves are found once, and serve the mask, the random action and the next step.
struct LiveGame {
  explicit LiveGame(const Position& reached)
      : legal(reached), position(reached), allowed(allowed_writes(reached)) {}

  /// The move must be legal.
  template <class Watcher = Observer> void play(Move move, Watcher&& observer = {}) {
    advance(position, move, observer);
    if (position.ply == kPicks || position.is_over()) {
      *this = LiveGame(position);
      return;
    }
    if (move.is_write()) {
      allowed[move.line()] = allowed_writes(position.code[move.line()], position.is_writing());
    }
    legal = LegalMoves(position, may_write(position), allowed);
  }

  LegalMoves legal;
  Position position;
  /// The `allowed_writes` of each LINE, of which a move changes at most one.
  CodeWrites allowed;
};

}  // namespace tilecode::detail
