#include <iostream>

#include <tilecode/tilecode.hpp>

int main() {
  using namespace tilecode;
  const Position position = play(Position(), Move::from_text("AL2@3.then"));
  std::cout << MoveList(position).size() << " moves, " << perft(position, 2) << " of two\n";
  std::cout << why_illegal(Position::from_text(position.text()), Move::pass()) << '\n';
}
