#include "eval/weights_file.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>

#include <tilecode/error.hpp>

#include "eval/layers.hpp"
#include "eval/sha256.hpp"

namespace tilecode::detail {
namespace {

constexpr std::string_view kOpening = R"({"format": "tilecode weights")";
constexpr std::string_view kFormat = kOpening.substr(kOpening.find(' ') + 1);
constexpr std::size_t kLongestHeader = 4096;
/// A message shows no more of a file than this.
constexpr std::size_t kLongestQuote = 80;

// Version 1 has no names. It holds the start of Weights as it lies in memory, and the rest is
// zeros.
constexpr std::size_t kVersion1Bytes = offsetof(Weights, line_scores);
static_assert(kVersion1Bytes == 122'928);
constexpr std::string_view kVersion1Architecture = R"("93f793576d72df1b")";
/// The weights that were shipped in version 1 had calibrations outside their file.
constexpr std::string_view kVersion1Shipped =
    "9b0b209d7d69061245ba31f1214f20b9ad2701f0f5be49a78a0077ad81ab1994";
constexpr std::array<Calibration, kCalibrations> kVersion1Calibrations{{
    {8, 8, 6, 2, {1393, 1393, 1393}, {-5693, -5693}},
    {6, 6, 5, 2, {1966, 1966, 1966}, {-696, -696}},
    {8, 8, 4, 3, {2171, 2171, 2171}, {-2703, -2703}},
}};

std::string quote(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  std::ranges::replace_if(shown, [](char each) { return each < ' ' || each > '~'; }, '?');
  return shown;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

/// The fields of a JSON object, each value as its text. It is empty unless the object is whole.
class Header {
 public:
  explicit Header(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('{') || !add_fields(line.substr(1))) {
      fields_.clear();
    }
  }

  /// Empty for a field that is missing.
  std::string_view operator[](std::string_view name) const {
    const auto found = fields_.find('"' + std::string(name) + '"');
    return found == fields_.end() ? std::string_view() : found->second;
  }

 private:
  bool add_fields(std::string_view rest) {
    for (;;) {
      const std::size_t end = end_of_field(rest);
      const std::size_t colon = rest.substr(0, end).find(':');
      if (end == std::string_view::npos || colon == std::string_view::npos) {
        return false;
      }
      fields_[trimmed(rest.substr(0, colon))] = trimmed(rest.substr(colon + 1, end - colon - 1));
      if (rest[end] != ',') {
        return rest.substr(end) == "}";
      }
      rest.remove_prefix(end + 1);
    }
  }

  /// The first comma or closing bracket that is not inside a string, an array or an object.
  static std::size_t end_of_field(std::string_view text) {
    bool is_in_string = false;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char each = text[at];
      if (is_in_string || each == '"') {
        is_in_string = is_in_string != (each == '"');
        at += each == '\\' ? 1 : 0;
        continue;
      }
      depth += int{each == '{' || each == '['} - int{each == '}' || each == ']'};
      if (depth < 0 || (depth == 0 && each == ',')) {
        return at;
      }
    }
    return std::string_view::npos;
  }

  std::map<std::string_view, std::string_view> fields_;
};

/// How many bytes follow the header.
std::size_t body_length(const Header& header) {
  if (header["version"] == "1") {
    if (header["architecture"] != kVersion1Architecture) {
      throw Error("is for another network: its architecture is " + quote(header["architecture"]));
    }
    return kVersion1Bytes;
  }
  if (header["version"].empty()) {
    throw Error("is damaged: its header gives no version");
  }
  if (header["version"] != "2") {
    throw Error("is a weights file of version " + quote(header["version"]) +
                ", and this tilecode reads up to version 2");
  }
  const std::string digits(header["bytes"]);
  const char* end = digits.data() + digits.size();
  std::size_t length = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, length);
  if (error != std::errc() || stop != end || length > kLongestWeightsFile - kLongestHeader) {
    throw Error("is damaged: its header must give a length below 16 MiB");
  }
  return length;
}

/// Each layer may come once, in any order. Those that do not come stay zeros.
void read_layers(std::string_view body, Weights& weights) {
  std::vector<NamedLayer> unread = named_layers();
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find('\n'));
    const auto layer = std::ranges::find(unread, line, &NamedLayer::heading);
    if (layer == unread.end()) {
      throw Error("is for another network: this tilecode has no place for its layer '" +
                  quote(line) + "'");
    }
    if (body.size() < line.size() + 1 + layer->bytes()) {
      throw Error("is cut short, in its layer " + layer->name);
    }
    body.remove_prefix(line.size() + 1);
    std::memcpy(reinterpret_cast<char*>(&weights) + layer->offset, body.data(), layer->bytes());
    body.remove_prefix(layer->bytes());
    unread.erase(layer);
  }
}

}  // namespace

std::string write_weights(const Weights& weights) {
  std::string body;
  for (const NamedLayer& layer : named_layers()) {
    const std::string_view numbers(reinterpret_cast<const char*>(&weights) + layer.offset,
                                   layer.bytes());
    if (numbers.find_first_not_of('\0') != std::string_view::npos) {
      body.append(layer.heading()).append("\n").append(numbers);
    }
  }
  return std::string(kOpening) + R"(, "version": 2, "bytes": )" + std::to_string(body.size()) +
         R"(, "sha256": ")" + sha256(body) + "\"}\n" + body;
}

std::unique_ptr<Weights> read_weights(std::string_view file) {
  const std::string_view line = file.substr(0, file.find('\n'));
  const Header header(line.substr(0, kLongestHeader));
  if (header["format"] != kFormat) {
    if (line.empty() || !kOpening.starts_with(line.substr(0, kOpening.size()))) {
      throw Error("is not a weights file");
    }
    throw Error(line == file ? "is cut short, in its header" : "is damaged, in its header");
  }
  const std::string_view body = file.substr(std::min(line.size() + 1, file.size()));
  const std::size_t length = body_length(header);
  if (body.size() < length) {
    throw Error("is cut short: it has " + std::to_string(body.size()) + " of " +
                std::to_string(length) + " bytes");
  }
  const std::string checksum = sha256(body.substr(0, length));
  if (body.size() > length || header["sha256"] != '"' + checksum + '"') {
    throw Error("is damaged: its checksum does not match");
  }
  auto weights = std::make_unique<Weights>();
  if (header["version"] == "1") {
    std::memcpy(weights.get(), body.data(), kVersion1Bytes);
    if (checksum == kVersion1Shipped) {
      weights->calibrations = kVersion1Calibrations;
    }
  } else {
    read_layers(body, *weights);
  }
  return weights;
}

}  // namespace tilecode::detail
