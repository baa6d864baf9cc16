/** Keeps the host's key, and takes it out of the address so that it is not shared by accident. */

import { remember } from "./preferences.js";

/** Whether the address held a key. */
export function takeHostKey() {
  const key = /^#host=(\w+)$/.exec(location.hash)?.[1];
  if (!key) return false;
  remember("hostKey", key);
  history.replaceState(null, "", location.pathname);
  return true;
}
