// The whole library.
#pragma once

#include <tilecode/agents.hpp>
#include <tilecode/batch.hpp>
#include <tilecode/bitboard.hpp>
#include <tilecode/board.hpp>
#include <tilecode/check.hpp>
#include <tilecode/code.hpp>
#include <tilecode/error.hpp>
#include <tilecode/evaluate.hpp>
#include <tilecode/games.hpp>
#include <tilecode/isa.hpp>
#include <tilecode/legal.hpp>
#include <tilecode/move.hpp>
#include <tilecode/notation.hpp>
#include <tilecode/observation.hpp>
#include <tilecode/play.hpp>
#include <tilecode/position.hpp>
#include <tilecode/random.hpp>
#include <tilecode/rings.hpp>
#include <tilecode/rules.hpp>
#include <tilecode/subs.hpp>
#include <tilecode/symmetry.hpp>
#include <tilecode/tile.hpp>
