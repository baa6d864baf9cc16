// Compiled once for each instruction set, with TILECODE_ISA naming its namespace.
//
// Each entry point is flattened. Besides being faster, this leaves the object file no out-of-line
// copy of an inline function, which the linker could pick for code that must run anywhere.
#include "kernels.hpp"

#include "expand.hpp"
#include "lane_games.hpp"

namespace tilecode::TILECODE_ISA {
namespace {

[[gnu::flatten]] void play_games(const Position& start, const PlayoutOptions& options,
                                 std::size_t begin, std::size_t end, const Outcomes& outcomes) {
  play_rows(start, options, begin, end, outcomes);
}

[[gnu::flatten]] void expand_all(const Weights& weights, const Position& parent,
                                 const LegalMoves& moves, Children& children) {
  Expansion(weights, parent, children).run(moves);
}

[[gnu::flatten]] Value outlook_of(const Weights& weights, const Position& position) {
  BoardCounter counter(position.rules.event);
  const LanePositions lanes(position);
  return static_cast<Value>(outlook(LaneNetwork(weights[lanes.phase]), lanes, counter).get(0));
}

[[gnu::flatten]] Features features_of(const Position& position) {
  BoardCounter counter(position.rules.event);
  const Words<kInputs> words = inputs(LanePositions(position), counter);
  Features features;
  for (int index = 0; index < kInputs; ++index) {
    features[index] = static_cast<std::uint8_t>(words[index / 8].get(0) >> (8 * (index % 8)));
  }
  return features;
}

}  // namespace

const Kernels kernels{play_games, expand_all, outlook_of, features_of};

}  // namespace tilecode::TILECODE_ISA
