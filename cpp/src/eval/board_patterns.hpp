// What the value network sees of single squares. A count says how many squares have one property,
// and a pattern says which eight properties meet on one square.
#pragma once

#include "eval/board_survey.hpp"
#include "eval/patterns.hpp"

namespace tilecode::detail::TILECODE_ISA {

/// Eight planes, turned into a byte for each square in which bit k is from plane k.
class SquareBytes {
 public:
  SquareBytes() = default;

  /// Transposes each rank's 8 x 8 bits, by swapping blocks of 1, 2 and 4.
  explicit SquareBytes(const std::array<Lanes, 8>& planes) : files_(planes) {
    swap_blocks<1>(0x55 * kFileA);
    swap_blocks<2>(0x33 * kFileA);
    swap_blocks<4>(0x0F * kFileA);
  }

  int at(int lane, Square square) const {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&files_[square & 7]);
    return bytes[(8 * lane) + (square >> 3)];
  }

 private:
  template <int Step> void swap_blocks(Bitboard low) {
    for (int plane = 0; plane < 8; ++plane) {
      if ((plane & Step) == 0) {
        const Lanes change = ((files_[plane] >> Step) ^ files_[plane + Step]) & low;
        files_[plane + Step] = files_[plane + Step] ^ change;
        files_[plane] = files_[plane] ^ (change << Step);
      }
    }
  }

  std::array<Lanes, 8> files_;
};

class BoardPatterns {
 public:
  /// Of an empty BOARD.
  BoardPatterns() = default;

  /// `rewritable` is as in LastWord.
  BoardPatterns(const Planes<Lanes>& board, Lanes empty, const BoardSurvey& survey,
                const Exposure& exposure, const std::array<Lanes, 2>& rewritable)
      : tiles_(board.colour), squares_(empty & beside(board.occupied())) {
    std::array<Lanes, 8> first;
    std::array<Lanes, 8> second;
    const Links<Lanes> flush = board.flush();
    const Lanes open = beside(empty);
    const Lanes wide_open = two_of(east(empty), west(empty), north(empty), south(empty));
    const auto& shape = board.shape;
    for (const Player player : kPlayers) {
      const Lanes tiles = board.colour[player];
      const Groups& groups = survey.own[player].groups;
      const OwnSurvey& other = survey.own[opponent(player)];
      const JointSurvey& joint = survey.joint[player];
      const auto& joining = groups.joining;

      // Where a pair of planes counts from 0 to 3, the sets that it comes from are nested.
      const Lanes large = groups.agents & groups.lacking[1];
      const std::array threats{
          groups.agents ^ large ^ groups.lacking[0],
          large,
          (exposure.spoilable & ~exposure.convertible) | exposure.matched,
          exposure.convertible | exposure.matched,
          joint.supports,
          joint.hackable,
          open,
          other.groups.joining[2],
      };
      const std::array shapes{
          shape[kShapeH] | shape[kShapeL],
          shape[kShapeX] | shape[kShapeL],
          shape[kShapeF],
          groups.agents,
          rewritable[opponent(player)],
          other.groups.joining[1],
          flush.from(other.side.tiles),
          wide_open,
      };
      // An empty square has four planes for each player.
      const std::array joins{
          joining[3] ^ joining[2] ^ joining[1],
          joining[2],
          groups.bridges,
          other.side.fitting_squares(joint.hackable, board.bright),
      };
      const std::array attacks{
          joining[1] | survey.own[player].rings.with(empty).squares,
          beside(joint.supports),
          beside(tiles & exposure.convertible & other.groups.joining[2]),
          beside(groups.agents & exposure.spoilable),
      };
      for (int plane = 0; plane < 8; ++plane) {
        first[plane] |= threats[plane] & tiles;
        second[plane] |= shapes[plane] & tiles;
      }
      for (int plane = 0; plane < 4; ++plane) {
        first[(4 * player) + plane] |= joins[plane] & empty;
        second[(4 * player) + plane] |= attacks[plane] & empty;
      }
    }
    first_ = SquareBytes(first);
    second_ = SquareBytes(second);
  }

  /// Visits the rows of one lane's BOARD.
  void for_each(int lane, auto visit) const {
    const auto visit_all = [&](Bitboard squares, int first_rows, int second_rows) {
      while (any(squares)) {
        const Square square = pop_first(squares);
        visit(first_rows + first_.at(lane, square));
        visit(second_rows + second_.at(lane, square));
      }
    };
    visit_all(tiles_[A].get(lane), kTileThreats.first, kTileShapes.first);
    visit_all(tiles_[B].get(lane), kTileThreats.first + 256, kTileShapes.first + 256);
    visit_all(squares_.get(lane), kSquareJoins.first, kSquareAttacks.first);
  }

 private:
  std::array<Lanes, 2> tiles_;
  Lanes squares_;
  SquareBytes first_;
  SquareBytes second_;
};

}  // namespace tilecode::detail::TILECODE_ISA
