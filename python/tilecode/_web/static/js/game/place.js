/** Keeps the player's place through a reload: the tile in hand, the draft, DEBUG and REVIEW. */

import { recall, remember } from "../preferences.js";

/** @import {State} from "./state.js" */

/** A place that was kept in another shape is not restored. */
const VERSION = 3;

/** @param {State} state */
function placeOf({ link, hand, handFor, panel, isStepping, live }) {
  return { version: VERSION, link, hand, handFor, panel, isStepping, live };
}

/** @param {State} state @param {ReturnType<typeof placeOf> | null} place */
function restore(state, place) {
  if (place?.version !== VERSION || place.link !== state.link) return;
  const { hand, handFor, isStepping, panel } = place;
  Object.assign(state, { hand, handFor, isStepping, panel });
  if (isStepping) state.live = state.cursor = Math.min(place.live, state.frames.length);
}

/** @param {State} state */
export function keepPlace(state) {
  const kept = recall("place");
  state.until(() => {
    if (state.view) restore(state, JSON.parse(kept || "null"));
    return Boolean(state.view);
  });
  // Later watchers change the hand too, so it is stored once they have all run.
  const store = () => state.view && remember("place", JSON.stringify(placeOf(state)));
  state.watch(() => queueMicrotask(store));
}
