// What the library throws for bad input. A call that throws has changed nothing.
#pragma once

#include <stdexcept>

namespace tilecode {

class Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Text that cannot be read, or a position that cannot be played from.
class NotationError : public Error {
 public:
  using Error::Error;
};

/// A move that the rules forbid.
class IllegalMoveError : public Error {
 public:
  using Error::Error;
};

}  // namespace tilecode
