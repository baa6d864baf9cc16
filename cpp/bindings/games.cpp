// The games of a Batch.
#include "games.hpp"

#include "bulk/observation.hpp"

namespace tilecode::bindings {
namespace {

/// For work on one slot, which takes less time than handing over the GIL.
template <class Work> auto with_one(py::handle capsule, Work work) {
  Shared<Games>& shared = Shared<Games>::in(capsule);
  const std::scoped_lock lock(shared.mutex);
  return work(shared.value);
}

/// Binds a method that only fills an array.
template <class Stored, class Element>
void bind_filler(py::module_& module, const char* name,
                 void (Games::*fill)(std::span<Element>) const) {
  module.def(name, [fill](py::handle capsule, py::handle array) {
    const auto out = elements<Element, Stored>(array);
    with_games(capsule, [&](const Games& games) { (games.*fill)(out); });
  });
}

void bind_slots(py::module_& module) {
  module.def("games_new", [](int slots, State rules_of, int threads, bool auto_reset, int isa) {
    return Shared<Games>::wrap(Games(slots, rules_of->rules, {threads, auto_reset, to_isa(isa)}));
  });
  module.def("games_get", [](py::handle capsule, py::handle type, std::size_t slot) {
    return make_state(type, with_one(capsule, [&](Games& games) { return games.position(slot); }));
  });
  module.def("games_set", [](py::handle capsule, std::size_t slot, State state) {
    with_one(capsule, [&](Games& games) { games.set_position(slot, *state); });
  });
  module.def("games_reset", [](py::handle capsule, py::handle array) {
    const auto chosen = elements<const std::uint8_t, bool>(array);
    with_games(capsule, [&](Games& games) { games.reset(chosen); });
  });
  module.def("games_before_reset", [](py::handle capsule) {
    return made_from_games(capsule, [](const Games& games) { return games.before_reset(); });
  });
  module.def("games_take", [](py::handle capsule, py::handle array) {
    const auto slots = elements<const std::int64_t>(array);
    return made_from_games(capsule, [&](const Games& games) { return games.take(slots); });
  });
  module.def("games_put", [](py::handle capsule, py::handle array, py::handle source) {
    const auto slots = elements<const std::int64_t>(array);
    Shared<Games>& to = Shared<Games>::in(capsule);
    Shared<Games>& from = Shared<Games>::in(source);
    if (&to == &from) {
      throw Error("games cannot be put into themselves");
    }
    without_gil([&](const Poll& /*poll*/) {
      const std::scoped_lock lock(to.mutex, from.mutex);
      to.value.put(slots, from.value);
    });
  });
}

void bind_arrays(py::module_& module) {
  module.def("games_step", [](py::handle capsule, py::handle actions_array,
                              py::handle rewards_array, py::handle done_array) {
    const auto actions = elements<const std::int64_t>(actions_array);
    const auto rewards = elements<float>(rewards_array);
    const auto done = elements<std::uint8_t, bool>(done_array);
    with_games(capsule, [&](Games& games) { games.step(actions, rewards, done); });
  });
  module.def("games_observations", [](py::handle capsule, py::handle array, int player) {
    in_range(player, kNone, B, "player");
    const auto viewer = player == kNone ? std::nullopt : std::optional(static_cast<Player>(player));
    const auto out = elements<std::uint8_t>(array);
    with_games(capsule, [&](const Games& games) { games.observations(out, viewer); });
  });
  module.def("games_random_actions", [](py::handle capsule, py::handle array, std::uint64_t seed,
                                        std::uint64_t draw) {
    const auto out = elements<std::int32_t>(array);
    with_games(capsule, [&](const Games& games) { games.random_actions(seed, draw, out); });
  });
  module.def("games_seeded_actions", [](py::handle capsule, py::handle array, py::handle given) {
    const auto out = elements<std::int32_t>(array);
    const auto seeds = elements<const std::uint64_t>(given);
    with_games(capsule, [&](const Games& games) { games.seeded_actions(seeds, out); });
  });
  bind_filler<bool>(module, "games_masks", &Games::masks);
  bind_filler<std::int8_t>(module, "games_movers", &Games::movers);
  bind_filler<std::int32_t>(module, "games_points", &Games::points);
}

}  // namespace

void bind_games(py::module_& module) {
  module.attr("MAX_SLOTS") = kMaxSlots;
  py::dict groups;
  for (const PlaneGroup& group : kPlaneGroups) {
    groups[py::str(group.name)] = group.planes;
  }
  module.attr("PLANE_GROUPS") = groups;
  bind_slots(module);
  bind_arrays(module);
}

}  // namespace tilecode::bindings
