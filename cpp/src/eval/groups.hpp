// One player's groups, and what one more tile would make of them.
//
// These are hints for the network, not rules. They may miss a rare case or show a false one.
#pragma once

#include "eval/weights.hpp"
#include "rules/agents.hpp"
#include "simd/lanes.hpp"

namespace tilecode::detail::TILECODE_ISA {

/// A number on every square, one plane a bit, and where it has overflowed.
template <int Bits> struct SquareSums {
  std::array<Lanes, Bits> bits;
  Lanes overflow;

  template <class Map> SquareSums mapped(Map map) const {
    SquareSums result;
    for (int place = 0; place < Bits; ++place) {
      result.bits[place] = map(bits[place]);
    }
    return result;
  }

  SquareSums on(Lanes squares) const {
    return mapped([&](Lanes plane) { return plane & squares; });
  }

  SquareSums operator+(const SquareSums& other) const {
    SquareSums sum;
    sum.bits[0] = bits[0] ^ other.bits[0];
    Lanes carry = bits[0] & other.bits[0];
    for (int place = 1; place < Bits; ++place) {
      sum.bits[place] = parity(bits[place], other.bits[place], carry);
      carry = majority(bits[place], other.bits[place], carry);
    }
    sum.overflow = overflow | other.overflow | carry;
    return sum;
  }

  /// The squares on which adding `other` would overflow.
  Lanes overflows_with(const SquareSums& other) const { return (*this + other).overflow; }
};

/// For each k, the SquareSums that overflows on being added to any number from `event` - k, but not
/// to 0.
template <int Bits> std::array<SquareSums<Bits>, 4> thresholds(int event) {
  std::array<SquareSums<Bits>, 4> sums;
  for (int lack = 0; lack < 4; ++lack) {
    const Bitboard rest = bit(Bits) - std::max(1, event - lack);
    for (int place = 0; place < Bits; ++place) {
      sums[lack].bits[place] = 0 - Bitboard{holds(rest, place)};
    }
  }
  return sums;
}

/// All that a player's Groups depend on.
struct Side {
  Lanes tiles;
  Quarters<Lanes> bright;
  /// One bit for each shape that is left in stock.
  Lanes shapes;

  Side(const Planes<Lanes>& board, Lanes kinds_in_stock, Player player)
      : tiles(board.colour[player]),
        bright{board.bright[NW] & tiles, board.bright[NE] & tiles, board.bright[SE] & tiles,
               board.bright[SW] & tiles},
        shapes((kinds_in_stock >> (kShapes * player)) & (bit(kShapes) - 1)) {}
  Side() = default;

  /// A mask of the lanes in which one of these shapes is left in stock.
  Lanes has_any(auto... shape) const { return nonzero(shapes & (bit(shape) | ...)); }

  /// The squares whose edge between these corners is flush with some face that is left in stock.
  Lanes can_fit(const Quarters<Lanes>& quarters, Corner a, Corner b) const {
    return choose(
        quarters[a] ^ quarters[b], has_any(kShapeQ, kShapeH, kShapeX, kShapeL),
        choose(quarters[a], has_any(kShapeH, kShapeL, kShapeF), has_any(kShapeQ, kShapeH)));
  }

  /// The squares on which a tile from stock could be flush with one of `targets`.
  Lanes fitting_squares(Lanes targets, const Quarters<Lanes>& quarters) const {
    const auto edge = [&](Corner a, Corner b) { return targets & can_fit(quarters, a, b); };
    return south(edge(SW, SE)) | north(edge(NW, NE)) | west(edge(NW, SW)) | east(edge(NE, SE));
  }

  /// Every tile has a bright quarter, so the quarters say where the tiles are.
  bool differs_from(const Side& other) const {
    Lanes changes = shapes ^ other.shapes;
    for (int corner = 0; corner < kCorners; ++corner) {
      changes |= bright[corner] ^ other.bright[corner];
    }
    return any(changes);
  }
};

struct Groups {
  /// Only this many AGENTS are followed, which a BOARD in play all but never exceeds.
  static constexpr int kMaxAgents = 8;

  std::array<Lanes, kMaxAgents> each_agent;
  int agent_rounds = 0;
  Lanes agents;
  /// `lacking[k]`: the tiles of groups of at least `event` - 1 - k.
  std::array<Lanes, 3> lacking;
  /// `joining[k]`: the squares on which a new tile could make a group of at least `event` + 1 - k.
  std::array<Lanes, 4> joining;
  /// The squares on which a new tile could join two or more groups.
  Lanes bridges;
  /// The tiles that are beside one of their own colour without being flush with it.
  Lanes unjoined;

  /// `Bits` must be enough for `event` - 1.
  template <int Bits>
  void survey(const Side& side, const Links<Lanes>& flush,
              const std::array<SquareSums<Bits>, 4>& threshold) {
    const Links<Lanes> pairs = Links<Lanes>{~kFileH, ~Bitboard{0}}.within(side.tiles);
    const Links<Lanes> links{pairs.across & flush.across, pairs.up & flush.up};
    unjoined = Links<Lanes>{pairs.across ^ links.across, pairs.up ^ links.up}.ends();
    agents = links.ends();

    SquareSums<Bits> size;
    Kin kin;
    size.bits[0] = side.tiles & ~agents;
    agent_rounds = 0;
    for (Lanes rest = agents; any(rest) && agent_rounds < kMaxAgents; ++agent_rounds) {
      Lanes agent = lowest(rest);
      agent |= links.from(agent);  // Most AGENTS are small, so one step is made without asking.
      agent = flood(links, agent);
      rest &= ~agent;
      each_agent[agent_rounds] = agent;
      kin.add(agent);
      const Lanes tiles = count(agent);
      for (int place = 0; place < Bits; ++place) {
        size.bits[place] |= agent & nonzero(tiles & bit(place));
      }
    }
    for (std::size_t lack = 0; lack < lacking.size(); ++lack) {
      lacking[lack] = size.overflows_with(threshold[lack + 1]);
    }
    find_joins(side, size, kin, threshold);
  }

 private:
  /// The tiles whose AGENT also holds the square that is this many bits higher.
  struct Kin {
    Lanes at_2, at_7, at_9, at_16;

    void add(Lanes agent) {
      at_2 |= agent & (agent >> 2);
      at_7 |= agent & (agent >> 7);
      at_9 |= agent & (agent >> 9);
      at_16 |= agent & (agent >> 16);
    }
  };

  template <int Bits>
  void find_joins(const Side& side, const SquareSums<Bits>& size, const Kin& kin,
                  const std::array<SquareSums<Bits>, 4>& threshold) {
    const Quarters<Lanes>& bright = side.bright;
    const auto joinable = [&](Corner a, Corner b) {
      return side.tiles & side.can_fit(bright, a, b);
    };
    // Each is seen from the square of the new tile.
    const Lanes n = south(joinable(SW, SE));
    const Lanes s = north(joinable(NW, NE));
    const Lanes e = west(joinable(NW, SW));
    const Lanes w = east(joinable(NE, SE));
    const SquareSums size_n = size.mapped([](Lanes plane) { return south(plane); });
    const SquareSums size_s = size.mapped([](Lanes plane) { return north(plane); });
    const SquareSums size_e = size.mapped([](Lanes plane) { return plane >> 1; });
    const SquareSums size_w = size.mapped([](Lanes plane) { return plane << 1; });

    // Two neighbours cannot both count if they are one group, or want different corner quarters.
    const Lanes clash_ne = n & e & (((bright[SE] >> 7) ^ bright[NW]) | kin.at_7) >> 1;
    const Lanes clash_nw = n & w & (((bright[SW] >> 9) ^ bright[NE]) | kin.at_9) << 1;
    const Lanes clash_se = s & e & north(((bright[SW] >> 9) ^ bright[NE]) | kin.at_9);
    const Lanes clash_sw = s & w & north(((bright[SE] >> 7) ^ bright[NW]) | kin.at_7);
    const Lanes s_too = s & ~(n & north(kin.at_16));
    const Lanes w_too = w & ~(e & (kin.at_2 << 1));

    joining = {};
    bridges = {};
    const auto consider = [&](Lanes use_n, Lanes use_s, Lanes use_e, Lanes use_w) {
      const SquareSums joined =
          (size_n.on(use_n) + size_s.on(use_s)) + (size_e.on(use_e) + size_w.on(use_w));
      for (std::size_t lack = 0; lack < joining.size(); ++lack) {
        joining[lack] |= joined.overflows_with(threshold[lack]);
      }
      bridges |= two_of(use_n, use_s, use_e, use_w);
    };
    // The face is chosen to fit north and south, or else east and west.
    consider(n, s_too, e & ~(clash_ne | clash_se), w_too & ~(clash_nw | clash_sw));
    consider(n & ~(clash_ne | clash_nw), s_too & ~(clash_se | clash_sw), e, w_too);
  }
};

}  // namespace tilecode::detail::TILECODE_ISA
