/** What this browser remembers. Without storage, it is remembered until the page closes. */

const DEFAULTS = {
  theme: "",
  speed: "1",
  shortcuts: "on",
  name: "",
  hostKey: "",
  lastGame: "",
  newGame: "",
};

/** @typedef {keyof typeof DEFAULTS} Name */

const unstored = { ...DEFAULTS };

/** @param {Name} name */
export function recall(name) {
  try {
    return localStorage.getItem(`tilecode.${name}`) ?? unstored[name];
  } catch {
    return unstored[name];
  }
}

/** @param {Name} name @param {string} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`tilecode.${name}`, value);
  } catch {
    unstored[name] = value;
  }
}
