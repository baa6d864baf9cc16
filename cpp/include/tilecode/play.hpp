// Legal moves, and playing them (rules, sections 3 and 4).
#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

namespace tilecode {

/// The legal moves of a position, by ascending action. It allocates nothing.
class MoveList {
 public:
  explicit MoveList(const Position& position);

  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move operator[](std::size_t index) const { return moves_[index]; }

 private:
  std::array<Move, kActions> moves_;
  std::size_t size_ = 0;
};

bool is_legal(const Position& position, Move move);

/// The rule that forbids the move, in a player's words; empty if the move is legal.
std::string why_illegal(const Position& position, Move move);

/// The position after a move and all that follows it. Throws IllegalMoveError.
[[nodiscard]] Position play(Position position, Move move);

}  // namespace tilecode
