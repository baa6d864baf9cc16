// The policy network's inputs, eight to a word. A change here needs new weights, and a new name for
// these inputs in layers.cpp.
//
// Most are counts, capped and then scaled to fill seven bits, so that rare things and common ones
// get weights of like precision.
#pragma once

#include "eval/board_survey.hpp"

namespace tilecode::detail::TILECODE_ISA {

/// Caps every byte at 2^Bits - 1, and scales it by 2^(7 - Bits).
template <int Bits> Lanes scaled(Lanes word) {
  static_assert(Bits <= 5);
  return min_bytes(word, kFileA * (bit(Bits) - 1)) << (7 - Bits);
}

/// One member's four counts for A, then the same for B.
template <class Survey>
Lanes both_players(const std::array<Survey, 2>& surveys, Lanes Survey::* member) {
  return surveys[A].*member | (surveys[B].*member << 32);
}

/// A stock's five counts, then three numbers up to 31 that are the same in every lane.
inline Lanes stock_word(Lanes stock, int first, int second, int third) {
  const auto byte = [](int value) { return 4 * static_cast<std::uint64_t>(std::min(value, 31)); };
  return scaled<3>(stock) | (byte(first) << 40) | (byte(second) << 48) | (byte(third) << 56);
}

/// What the CODE and the SUBs mean for one player's tiles, as four counts each.
struct CodeSurvey {
  /// The right to PATCH, burns that a conversion would make, standing copies, and all copies.
  Lanes chances;
  /// What the opponent can have overwritten by one placement, and what a LINE matches now.
  Lanes exposed;
  Lanes matched;

  CodeSurvey(Player player, const auto& positions, const BoardSurvey& survey,
             const Exposure& exposure) {
    const JointSurvey& joint = survey.joint[player];
    const Lanes tiles = positions.board.colour[player];
    const Lanes agents = survey.own[player].groups.agents;
    const Lanes fragile = joint.hackable | exposure.spoilable | exposure.matched;
    chances = nonzero(patch_right(positions, player, agents)) & 3;
    exposed = counts(exposure.convertible & tiles, exposure.convertible & agents,
                     exposure.spoilable & agents, joint.supports & fragile);
    if (any(joint.steals)) {
      chances |= count(joint.steals & exposure.convertible) << 8;
    }
    if (any(exposure.matched)) {
      const CopyPlanes<Lanes>& copied = exposure.copied;
      const Lanes standing = (copied.across[player] & positions.standing.across[player]) |
                             (copied.down[player] & positions.standing.down[player]);
      chances |=
          (count(standing) << 16) | (count(copied.across[player] | copied.down[player]) << 24);
      matched = counts(exposure.converted & tiles, exposure.converted & agents,
                       exposure.matched & agents, exposure.converted & joint.steals);
    }
  }
};

inline Lanes settings_word(const auto& positions) {
  const Rules& rules = positions.rules;
  return stock_word(positions.stocks[A], 4 * (rules.size - 4), 5 * (rules.event - 3) / 2,
                    5 * rules.patch);
}

inline Words<kPolicyInputs> writing_inputs(const auto& positions) {
  const int left = kPicks - positions.ply;
  Words<kPolicyInputs> words{
      settings_word(positions),
      stock_word(positions.stocks[B], 5 * left / 4, 16 * (left % 2), 2 * positions.rules.stock)};
  static_assert(2 + kPickCodeWords <= kPolicyInputs / 8);
  std::ranges::transform(positions.code_counts, words.begin() + 2, scaled<3>);
  return words;
}

/// The survey and the exposure must be those of the positions.
inline Words<kPolicyInputs> turn_inputs(const auto& positions, const BoardSurvey& survey,
                                        const Exposure& exposure) {
  const int left = positions.rules.last_ply() - positions.ply;
  const std::array code{CodeSurvey(A, positions, survey, exposure),
                        CodeSurvey(B, positions, survey, exposure)};
  static_assert(kPlayCodeWords == 3);
  return {
      settings_word(positions),
      stock_word(positions.stocks[B], left / 2, 2 * left, 6 * left),
      scaled<3>(positions.code_counts[0]),
      scaled<3>(positions.code_counts[1]),
      scaled<3>(positions.code_counts[2]),
      scaled<2>(both_players(code, &CodeSurvey::chances)),
      scaled<3>(both_players(code, &CodeSurvey::exposed)),
      scaled<3>(both_players(code, &CodeSurvey::matched)),
      scaled<2>(both_players(survey.joint, &JointSurvey::finishes)),
      scaled<3>(both_players(survey.joint, &JointSurvey::builds)),
      scaled<3>(both_players(survey.joint, &JointSurvey::shelter)),
      scaled<3>(both_players(survey.own, &OwnSurvey::shapes)),
      scaled<4>(both_players(survey.joint, &JointSurvey::room)),
      scaled<4>(both_players(survey.joint, &JointSurvey::contact)),
      scaled<4>(both_players(survey.own, &OwnSurvey::progress)),
      scaled<5>(both_players(survey.own, &OwnSurvey::extent)),
  };
}

/// Brings the survey up to date on the way.
inline Words<kPolicyInputs> policy_inputs(const auto& positions, BoardSurvey& survey) {
  if (positions.phase == Writing) {
    return writing_inputs(positions);
  }
  const Lanes kinds = kinds_in_stock(positions.stocks);
  survey.update(positions.board, positions.empty(), kinds);
  return turn_inputs(positions, survey, Exposure(positions, kinds));
}

}  // namespace tilecode::detail::TILECODE_ISA
