// The checksum of weights files, as FIPS 180-4 defines it.
#pragma once

#include <string>
#include <string_view>

namespace tilecode::detail {

/// As 64 hexadecimal digits in lower case.
std::string sha256(std::string_view message);

}  // namespace tilecode::detail
