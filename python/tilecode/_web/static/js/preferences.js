/** What this browser remembers. Without storage, it is remembered until the page closes. */

const DEFAULTS = {
  theme: "",
  speed: "1",
  shortcuts: "on",
  name: "",
  hostKey: "",
  lastGame: "",
  newGame: "",
  seats: "",
  boards: "",
  solved: "",
  puzzleTheme: "",
  place: "",
};

/** @typedef {keyof typeof DEFAULTS} Name */

/** @type {Partial<typeof DEFAULTS>} */
const unstored = {};

/** Each tab has its own place in a game, and shares all the rest. @param {Name} name */
const storageOf = (name) => (name === "place" ? sessionStorage : localStorage);

/** @param {Name} name */
export function recall(name) {
  try {
    return unstored[name] ?? storageOf(name).getItem(`tilecode.${name}`) ?? DEFAULTS[name];
  } catch {
    return DEFAULTS[name];
  }
}

/** @param {Name} name @param {string} value */
export function remember(name, value) {
  try {
    storageOf(name).setItem(`tilecode.${name}`, value);
    delete unstored[name];
  } catch {
    unstored[name] = value;
  }
}
