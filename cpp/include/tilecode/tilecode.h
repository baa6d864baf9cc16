// The C interface, for C99 and for any language that can call a shared library.
//
// A function that can fail returns a status. If that is not TILECODE_OK, tilecode_last_error()
// says why, and the position is unchanged. No exception leaves the library. Text is UTF-8 and ends
// with a NUL. Threads may share a position so long as none of them plays on it or frees it.
#ifndef TILECODE_TILECODE_H
#define TILECODE_TILECODE_H

// NOLINTBEGIN(modernize-*): this is C
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define TILECODE_API __attribute__((visibility("default")))
#elif defined(TILECODE_C_EXPORTS)
#define TILECODE_API __declspec(dllexport)
#else
#define TILECODE_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// It changes only when a program built against an older header would no longer work.
#define TILECODE_ABI_VERSION 1

/// Action numbers run from 0 to TILECODE_ACTIONS - 1, so an array of this length holds any list.
#define TILECODE_ACTIONS 1361

/// The bytes of an observation: 21 planes of 8 ranks and 8 files.
#define TILECODE_OBSERVATION_SIZE 1344

/// Buffers of these sizes hold any position's text and any move's text, with the NUL.
#define TILECODE_POSITION_TEXT_SIZE 2048
#define TILECODE_MOVE_TEXT_SIZE 16

typedef int32_t tilecode_status;
enum {
  TILECODE_OK = 0,
  TILECODE_BAD_ARGUMENT = 1,  ///< A null pointer, a number that is out of range, or bad weights.
  TILECODE_BAD_NOTATION = 2,  ///< Text that cannot be read, or played from.
  TILECODE_ILLEGAL_MOVE = 3,
  TILECODE_BUFFER_TOO_SMALL = 4,
  TILECODE_OUT_OF_MEMORY = 5,
  TILECODE_FAILED = 6  ///< Anything else.
};

enum { TILECODE_NOBODY = -1, TILECODE_A = 0, TILECODE_B = 1 };

typedef struct tilecode_position tilecode_position;
typedef struct tilecode_weights tilecode_weights;

typedef struct tilecode_rules {
  int32_t size, stock, event, patch, komi;
} tilecode_rules;

/// How a game stands.
typedef struct tilecode_state {
  int32_t ply;
  int32_t mover;      ///< TILECODE_NOBODY once the game is over.
  int32_t winner;     ///< TILECODE_NOBODY for a draw or an unfinished game.
  int32_t points[2];  ///< A's, then B's.
} tilecode_state;

enum { TILECODE_Q, TILECODE_H, TILECODE_X, TILECODE_L, TILECODE_F, TILECODE_SHAPES };
enum { TILECODE_IF, TILECODE_THIS, TILECODE_THEN };
enum { TILECODE_LINES = 8 };

/// The quarters of a tile, as bits.
enum {
  TILECODE_TOP_LEFT = 1,
  TILECODE_TOP_RIGHT = 2,
  TILECODE_BOTTOM_RIGHT = 4,
  TILECODE_BOTTOM_LEFT = 8
};

typedef struct tilecode_tile {
  int32_t colour;  ///< TILECODE_NOBODY where there is no tile, and then the rest are 0.
  int32_t shape;
  int32_t turn;    ///< Clockwise quarter turns. The tile of an IF or THIS has none.
  int32_t bright;  ///< The quarters that are bright.
} tilecode_tile;

/// What one player has, besides points and the tiles on the BOARD.
typedef struct tilecode_holdings {
  int32_t stock[TILECODE_SHAPES];
  int32_t subs;
} tilecode_holdings;

enum {
  // The move itself, which always comes first.
  TILECODE_EVENT_PICK,
  TILECODE_EVENT_PLACE,
  TILECODE_EVENT_PATCH,
  TILECODE_EVENT_PASS,
  TILECODE_EVENT_WRITE,  ///< A LINE overwrote tiles.
  TILECODE_EVENT_BURN,   ///< An AGENT EVENT.
  TILECODE_EVENT_HACK,
  TILECODE_EVENT_SUB  ///< A copy was taken.
};

/// One thing that a move did, or that followed from it. A later release may add kinds, and fields
/// at the end.
typedef struct tilecode_event {
  int32_t kind;
  /// The mover; the colour that was written; who scores the burn or SUB; or who suffers the HACK.
  int32_t player;
  /// Bit n is set if it filled, overwrote or cleared square n. Burns, HACKS or SUBs that happen at
  /// once may share squares.
  uint64_t squares;
  tilecode_tile tile;  ///< The tile that was picked, placed, patched in or written, if any.
  int32_t line;        ///< The LINE, from 0, of a pick, PATCH or write, and otherwise -1.
  int32_t is_ring;     ///< 1 if a burn or HACK was by a ring, and otherwise 0.
  int32_t points[2];   ///< After it, and after all that happened at once with it.
} tilecode_event;

/// The event lasts only for the call.
typedef void (*tilecode_on_event)(const tilecode_event* event, void* context);

/// How a game stands for A. It is exact for a game that is over.
typedef struct tilecode_evaluation {
  double lead;    ///< A's expected lead at the end. A win on tiles counts as half a point.
  double chance;  ///< A's chance of winning, from 0 to 1, with a draw as half.
} tilecode_evaluation;

/// The TILECODE_ABI_VERSION of the library that was loaded.
TILECODE_API int32_t tilecode_abi_version(void);

/// The release, such as "0.1.0".
TILECODE_API const char* tilecode_version(void);

/// The message of this thread's latest failure, which stays until its next. Never NULL.
TILECODE_API const char* tilecode_last_error(void);

/// A preset: "fair", "standard", "quick" or "even".
TILECODE_API tilecode_status tilecode_rules_named(const char* name, tilecode_rules* rules);

// Each of these three makes a position for the caller to free, or sets *position to NULL.

/// The start of a game. NULL rules are the standard ones.
TILECODE_API tilecode_status tilecode_position_new(const tilecode_rules* rules,
                                                   tilecode_position** position);
TILECODE_API tilecode_status tilecode_position_from_text(const char* text,
                                                         tilecode_position** position);
TILECODE_API tilecode_status tilecode_position_copy(const tilecode_position* original,
                                                    tilecode_position** position);

/// NULL is allowed.
TILECODE_API void tilecode_position_free(tilecode_position* position);

/// Writes the text into a buffer of `size` bytes.
TILECODE_API tilecode_status tilecode_position_text(const tilecode_position* position, char* text,
                                                    size_t size);

TILECODE_API tilecode_status tilecode_position_state(const tilecode_position* position,
                                                     tilecode_state* state);

TILECODE_API tilecode_status tilecode_position_rules(const tilecode_position* position,
                                                     tilecode_rules* rules);

/// The tile on a square, which is 8 x rank + file at every size: 0 is a1, 1 is b1 and 63 is h8. The
/// squares beyond a small BOARD are empty.
TILECODE_API tilecode_status tilecode_position_tile(const tilecode_position* position,
                                                    int32_t square, tilecode_tile* tile);

/// The tile in one slot of the CODE. `line` is from 0 to 7.
TILECODE_API tilecode_status tilecode_position_slot(const tilecode_position* position, int32_t line,
                                                    int32_t slot, tilecode_tile* tile);

TILECODE_API tilecode_status tilecode_position_holdings(const tilecode_position* position,
                                                        int32_t player,
                                                        tilecode_holdings* holdings);

/// Reads a move such as "L2@d4", "BH@3.if", "AL2@3.then" or "pass".
TILECODE_API tilecode_status tilecode_move_from_text(const char* text, int32_t* action);
TILECODE_API tilecode_status tilecode_move_text(int32_t action, char* text, size_t size);

/// Writes the legal actions in ascending order. *count is set even if `capacity` is too small.
TILECODE_API tilecode_status tilecode_legal_actions(const tilecode_position* position,
                                                    int32_t* actions, size_t capacity,
                                                    size_t* count);

/// Writes TILECODE_ACTIONS bytes: 1 for each legal action, and otherwise 0.
TILECODE_API tilecode_status tilecode_legal_mask(const tilecode_position* position, uint8_t* mask,
                                                 size_t size);

/// Writes TILECODE_OBSERVATION_SIZE bytes, as Python's Batch does: from the mover's side, or B's
/// once the game is over.
TILECODE_API tilecode_status tilecode_observation(const tilecode_position* position,
                                                  uint8_t* planes, size_t size);

/// Plays a move in place, with all that follows it.
TILECODE_API tilecode_status tilecode_play(tilecode_position* position, int32_t action);

/// The same, and calls `on_event` with `context` for each event in order. An illegal move has none.
/// During the calls the position is still as it was, and they must not play on it or free it.
TILECODE_API tilecode_status tilecode_play_with_events(tilecode_position* position, int32_t action,
                                                       tilecode_on_event on_event, void* context);

/// The machine's judgement, with no search.
TILECODE_API tilecode_status tilecode_evaluate(const tilecode_position* position,
                                               tilecode_evaluation* evaluation);

/// A good move, found by looking two moves ahead. A position and a seed give the same move on every
/// platform, and other seeds vary the picks. A game that is over gives TILECODE_ILLEGAL_MOVE.
TILECODE_API tilecode_status tilecode_choose(const tilecode_position* position, uint64_t seed,
                                             int32_t* action);

/// The move of Python's Machine at a level from 0 to 3, which are all weaker than tilecode_choose.
TILECODE_API tilecode_status tilecode_choose_at_level(const tilecode_position* position,
                                                      int32_t level, uint64_t seed,
                                                      int32_t* action);

// Each of these two reads a file from `tilecode train`, of at most 16 MiB. It makes weights for the
// caller to free, or sets *weights to NULL. Threads may share them.

TILECODE_API tilecode_status tilecode_weights_from_file(const char* path,
                                                        tilecode_weights** weights);
/// The bytes are not needed after the call.
TILECODE_API tilecode_status tilecode_weights_from_memory(const void* bytes, size_t size,
                                                          tilecode_weights** weights);

/// NULL is allowed.
TILECODE_API void tilecode_weights_free(tilecode_weights* weights);

// As the three functions without `_with`, which use the shipped weights.

TILECODE_API tilecode_status tilecode_evaluate_with(const tilecode_weights* weights,
                                                    const tilecode_position* position,
                                                    tilecode_evaluation* evaluation);
TILECODE_API tilecode_status tilecode_choose_with(const tilecode_weights* weights,
                                                  const tilecode_position* position, uint64_t seed,
                                                  int32_t* action);
TILECODE_API tilecode_status tilecode_choose_at_level_with(const tilecode_weights* weights,
                                                           const tilecode_position* position,
                                                           int32_t level, uint64_t seed,
                                                           int32_t* action);

/// Counts the move sequences of exactly this length.
TILECODE_API tilecode_status tilecode_perft(const tilecode_position* position, int32_t depth,
                                            uint64_t* sequences);

/// Plays uniformly random games to the end, on at most `threads`, from 1 to 256. `points` takes two
/// numbers for each game, and `winners` one. Game k depends only on the position, the seed and k.
TILECODE_API tilecode_status tilecode_playouts(const tilecode_position* position, size_t games,
                                               uint64_t seed, int32_t threads, int32_t* points,
                                               int8_t* winners);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
