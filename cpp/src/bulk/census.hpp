// Replays whole games and counts what happens in them, for the balance report.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bulk/live_game.hpp"
#include "rules/legal.hpp"
#include "rules/turn.hpp"

namespace tilecode::detail {

/// Counters with these extents, in the order of a NumPy array.
template <int First, int... Rest> struct GridOf {
  using Type = std::array<typename GridOf<Rest...>::Type, First>;
};
template <int Last> struct GridOf<Last> {
  using Type = std::array<std::int64_t, Last>;
};
template <int... Extents> using Grid = typename GridOf<Extents...>::Type;

/// python/tilecode/_report/census.py names the members of these three, in this order.
/// The first four mechanisms are the FindingKinds.
enum Mechanism : std::uint8_t { Sub = kFindingKinds.size(), Patch, Pass, Write };
enum SquareMap : std::uint8_t { Placed, Overwritten, Burned, Hacked, Subbed, Left };
enum Family : std::uint8_t { Capture, Defect, Reshape, Renew };
inline constexpr int kMechanisms = Write + 1;
inline constexpr int kSquareMaps = Left + 1;
inline constexpr int kFamilies = Renew + 1;

/// A sign is 0 where A is ahead, 1 where B is, and 2 where they are level.
inline constexpr int kSigns = 3;
constexpr int sign_of(int lead) { return lead > 0 ? 0 : (lead < 0 ? 1 : 2); }

/// What a LINE does for the player whose colour its THEN has.
constexpr Family family_of(const Line& line) {
  const Player owner = line[Then].colour();
  if (line[This].colour() != owner) {
    return line[If].colour() == owner ? Capture : Defect;
  }
  return line[This].shape() == line[Then].shape() ? Renew : Reshape;
}

/// Sums over games with one set of rules. Turns count from 0.
class Census {
 public:
  struct Turn {
    /// By mechanism and player.
    Grid<kMechanisms, 2> fired{};
    /// The games in which each mechanism first fired in this turn.
    Grid<kMechanisms> first{};
    /// Games by the sign of the points after this turn, and by that of the result.
    Grid<kSigns, kSigns> standings{};
  };

  /// Games, by the player who has more LINES of some kind, and by the sign of the result.
  using Holders = Grid<2, kSigns>;

  /// How one game ended.
  struct Ending {
    Points points;
    /// The signs of the result, and of the tiles on the BOARD.
    std::int32_t result;
    std::int32_t tiles;
    std::int32_t lead_changes;
    /// The points that each player scored, without `komi` or the price of PATCHES.
    Points earned;
  };

  explicit Census(Rules rules)
      : turns((rules.last_ply() - kPicks) / 2), branching(rules.last_ply()) {}

  /// Takes one action for each ply that is left. Throws IllegalMoveError.
  Ending add(const Position& start, std::span<const std::int16_t> actions);

  std::vector<Turn> turns;
  /// Positions by ply and by their number of legal moves.
  std::vector<Grid<kActions>> branching;
  Grid<kSquareMaps, kSquares> squares{};
  /// A kind of LINE is a family; or a family, a slot and its shape; or a family and three shapes.
  std::array<Holders, kFamilies> families{};
  std::array<Holders, kFamilies * kSlots.size() * kShapes> slots{};
  std::array<Holders, kFamilies * kShapes * kShapes * kShapes> lines{};

  // An Observer of the game in hand.
  void moved(const Position& /*game*/, int /*patches*/) {}
  void checked(const Position& game, const Round<Bitboard>& round);
  void took_subs(const Position& game, const Copies& taken);
  void ran_line(const Position& game, int line, Bitboard written);

 private:
  void play(std::int16_t action);
  void fire(int mechanism, Player player, int times = 1);
  void mark(SquareMap map, Bitboard marked);
  void count_lines(const Code& code, int result);

  // Of the game in hand.
  LiveGame game_{Position()};
  Points unearned_{};
  Turn* turn_ = nullptr;
  Bitboard has_fired_ = 0;
};

}  // namespace tilecode::detail
