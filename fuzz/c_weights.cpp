// Fuzzes the C interface's weights. Each input is tried as a whole file, and as the layers under a
// true checksum. Weights that it accepts must choose a legal move.
#include <cstdint>
#include <string>

#include "checks.hpp"
#include "eval/sha256.hpp"

namespace fuzz {
namespace {

void check(const std::string& file) {
  tilecode_weights* weights = nullptr;
  if (tilecode_weights_from_memory(file.data(), file.size(), &weights) != TILECODE_OK) {
    const std::string_view message = tilecode_last_error();
    REQUIRE(weights == nullptr && message.starts_with("the buffer is "));
    REQUIRE(std::ranges::all_of(message, [](char each) { return each >= ' ' && each <= '~'; }));
    return;
  }
  const Handle position = handle_of(Position());
  std::int32_t action = -1;
  REQUIRE(tilecode_choose_at_level_with(weights, position.get(), 1, 0, &action) == TILECODE_OK);
  REQUIRE(tilecode_play(position.get(), action) == TILECODE_OK);
  tilecode_weights_free(weights);
}

}  // namespace
}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string body(reinterpret_cast<const char*>(data), size);
  fuzz::check(body);
  fuzz::check(R"({"format": "tilecode weights", "version": 2, "bytes": )" + std::to_string(size) +
              R"(, "sha256": ")" + tilecode::detail::sha256(body) + "\"}\n" + body);
  return 0;
}
