// Shares work among threads.
#pragma once

#include <cstddef>
#include <functional>

#include <tilecode/bulk.hpp>

#include "simd/crew.hpp"

namespace tilecode::detail {

/// Takes the items from `begin` up to, but not including, `end`.
using ChunkWork = std::function<void(std::size_t begin, std::size_t end)>;

/// Shares the items out, `chunk` at a time, among at most `threads`, of which the caller is one.
///
/// The threads live only for this call, so a process can fork between calls. If one will not start,
/// the others do its work. If anything throws, the chunks in hand are finished and no more are
/// begun.
void for_each_chunk(std::size_t items, std::size_t chunk, int threads, const ChunkWork& work,
                    const Poll& poll = {});

/// The same, for many short calls in a row.
void for_each_chunk(std::size_t items, std::size_t chunk, Crew& crew, const ChunkWork& work);

}  // namespace tilecode::detail
