// Ranks the moves of many positions at once, on several threads.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "eval/best_moves.hpp"
#include "simd/crew.hpp"

namespace tilecode::detail {

struct Request {
  Position position;
  std::uint64_t seed;
  /// For `best_moves`, or the legal moves for `judged_moves`.
  std::variant<Breadth, std::vector<Move>> which;
};

/// The rankings do not depend on the crew.
std::vector<Ranking> rank_each(const Weights& weights, std::span<const Request> requests,
                               Crew& crew, Isa isa = best_isa());

}  // namespace tilecode::detail
