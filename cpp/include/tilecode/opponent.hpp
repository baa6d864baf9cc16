// The machine's evaluation, and small players on it. The shipped weights are in the library.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <tilecode/move.hpp>
#include <tilecode/position.hpp>

namespace tilecode {
namespace detail {
struct Weights;
}  // namespace detail

/// How a game stands for A. It is exact for a game that is over.
struct Evaluation {
  /// A's expected lead in points at the end. A win on tiles counts as half a point.
  double lead;
  /// A's chance of winning, from 0 to 1, with a draw as half.
  double chance;
};

/// The machine with one set of weights. Copies share them, and threads may share one.
///
/// A position and a seed give the same move on every platform, and other seeds vary the picks.
/// Choosing throws IllegalMoveError if the game is over.
class Opponent {
 public:
  /// With the shipped weights.
  Opponent();

  /// With those of a file from `tilecode train`. Both throw Error unless it is whole.
  static Opponent from_file(const std::string& utf8_path);
  static Opponent from_bytes(std::string_view file);

  /// The network's judgement, with no search.
  Evaluation evaluate(const Position& position) const;

  /// A good move, found by looking two moves ahead.
  Move choose(const Position& position, std::uint64_t seed = 0) const;

  /// The move of Python's Machine at a level from 0 to 3. Throws Error for any other level.
  Move choose_at_level(const Position& position, int level, std::uint64_t seed = 0) const;

 private:
  Opponent(std::string_view file, const std::string& name);

  std::shared_ptr<const detail::Weights> weights_;
};

// The same with the shipped weights.
Evaluation evaluate(const Position& position);
Move choose(const Position& position, std::uint64_t seed = 0);
Move choose_at_level(const Position& position, int level, std::uint64_t seed = 0);

}  // namespace tilecode
