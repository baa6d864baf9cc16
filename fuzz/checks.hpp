// What the native harnesses require of every refusal and of every position.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tilecode/tilecode.h>
#include <tilecode/tilecode.hpp>

#define REQUIRE(condition) ((condition) ? void() : fuzz::fail(#condition, __FILE__, __LINE__))

namespace fuzz {

using namespace tilecode;

[[noreturn]] inline void fail(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  std::abort();
}

using Handle = std::unique_ptr<tilecode_position, decltype(&tilecode_position_free)>;

inline Handle handle_of(const Position& position) {
  tilecode_position* made = nullptr;
  REQUIRE(tilecode_position_from_text(position.text().c_str(), &made) == TILECODE_OK);
  return {made, tilecode_position_free};
}

inline std::string text_of(const Handle& handle) {
  std::array<char, TILECODE_POSITION_TEXT_SIZE> text{};
  REQUIRE(tilecode_position_text(handle.get(), text.data(), text.size()) == TILECODE_OK);
  return text.data();
}

/// Reads a Move or Position. A refusal must be a NotationError with a short, printable message.
/// `read_in_c` must come to the same end, unless a NUL hides the rest of the text from it.
template <class Value, class ReadInC>
std::optional<Value> read_both_ways(std::string_view text, ReadInC read_in_c) {
  std::optional<Value> value;
  std::string message;
  try {
    value = Value::from_text(text);
  } catch (const NotationError& error) {
    message = error.what();
    REQUIRE(message.starts_with("cannot ") && message.size() < 600);
    REQUIRE(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }));
  }
  std::string written;
  const tilecode_status status = read_in_c(std::string(text).c_str(), written);
  if (text.find('\0') == std::string_view::npos) {
    REQUIRE(status == (value ? TILECODE_OK : TILECODE_BAD_NOTATION));
    REQUIRE(value ? written == value->text() : message == tilecode_last_error());
  }
  return value;
}

/// The text with its letters in the other case, and with odd spaces in and around it.
inline std::string retyped(std::string_view text) {
  std::string typed = "\xEF\xBB\xBF\t";
  for (const char c : text) {
    const bool is_letter = (c | 32) >= 'a' && (c | 32) <= 'z';
    typed += c == ' ' ? "\xC2\xA0\r\n" : std::string{is_letter ? static_cast<char>(c ^ 32) : c};
  }
  return typed + "\xE2\x80\xAF\r";
}

inline void require_round_trip(const Position& position) {
  const Position read = Position::from_text(position.text());
  REQUIRE(read == position && read.hash() == position.hash());
}

/// Every way of asking whether the move is legal must agree. If it is, gives what follows.
inline std::optional<Position> try_move(const Position& position, const Handle& twin, Move move) {
  const MoveList moves(position);
  const bool is_listed = std::ranges::find(moves, move) != moves.end();
  REQUIRE(is_legal(position, move) == is_listed);
  REQUIRE(why_illegal(position, move).empty() == is_listed);
  REQUIRE(tilecode_play(twin.get(), move.action()) ==
          (is_listed ? TILECODE_OK : TILECODE_ILLEGAL_MOVE));
  try {
    const Position next = play(position, move);
    REQUIRE(is_listed && next.ply == position.ply + 1);
    REQUIRE(next.points[A] >= position.points[A] && next.points[B] >= position.points[B]);
    return next;
  } catch (const IllegalMoveError&) {
    REQUIRE(!is_listed);
    return std::nullopt;
  }
}

}  // namespace fuzz
