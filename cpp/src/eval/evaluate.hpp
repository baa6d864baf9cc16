// The value network's judgement of positions, with no search.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "eval/weights.hpp"
#include "simd/isa.hpp"

namespace tilecode::detail {

/// No estimate's logit is beyond this, and so any is worth less than a game that is won.
inline constexpr Value kMostLogit = 6 * kLogit;
inline constexpr Value kWonLogit = 8 * kLogit;

/// How a game stands for A.
struct Estimate {
  /// The expected lead at the end.
  Value lead;
  /// The logit of the winning chance, with a draw as half.
  Value logit;
  bool is_exact;

  static constexpr Estimate exact(Value lead) {
    return {lead, std::clamp<Value>(lead, -1, 1) * kWonLogit, true};
  }

  /// What the search maximises. The chance outweighs the lead until the game is all but decided.
  constexpr Value worth() const { return logit + lead; }
};

/// Of a finished game.
constexpr Estimate result_of(const Position& position) {
  return Estimate::exact(final_lead(position.lead(), tie_break(position.board, position.lead())));
}

/// All that the value network is told of a position.
struct Features {
  std::array<std::uint8_t, kValueInputs> counts;
  /// Rows of the two tables of patterns. Those of the BOARD are followed by kNoPattern.
  std::array<std::uint16_t, kCodePatterns> code;
  std::array<std::uint16_t, kMostBoardPatterns> board;
};

/// Fills one estimate for each position. It is exact for a game that is over, or in which nothing
/// is left but to PASS. Unless `features` is empty, it is filled too wherever that is not so.
void evaluate(const Weights& weights, std::span<const Position> positions,
              std::span<Estimate> estimates, Isa isa = best_isa(),
              std::span<Features> features = {});

/// No chance that is only estimated is below this, or above 1 less this.
inline constexpr double kLeastChance = 0.002;

/// A's winning chance as it is shown to people, for a logit that was estimated at the position or
/// by a search from it.
double chance_of(const Weights& weights, const Position& position, Value logit);

}  // namespace tilecode::detail
