// The value network's inputs: those of the policy network, and then as many that cost more to find.
// A change here needs new weights, and a new name for these inputs in layers.cpp.
#pragma once

#include "eval/board_patterns.hpp"
#include "eval/last_word.hpp"
#include "eval/policy_inputs.hpp"

namespace tilecode::detail::TILECODE_ISA {

/// The inputs that need no geometry, each from 0 to 31. An array of two is by player.
struct PlainInputs {
  using ByPlayer = std::array<std::uint8_t, 2>;

  /// How far ahead the player is, on scales from coarse to fine.
  std::array<ByPlayer, 3> lead{};
  std::array<ByPlayer, 2> lead_in_tiles{};
  std::uint8_t is_level = 0;
  std::uint8_t moves_left = 0;
  std::array<std::uint8_t, 2> empty_squares{};
  /// By how many the moves that are left outnumber the empty squares, and whether those are odd.
  std::uint8_t crowding = 0;
  std::uint8_t is_odd = 0;
  /// By slot and kind, how many LINES hold it.
  std::array<std::array<std::uint8_t, kKinds>, kSlots.size()> slots{};
  /// Tiles in stock: that no LINE converts, that one does, and that set off a conversion.
  ByPlayer safe_tiles{};
  ByPlayer convertible_tiles{};
  ByPlayer trigger_tiles{};
  ByPlayer shapes_left{};
  ByPlayer subs{};

  PlainInputs() = default;

  explicit PlainInputs(const Position& position) {
    const int left = position.plies_left();
    const int empty = count(detail::empty_squares(position));
    is_level = input(position.lead() == 0 ? 16 : 0);
    moves_left = input(left / 6);
    empty_squares = {input(empty / 2), input(4 * empty)};
    crowding = input(left - empty);
    is_odd = input(16 * (empty % 2));

    Bitboard convertible = 0;
    Bitboard triggers = 0;
    for (const Line& line : position.code) {
      for (const Slot slot : kSlots) {
        slots[slot][kind_of(line[slot])] += line[slot].exists() ? 3 : 0;
      }
      if (converts(line)) {
        convertible |= bit(kind_of(line[This]));
        triggers |= line[If].colours() == line[Then].colours() ? bit(kind_of(line[If])) : 0;
      }
    }
    for (const Player player : kPlayers) {
      count_lead(player, position);
      count_stock(player, position.stocks[player], convertible >> (kShapes * player),
                  triggers >> (kShapes * player));
      subs[player] = input(Value{8} * position.subs[player]);
    }
  }

 private:
  static std::uint8_t input(Value value) {
    return static_cast<std::uint8_t>(std::clamp<Value>(value, 0, 31));
  }

  void count_lead(Player player, const Position& position) {
    const Value points = player == A ? position.lead() : -position.lead();
    lead[0][player] = input(points);
    lead[1][player] = input(4 * points);
    lead[2][player] = input(16 * points);
    const Value tiles =
        count(position.board.colour[player]) - count(position.board.colour[opponent(player)]);
    lead_in_tiles[0][player] = input(2 * tiles);
    lead_in_tiles[1][player] = input(11 * tiles);
  }

  /// `convertible` and `triggers` are sets of shapes.
  void count_stock(Player player, const Stock& stock, Bitboard convertible, Bitboard triggers) {
    const auto tiles_of = [&](Bitboard shapes) {
      Value tiles = 0;
      for (Shape shape = 0; shape < kShapes; ++shape) {
        tiles += holds(shapes, shape) ? stock[shape] : 0;
      }
      return input(2 * tiles);
    };
    safe_tiles[player] = tiles_of(~convertible);
    convertible_tiles[player] = tiles_of(convertible);
    trigger_tiles[player] = tiles_of(triggers);
    shapes_left[player] = input(6 * (kShapes - std::ranges::count(stock, 0)));
  }
};

static_assert(kLeadInputs.front() == kPolicyInputs + offsetof(PlainInputs, lead));
static_assert(kLeadInputs.back() == kPolicyInputs + offsetof(PlainInputs, is_level));

inline constexpr int kPlainWords = sizeof(PlainInputs) / 8;

/// Up to eight numbers below 256, the first in the lowest byte.
inline Lanes bytes(Lanes first, auto... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first | (bytes(rest...) << 8);
  }
}

/// 7 for a group of `event` tiles, 1 less for each that it lacks, and 0 for no group.
inline Lanes closeness(Lanes size, int event) {
  return (size + 7 - event) & greater(size, std::max(0, event - 7));
}

/// A word about each of the player's two largest AGENTS.
inline std::array<Lanes, 2> largest_agents(const LanePositions<LaneCodes>& positions,
                                           const Groups& groups, const Exposure& exposure,
                                           Lanes rewritable) {
  const Planes<Lanes>& board = positions.board;
  const Links<Lanes> flush = board.flush();
  const Lanes empty = positions.empty();
  const int event = positions.rules.event;
  std::array<Lanes, 2> largest;
  for (int round = 0; round < groups.agent_rounds; ++round) {
    const Lanes agent = groups.each_agent[round];
    const Lanes room = beside(agent) & empty;
    Lanes word = bytes(count(agent & (board.shape[kShapeL] | board.shape[kShapeF])),
                       count(agent & rewritable), count(agent & exposure.convertible),
                       count(agent & exposure.spoilable), count(room & groups.bridges), count(room),
                       closeness(count(flush.from(agent)), event), closeness(count(agent), event));
    for (Lanes& kept : largest) {
      const Lanes is_larger = greater(word, kept);
      const Lanes smaller = choose(is_larger, kept, word);
      kept = choose(is_larger, word, kept);
      word = smaller;
    }
  }
  return largest;
}

/// Four more counts of each sort for one player.
struct DetailSurvey {
  /// What a PATCH could take from the player, and what it could give.
  Lanes losses;
  Lanes gains;
  /// Tiles beside their own kind, with two links of wall, on the edge, and diagonal to a friend.
  Lanes layout;

  DetailSurvey(Player player, const LanePositions<LaneCodes>& positions, const BoardSurvey& survey,
               const std::array<Lanes, 2>& rewritable) {
    const Planes<Lanes>& board = positions.board;
    const Groups& groups = survey.own[player].groups;
    const Lanes tiles = board.colour[player];
    const Lanes lost = rewritable[opponent(player)] & tiles;
    const Lanes spoiled = rewritable[A] | rewritable[B];
    losses = counts(lost, lost & groups.agents, spoiled & groups.lacking[0],
                    spoiled & survey.joint[player].supports);
    const Lanes won = rewritable[player];
    gains = counts(won & tiles, won & groups.joining[1], won & groups.joining[2] & ~tiles,
                   won & beside(groups.agents) & ~groups.agents);
    Lanes like_pairs;
    for (const Lanes shape : board.shape) {
      like_pairs |= tiles & shape & beside(tiles & shape);
    }
    const int size = positions.rules.size;
    const Bitboard edge = area(size) & ~(area(size - 2) << (kMaxSize + 1));
    const Lanes sideways = east(tiles) | west(tiles);
    layout = counts(like_pairs, wall_links(survey.own[player].side.bright).joints(), tiles & edge,
                    tiles & (north(sideways) | south(sideways)));
  }
};

/// For each player, how many tiles would burn if the CODE executed now.
inline std::array<Lanes, 2> pending_burns(const LanePositions<LaneCodes>& positions) {
  Planes<Lanes> board = positions.board;
  const Lanes written = run_code(board, positions.code, [](int /*line*/, Lanes /*squares*/) {});
  std::array<Lanes, 2> burned;
  for (const Player player : kPlayers) {
    const Lanes tiles = board.colour[player];
    burned[player] =
        count(Yield(tiles, wall_of(board, tiles), written & tiles, positions.rules.event).burned);
  }
  return burned;
}

inline constexpr int kDetailWords = ((kValueInputs - kPolicyInputs) / 8) - kPlainWords;

inline std::array<Lanes, kDetailWords> detail_inputs(const LanePositions<LaneCodes>& positions,
                                                     const BoardSurvey& survey,
                                                     const Exposure& exposure,
                                                     const LastWord& last_word) {
  const int event = positions.rules.event;
  const Options& patches = last_word.patches;
  const Options& placements = last_word.placements;
  const Lanes may_patch = nonzero(patch_right(positions, A, survey.own[A].groups.agents));
  const auto pending = any(exposure.matched) ? pending_burns(positions) : std::array<Lanes, 2>{};
  // Whether B could stop every burn at once by a HACK or by setting off a LINE.
  const Lanes needed = patches.needed & nonzero(patches.burns);
  const Lanes weak = needed & (survey.joint[A].hackable | exposure.spoilable);
  const auto up_to_three = [](Lanes number) { return min_bytes(number, 3) * 5; };
  const auto agents_of = [&](Player player) {
    return largest_agents(positions, survey.own[player].groups, exposure,
                          last_word.rewritable[opponent(player)]);
  };
  const std::array agents{agents_of(A), agents_of(B)};
  const std::array details{DetailSurvey(A, positions, survey, last_word.rewritable),
                           DetailSurvey(B, positions, survey, last_word.rewritable)};
  return {
      scaled<4>(bytes(patches.most_burned & may_patch, up_to_three(last_word.burning_lines),
                      count(patches.targets) * 3, nonzero(weak) & 8, patches.burns * 2,
                      patches.near_burns * 2, closeness(patches.most_joined, event) * 2,
                      patches.most_converted * 3)),
      scaled<4>(bytes(placements.most_burned, up_to_three(placements.burns),
                      up_to_three(placements.near_burns),
                      closeness(placements.most_joined, event) * 2, placements.most_converted * 5,
                      nonzero(patches.burns) & may_patch & 8, pending[A], pending[B])),
      scaled<3>(agents[A][0]),
      scaled<3>(agents[A][1]),
      scaled<3>(agents[B][0]),
      scaled<3>(agents[B][1]),
      scaled<3>(both_players(details, &DetailSurvey::losses)),
      scaled<3>(both_players(details, &DetailSurvey::gains)),
      scaled<4>(both_players(details, &DetailSurvey::layout)),
  };
}

struct ValueInputs {
  Words<kValueInputs> counts;
  BoardPatterns board;

  /// For one to kLanes positions that share their settings, ply and phase.
  explicit ValueInputs(std::span<const Position> positions) {
    const LanePositions<LaneCodes> lanes = lanes_of(positions);
    const auto plain = counts.begin() + (kPolicyInputs / 8);
    for (int lane = 0; const Position& position : positions) {
      const auto own = std::bit_cast<std::array<std::uint64_t, kPlainWords>>(PlainInputs(position));
      for (int word = 0; word < kPlainWords; ++word) {
        plain[word].set(lane, 4 * own[word]);
      }
      ++lane;
    }
    if (lanes.phase == Writing) {
      std::ranges::copy(writing_inputs(lanes), counts.begin());
      return;
    }
    const Lanes kinds = kinds_in_stock(lanes.stocks);
    const Exposure exposure(lanes, kinds);
    BoardSurvey survey(lanes.rules.event);
    survey.update(lanes.board, lanes.empty(), kinds);
    std::ranges::copy(turn_inputs(lanes, survey, exposure), counts.begin());
    const LastWord last_word(lanes, survey.own[A].side);
    std::ranges::copy(detail_inputs(lanes, survey, exposure, last_word), plain + kPlainWords);
    board = BoardPatterns(lanes.board, lanes.empty(), survey, exposure, last_word.rewritable);
  }
};

}  // namespace tilecode::detail::TILECODE_ISA
