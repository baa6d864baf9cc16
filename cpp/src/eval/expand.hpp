// Plays the children of a position, one to a lane, and scores each with the policy network.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "eval/kernels.hpp"
#include "eval/network.hpp"
#include "eval/policy_inputs.hpp"
#include "eval/twins.hpp"
#include "rules/turn.hpp"

namespace tilecode::detail::TILECODE_ISA {

class Expansion {  // NOLINT(*-member-init): the queues are filled before they are read
 public:
  Expansion(const Weights& weights, const Position& parent, Children& children)
      : base_(lanes_for_children(parent)),
        lanes_(base_),
        survey_(parent.rules.event),
        network_(weights.policy[base_.phase]),
        line_scores_(weights.line_scores[base_.phase]),
        parent_(parent),
        children_(children),
        parent_matches_(any_line_matches(parent)) {
    for (const Line& line : parent.code) {
      code_score_ += line_scores_[line_kinds(line)];
    }
  }

  void run(const LegalMoves& moves) {
    const Twins twins(parent_);
    // One loop for the placements and each LINE's writes, so the evaluation is compiled only once.
    for (int line = -1; line < kLines; ++line) {
      int next = children_.size;
      if (line < 0) {
        queue_places(moves, twins);
      } else {
        queue_writes(line, moves.writes[line], holds(twins.idle_lines, line));
      }
      for (; next < children_.size; next += kLanes) {
        const std::span batch(&children_.items[next], std::min(kLanes, children_.size - next));
        lanes_.board = base_.board;
        lanes_.subs = base_.subs;
        lanes_.points = base_.points;
        lanes_.standing = base_.standing;
        lanes_.ply = base_.ply;
        const Lanes placed = line < 0 ? place(next) : write(line, next);
        const Lanes patches = line >= 0 && !parent_.is_writing() ? 1 : 0;
        const Lanes written = finish_move(lanes_, placed, patches, Observer{});
        lanes_.code.may_match = ends_turn(parent_.ply) ? any(written) : lanes_.code.may_match;
        evaluate(batch, line < 0 ? kNoChanges.data() : &score_changes_[next - first_write_]);
      }
    }
    for (const Twin& twin : std::span(queues_->twins).first(twin_count_)) {
      children_.items[children_.size++] = {twin.move, children_.items[twin.of].value};
    }
  }

 private:
  /// A move that takes its value from the child at index `of`.
  struct Twin {
    Move move;
    std::uint16_t of;
  };

  /// Too large for a small stack.
  struct Queues {
    // By the index of the child.
    std::array<std::uint64_t, kActions + kLanes> squares;
    std::array<std::uint64_t, kActions + kLanes> tiles;
    std::array<Twin, kActions> twins;
  };

  static bool any_line_matches(const Position& position) {
    return !position.is_writing() && std::ranges::any_of(position.code, [&](const Line& line) {
      return any(matches(position.board, line));
    });
  }

  int queue(Move move) {
    children_.items[children_.size].move = move;
    return children_.size++;
  }

  void queue_twin(Move move, int of) {
    queues_->twins[twin_count_++] = {move, static_cast<std::uint16_t>(of)};
  }

  int queue_place(Square square, Face face) {
    const Tile tile(parent_.mover(), face);
    const int index = queue(Move::place(square, face));
    queues_->squares[index] = bit(square);
    queues_->tiles[index] = spending(tile);
    return index;
  }

  /// Queues one placement for each set of faces that are `alike`, and the rest as its twins.
  void queue_alike(Bitboard squares, Bitboard faces, std::span<const std::uint16_t> alike) {
    const Square first = pop_first(squares);
    while (any(faces)) {
      const Face face = std::countr_zero(faces);
      const int index = queue_place(first, face);
      for (Bitboard rest = faces & alike[face]; any(rest);) {
        const Face other = pop_first(rest);
        if (other != face) {
          queue_twin(Move::place(first, other), index);
        }
        for (Bitboard others = squares; any(others);) {
          queue_twin(Move::place(pop_first(others), other), index);
        }
      }
      faces &= ~Bitboard{alike[face]};
    }
  }

  /// Square by square, so that the lanes of a batch tend to take the same branches.
  void queue_places(const LegalMoves& moves, const Twins& twins) {
    for (Bitboard squares = moves.squares & ~twins.far_squares; any(squares);) {
      const Square square = pop_first(squares);
      const Bitboard loose = moves.faces & twins.loose_faces(square);
      for (Bitboard faces = moves.faces & ~loose; any(faces);) {
        queue_place(square, pop_first(faces));
      }
      if (any(loose)) {
        queue_alike(bit(square), loose, twins.alike(square));
      }
    }
    if (const Bitboard far = moves.squares & twins.far_squares; any(far)) {
      queue_alike(far, moves.faces, kAlike[0]);
    }
    // Spare lanes place nothing, and neither does a PASS.
    std::fill_n(&queues_->squares[children_.size], kLanes, 0);
    std::fill_n(&queues_->tiles[children_.size], kLanes, 0);
    if (moves.must_pass) {
      queue(Move::pass());
    }
  }

  void queue_writes(int line, WriteSet writes, bool is_idle) {
    if (parent_.is_writing()) {
      queue_writes(line, writes, is_idle, [](const Line& each) { return pick_counts(each); });
    } else {
      queue_writes(line, writes, is_idle, [](const Line& each) { return known_play_counts(each); });
    }
  }

  template <class CountsOf>
  void queue_writes(int line, WriteSet writes, bool is_idle, CountsOf counts_of) {
    const Line before = parent_.code[line];
    const auto old_counts = counts_of(before);
    const std::int8_t old_score = line_scores_[line_kinds(before)];
    first_write_ = children_.size;
    for (Tile last; any(writes);) {
      const Move move = Move::write(line, pop_first(writes));
      const Slot slot = move.slot();
      const Tile tile = move.tile();
      if (is_idle && slot == Then && same_kind(tile, last)) {
        queue_twin(move, children_.size - 1);
        continue;
      }
      last = slot == Then ? tile : Tile{};
      const int index = queue(move);
      queues_->tiles[index] = spending(tile) | bit(kSlotShift + slot);
      const Line after{slot == If ? tile : before[If], slot == This ? tile : before[This],
                       slot == Then ? tile : before[Then]};
      score_changes_[index - first_write_] = line_scores_[line_kinds(after)] - old_score;
      const auto& new_counts = counts_of(after);
      for (std::size_t word = 0; word < old_counts.words.size(); ++word) {
        count_changes_[word][index - first_write_] =
            new_counts.words[word] - old_counts.words[word];
      }
    }
    std::fill_n(&queues_->tiles[children_.size], kLanes, 0);
  }

  /// Returns the squares that it filled.
  Lanes place(int first) {
    const Lanes squares = Lanes::load(&queues_->squares[first]);
    put(lanes_.board, squares, LaneTile{spend(first)});
    const bool touches = any(squares & beside(parent_.board.occupied()));
    lanes_.code.may_match = parent_matches_ || touches;
    return squares;
  }

  /// Fills no squares, and so returns none. No PLACE may follow it.
  Lanes write(int line, int first) {
    const Lanes tiles = spend(first);
    for (int word = 0; word < (parent_.is_writing() ? kPickCodeWords : kPlayCodeWords); ++word) {
      lanes_.code_counts[word] =
          base_.code_counts[word] + Lanes::load(&count_changes_[word][first - first_write_]);
    }
    if (!parent_.is_writing()) {
      LaneLine patched;
      for (const Slot slot : kSlots) {
        const Lanes old = LaneTile::encode(parent_.code[line][slot]);
        patched[slot].bits = if_meets(tiles, bit(kSlotShift + slot), tiles, old);
      }
      lanes_.code.patch(line, patched);
      lanes_.code.may_match = parent_matches_ || any(matches(lanes_.board, patched));
    }
    return {};
  }

  /// Takes a batch's tiles from the mover's stock, and returns their entries of `Queues::tiles`.
  Lanes spend(int first) {
    const Lanes tiles = Lanes::load(&queues_->tiles[first]);
    lanes_.stocks[parent_.mover()] = base_.stocks[parent_.mover()] - (tiles >> kSpentShift);
    return tiles;
  }

  void evaluate(std::span<Child> batch, const int* score_changes) {
    using Numbers = std::array<Value, kLanes>;
    const bool is_over = lanes_.ply == lanes_.rules.last_ply();
    const auto leads = std::bit_cast<Numbers>(lanes_.lead().raw);
    const auto rest =
        std::bit_cast<Numbers>(is_over ? tie_break(lanes_.board, lanes_.lead()).raw
                                       : outlook(network_, policy_inputs(lanes_, survey_)).raw);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      const Value lines = kLineScoreUnit * (code_score_ + score_changes[lane]);
      batch[lane].value = is_over ? final_lead(leads[lane], rest[lane])
                                  : expected_lead(leads[lane], rest[lane] + lines);
    }
  }

  // An entry of `Queues::tiles` is a LaneTile, then a bit for its slot, then what it takes from the
  // stock.
  static constexpr int kSlotShift = 16;
  static constexpr int kSpentShift = 24;
  static constexpr std::array<int, kLanes> kNoChanges{};

  static constexpr std::uint64_t spending(Tile tile) {
    return LaneTile::encode(tile) | bit(kSpentShift + (8 * tile.shape()));
  }

  const LanePositions<PatchedCode> base_;
  LanePositions<PatchedCode> lanes_;
  BoardSurvey survey_;
  const PolicyNetwork& network_;
  const LineScores& line_scores_;
  const Position& parent_;
  Children& children_;
  const std::unique_ptr<Queues> queues_{new Queues};
  // By word, then by the index of the child less `first_write_`.
  std::array<std::array<std::uint64_t, kWritesPerLine + kLanes>, kPickCodeWords> count_changes_{};
  /// The sum of the parent's `line_scores_`, and what each write adds, indexed in the same way.
  int code_score_ = 0;
  std::array<int, kWritesPerLine> score_changes_;
  int first_write_ = 0;
  int twin_count_ = 0;
  const bool parent_matches_;
};

}  // namespace tilecode::detail::TILECODE_ISA
