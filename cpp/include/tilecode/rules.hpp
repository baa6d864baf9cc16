// The five settings (rules, section 1).
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilecode {

inline constexpr int kRulesVersion = 1;

/// The defaults are the `standard` preset.
struct Rules {
  std::uint8_t size = 8;
  std::uint8_t stock = 8;
  std::uint8_t event = 6;
  std::uint8_t patch = 2;
  std::uint8_t komi = 3;

  /// The ply at which the game is over.
  constexpr int last_ply() const { return 10 * stock; }

  /// A preset: `fair`, `standard`, `quick` or `even`. Throws NotationError for any other name.
  static Rules named(std::string_view name);

  constexpr bool operator==(const Rules&) const = default;
};

namespace detail {

struct Setting {
  std::string_view name;
  std::uint8_t Rules::* field;
  int least;
  int most;
};

inline constexpr std::array<Setting, 5> kSettings{{
    {"size", &Rules::size, 4, 8},
    {"stock", &Rules::stock, 3, 20},
    {"event", &Rules::event, 3, 16},
    {"patch", &Rules::patch, 0, 9},
    {"komi", &Rules::komi, 0, 99},
}};

struct Preset {
  std::string_view name;
  Rules rules;
};

inline constexpr std::array<Preset, 4> kPresets{{
    {"fair", {.size = 8, .stock = 10, .event = 4, .patch = 5, .komi = 1}},
    {"standard", {}},
    {"quick", {.size = 6, .stock = 6, .event = 5, .patch = 2, .komi = 1}},
    {"even", {.size = 8, .stock = 8, .event = 4, .patch = 3, .komi = 2}},
}};

/// Returns the rules, or throws Error for a setting that is out of its range.
Rules checked(Rules rules);

}  // namespace detail
}  // namespace tilecode
