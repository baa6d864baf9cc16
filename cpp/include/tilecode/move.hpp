// Moves and their action numbers (rules, section 10).
//
//      0 ..  959   PLACE: 15 x square + face
//    960 .. 1359   pick or PATCH: 50 for each LINE, of which 10 IF, 10 THIS and 30 THEN
//   1360           PASS
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <tilecode/code.hpp>
#include <tilecode/square.hpp>

namespace tilecode {

namespace detail {

inline constexpr int kFirstWrite = kSquares * kFaces;
inline constexpr int kWritesPerLine = 50;

/// A tile going into a slot.
struct SlotWrite {
  Slot slot;
  Tile tile;
};

/// Where a write comes among the 50 of its LINE.
constexpr int write_index(Slot slot, Tile tile) {
  return (10 * slot) + (slot == Then ? (kFaces * tile.colour()) + tile.face()
                                     : (kShapes * tile.colour()) + tile.shape());
}

inline constexpr auto kLineWrites = [] {
  std::array<SlotWrite, kWritesPerLine> writes{};
  for (const Slot slot : kSlots) {
    for (const Player colour : kPlayers) {
      for (Face face = 0; face < kFaces; ++face) {
        const Tile tile(colour, face);
        if (slot == Then || tile.turn() == 0) {
          writes[write_index(slot, tile)] = {slot, tile};
        }
      }
    }
  }
  return writes;
}();

}  // namespace detail

inline constexpr int kActions = detail::kFirstWrite + (kLines * detail::kWritesPerLine) + 1;

/// A well-formed move, whether legal or not. A write is a pick or a PATCH, as the position says.
class Move {
 public:
  /// Uninitialised, as an int is.
  Move() = default;

  // These do not check their numbers. An action is from 0 to kActions - 1.
  constexpr explicit Move(int action) : action_(static_cast<std::uint16_t>(action)) {}
  static constexpr Move place(Square square, Face face) { return Move((kFaces * square) + face); }
  /// `index` counts through the 50 writes of a LINE.
  static constexpr Move write(int line, int index) {
    return Move(detail::kFirstWrite + (detail::kWritesPerLine * line) + index);
  }
  static constexpr Move write(int line, Slot slot, Tile tile) {
    return write(line, detail::write_index(slot, tile));
  }
  static constexpr Move pass() { return Move(kActions - 1); }

  /// Throws IllegalMoveError if there is no such action.
  static Move from_action(std::int64_t action);
  /// Reads `L2@d4`, `BH@3.if`, `AL2@3.then` or `pass`. Throws NotationError.
  static Move from_text(std::string_view text);
  std::string text() const;

  constexpr int action() const { return action_; }
  constexpr bool is_place() const { return action_ < detail::kFirstWrite; }
  constexpr bool is_pass() const { return action_ == kActions - 1; }
  constexpr bool is_write() const { return !is_place() && !is_pass(); }

  // Of a PLACE.
  constexpr Square square() const { return action_ / kFaces; }
  constexpr Face face() const { return action_ % kFaces; }

  // Of a write. LINES count from 0 here, and from 1 in text.
  constexpr int line() const { return (action_ - detail::kFirstWrite) / detail::kWritesPerLine; }
  constexpr int index() const { return (action_ - detail::kFirstWrite) % detail::kWritesPerLine; }
  constexpr Slot slot() const { return detail::kLineWrites[index()].slot; }
  constexpr Tile tile() const { return detail::kLineWrites[index()].tile; }

  constexpr bool operator==(const Move&) const = default;

 private:
  std::uint16_t action_;
};

}  // namespace tilecode
