/** The shapes of what a connection answers. This module has no code. */

/** @typedef {"A" | "B"} Seat */
/** @typedef {{size: number, stock: number, event: number, patch: number, komi: number}} Settings */
/** @typedef {{owner: Seat, squares: string[], attached: string[]}} Agent */
/** @typedef {{owner: Seat, squares: string[], standing: boolean}} Copy */
/** @typedef {"machine" | "screen" | "friend" | "code" | "machines" | "guide" | "analysis" | "puzzle"} Kind */

/**
 * @typedef {object} Snapshot A tile is its text, such as "AL2".
 * @property {Record<string, string>} board
 * @property {(string | null)[][]} code
 * @property {Record<Seat, Record<string, number>>} stocks
 * @property {Record<Seat, number>} points
 * @property {Record<Seat, number>} subs
 * @property {Record<Seat, number>} picksLeft
 * @property {number} turn
 * @property {number} turnsLeft
 * @property {[string, string][]} flush
 * @property {Agent[]} agents
 * @property {Copy[]} copies
 */

/**
 * @typedef {object} Frame
 * @property {number} address
 * @property {string} op
 * @property {string} text
 * @property {number} ply
 * @property {string[]} squares
 * @property {string[]} triggers
 * @property {number | null} line
 * @property {string | null} move
 * @property {string | null} slot
 * @property {Seat | null} player
 * @property {Snapshot} state
 */

/** @typedef {Omit<Frame, "state"> & {state: Snapshot | null}} SentFrame Null: it is unchanged. */

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} story
 * @property {string} task
 * @property {string | null} move
 * @property {number} number
 * @property {number} of
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string | null} playedBy The machine that has taken over a named player's side.
 * @property {boolean} isPerson
 * @property {boolean} isPresent
 */

/**
 * @typedef {object} View A game as one link sees it now.
 * @property {number} version
 * @property {Kind} mode
 * @property {Settings} rules
 * @property {Record<Seat, Player>} players
 * @property {Seat[]} seats
 * @property {boolean} isWatcher
 * @property {{watch: string, friend?: string}} links `watch` also tells one game from another.
 * @property {string | null} rematch
 * @property {string} position Its text.
 * @property {number} ply
 * @property {Seat | null} mover
 * @property {boolean} isWriting
 * @property {Snapshot} state
 * @property {{winner: Seat | null, why: string} | null} result
 * @property {boolean} isConceded
 * @property {Record<"place" | "patch" | "pass" | "fill" | "undo" | "hint" | "analyse", boolean>} may
 * @property {Lesson | null} lesson
 * @property {number} reviewed From 0 to 1, while a review runs.
 * @property {Branch[]} [tree] An analysis board's main line.
 * @property {string[]} [path] The moves of that tree that lead to `position`.
 * @property {Puzzle & {isSolved: boolean}} [puzzle]
 */

/**
 * @typedef {object} Branch A move of a tree.
 * @property {string} move
 * @property {Seat} player
 * @property {number} turn
 * @property {string} grade
 * @property {string} comment
 * @property {Branch[][]} sides The lines in its place.
 */

/**
 * @typedef {object} Lines The machine's best, with the mover's chance and lead.
 * @property {string} position
 * @property {{moves: string[], chance: number, points: number}[]} lines
 * @property {number} depth
 * @property {boolean} isFinal
 */

/** @typedef {{id: string, token: string, themes: string[], difficulty: number}} Puzzle */

/** @typedef {{view: View, start: Snapshot | null, kept: number, frames: SentFrame[]}} Update */

/**
 * @typedef {object} Preview What a draft would do. A refused one has only `refused`.
 * @property {string | null} refused
 * @property {Snapshot} [state]
 * @property {string[]} [misfits]
 * @property {{op: string, text: string}[]} [facts]
 * @property {{op: string, line: number | null, squares: string[], tile: string | null}[]} [effects]
 */

/**
 * @typedef {object} Mistake
 * @property {number} ply
 * @property {number} turn
 * @property {Seat} player
 * @property {string} move
 * @property {string} grade
 * @property {number} chanceLost
 * @property {number} pointsLost
 * @property {boolean} isMissedGain Nothing bad follows the move, but a better one gains.
 * @property {string} better
 * @property {string} reason
 * @property {string} puzzle The token of a puzzle that asks for a better move.
 * @property {SentFrame[]} frames The line that shows the reason, from before the move.
 */

/**
 * @typedef {object} Grades
 * @property {number} firstPly
 * @property {number[]} chances
 * @property {Record<Seat, Record<"game" | "picks" | "turns", number | null>>} accuracy
 * @property {Mistake[]} mistakes
 * @property {string} note
 */

/**
 * @typedef {object} Server
 * @property {string} version
 * @property {boolean} isHost
 * @property {"anyone" | "network" | "computer" | "none"} reach Who can follow a seat's link.
 * @property {string[]} bases
 * @property {string | null} bot
 * @property {Record<string, boolean[]>} faces
 * @property {Record<keyof Settings, [number, number]>} settings
 * @property {Record<string, Settings>} presets
 * @property {boolean} hasHouseRules Whether the host has chosen the first preset.
 * @property {string | null} weights The name of the host's own weights.
 * @property {{rules: Settings, state: Snapshot, position: string}} idle
 * @property {number} nameLength
 * @property {number} importBytes
 * @property {number} puzzleBytes
 */

/**
 * @typedef {object} Listed
 * @property {string} link The seat of whoever started the game.
 * @property {string} watch
 * @property {boolean} isHosts Whether `link` is known to be the host's own.
 * @property {Partial<Record<Seat, string>>} seats The link of each side that a person plays.
 * @property {Kind} mode
 * @property {Record<Seat, string>} names
 * @property {number} turn
 * @property {number} turns
 * @property {Record<Seat, number>} points
 * @property {string} result
 * @property {number} updated
 */

export {};
