

#include <algorithm>
#include <string>

#include <tilecode/error.hpp>
#include <tilecode/rules.hpp>

#include "rules/range.hpp"

namespace tilecode {

Rules Rules::named(std::string_view name) {
  std::string known;
  for (const detail::Preset& preset : detail::kPresets) {
    if (preset.name == name) {
      return preset.rules;
    }
    known.append(known.empty() ? "" : ", ").append(preset.name);
  }
  std::string shown(name.substr(0, 40));
  std::ranges::replace_if(shown, [](char each) { return each < ' ' || each > '~'; }, '?');
  throw NotationError("no preset is named '" + shown + "'; try " + known);
}

}  // namespace tilecode

namespace tilecode::detail {

Rules rules_from(const std::array<int, kSettings.size()>& values) {
  Rules rules;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto& [name, field, least, most] = kSettings[index];
    rules.*field = static_cast<std::uint8_t>(in_range(values[index], least, most, name));
  }
  return rules;
}

Rules checked(Rules rules) {
  return rules_from({rules.size, rules.stock, rules.event, rules.patch, rules.komi});
}

}  // namespace tilecode::detail
