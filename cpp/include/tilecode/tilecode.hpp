// The whole C++ library, and the only C++ header to include.
//
// Names in tilecode::detail, and the members of Position that have such types, are not supported.
#pragma once

#include <tilecode/bulk.hpp>
#include <tilecode/code.hpp>
#include <tilecode/error.hpp>
#include <tilecode/events.hpp>
#include <tilecode/move.hpp>
#include <tilecode/observation.hpp>
#include <tilecode/opponent.hpp>
#include <tilecode/play.hpp>
#include <tilecode/position.hpp>
#include <tilecode/rules.hpp>
#include <tilecode/square.hpp>
#include <tilecode/symmetry.hpp>
#include <tilecode/tile.hpp>
