local ffi = require("ffi")
ffi.cdef([[
  int32_t tilecode_position_new(const void* rules, void** position);
  int32_t tilecode_playouts(const void* position, size_t games, uint64_t seed, int32_t threads,
                            int32_t* points, int8_t* winners);
  void tilecode_position_free(void* position);
]])
local tilecode = ffi.load(arg[1])
local position = ffi.new("void*[1]")
local points, winners = ffi.new("int32_t[2]"), ffi.new("int8_t[1]")
assert(tilecode.tilecode_position_new(nil, position) == 0)
assert(tilecode.tilecode_playouts(position[0], 1, 7, 1, points, winners) == 0)
print(("A %d, B %d"):format(points[0], points[1]))
tilecode.tilecode_position_free(position[0])
