// The hot loops of the evaluation, which kernels.cpp compiles once for each instruction set.
#pragma once

#include <span>

#include "eval/children.hpp"
#include "eval/evaluate.hpp"
#include "rules/legal.hpp"

namespace tilecode::detail {

struct ValueOutputs {
  /// By Output.
  std::array<Value, kOutputs> sums;
  std::array<Value, kSteps> steps;
};

struct EvalKernels {
  /// Fills `children`, which must be empty, with the given moves in any order. Each gets A's lead
  /// as the policy network expects it, or as it is if the move ends the game.
  void (*score_moves)(const Weights& weights, const Position& parent, const LegalMoves& moves,
                      Children& children);

  /// The value network's inputs and outputs, for unfinished games that share their settings, ply
  /// and phase. `features` may be null.
  void (*judge)(const Weights& weights, std::span<const Position> positions, Features* features,
                ValueOutputs* outputs);
};

}  // namespace tilecode::detail
