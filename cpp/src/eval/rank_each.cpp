#include "eval/rank_each.hpp"

#include <algorithm>

#include "simd/parallel.hpp"

namespace tilecode::detail {
namespace {

/// Judging this many moves takes about as long as one call of `best_moves`. A longer list is cut
/// up, or one thread would be left alone with it.
constexpr std::size_t kPieceMoves = 64;

struct Piece {
  std::size_t request;
  std::span<const Move> moves;
  Ranking ranking;
};

std::vector<Piece> pieces_of(std::span<const Request> requests) {
  std::vector<Piece> pieces;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const auto* moves = std::get_if<std::vector<Move>>(&requests[index].which);
    std::span<const Move> rest = moves == nullptr ? std::span<const Move>() : *moves;
    for (; rest.size() > kPieceMoves; rest = rest.subspan(kPieceMoves)) {
      pieces.push_back({index, rest.first(kPieceMoves), {}});
    }
    pieces.push_back({index, rest, {}});
  }
  return pieces;
}

}  // namespace

std::vector<Ranking> rank_each(const Weights& weights, std::span<const Request> requests,
                               Crew& crew, Isa isa) {
  std::vector<Piece> pieces = pieces_of(requests);
  for_each_chunk(pieces.size(), 1, crew, [&](std::size_t index, std::size_t /*end*/) {
    Piece& piece = pieces[index];
    const auto& [position, seed, which] = requests[piece.request];
    const auto* breadth = std::get_if<Breadth>(&which);
    piece.ranking = breadth == nullptr ? judged_moves(weights, position, piece.moves, seed, isa)
                                       : best_moves(weights, position, *breadth, seed, isa);
  });
  std::vector<Ranking> rankings;
  rankings.reserve(requests.size());
  for (Piece& piece : pieces) {
    if (piece.request == rankings.size()) {
      rankings.push_back(std::move(piece.ranking));
      continue;
    }
    auto& [moves, nodes, is_solved] = rankings.back();
    const auto added =
        moves.insert(moves.end(), piece.ranking.moves.begin(), piece.ranking.moves.end());
    std::ranges::inplace_merge(moves, added, comes_first);
    nodes += piece.ranking.nodes;
    is_solved = is_solved && piece.ranking.is_solved;
  }
  return rankings;
}

}  // namespace tilecode::detail
