// A weights file: one line of JSON, and then the networks' layers. See docs/formats.md.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "eval/weights.hpp"

namespace tilecode::detail {

/// No file is longer.
inline constexpr std::size_t kLongestWeightsFile = std::size_t{1} << 24;

/// In the current version.
std::string write_weights(const Weights& weights);

/// Of any version. Throws Error, whose text goes on from the file's name: "is cut short, ...".
std::unique_ptr<Weights> read_weights(std::string_view file);

}  // namespace tilecode::detail
