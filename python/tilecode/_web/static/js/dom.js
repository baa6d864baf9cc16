/** Builds elements. Text only ever enters the page as text nodes. */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Sets attributes. Null and false remove one, except that ARIA states spell out their booleans.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const isAria = name.startsWith("aria-");
    const text = value === true && !isAria ? "" : String(value);
    if (value === null || value === undefined || (value === false && !isAria)) {
      element.removeAttribute(name);
    } else if (element.getAttribute(name) !== text) {
      element.setAttribute(name, text);
    }
  }
  return element;
}

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...present(children));
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...present(children));
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** An input, select or textarea. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

export function closeDialogs() {
  for (const open of document.querySelectorAll("dialog")) open.close();
}

/** Opens one dialog in place of any other. @param {string} id */
export function showDialog(id) {
  closeDialogs();
  for (const error of byId(id).querySelectorAll(".error")) error.textContent = "";
  dialog(id).showModal();
  dialog(id).lastElementChild?.scrollTo(0, 0); // Its autofocus may have scrolled the top away.
}

/** On a phone, some keys are so far down that the BOARD is off the screen when they are pressed. */
export const revealBoard = () => byId("display").scrollIntoView({ block: "nearest" });

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Rebuilds an element's children only when `key` has changed, so animations and focus survive.
 * @param {Element} element
 * @param {unknown} key
 * @param {() => Child[]} build
 */
export function fill(element, key, build) {
  const text = JSON.stringify(key ?? null);
  if (drawn.get(element) === text) return;
  drawn.set(element, text);
  element.replaceChildren(...present(build()));
}

/** @param {Element} element @param {string} text */
export const write = (element, text) => fill(element, text, () => [text]);

/**
 * Keys are switched off with aria-disabled, which leaves the keyboard's focus where it is.
 * @template {Element} E
 * @param {E} element
 * @param {() => unknown} action
 */
export function onPress(element, action) {
  element.addEventListener("click", () => {
    if (element.getAttribute("aria-disabled") !== "true") action();
  });
  return element;
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Makes the buttons in a container one tab stop, with arrow keys that follow their layout.
 * @param {HTMLElement} container
 */
export function useArrowKeys(container) {
  const buttons = () => [...container.querySelectorAll("button")];
  container.addEventListener("focusin", ({ target }) => {
    for (const button of buttons()) button.tabIndex = button === target ? 0 : -1;
  });
  container.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow || !(event.target instanceof HTMLElement)) return;
    event.preventDefault();
    const from = event.target.getBoundingClientRect();
    const ahead = buttons().flatMap((button) => {
      const to = button.getBoundingClientRect();
      const [x, y] = [to.x - from.x, to.y - from.y];
      const distance = x * arrow[0] + y * arrow[1];
      const inLine = Math.abs(x * arrow[1] + y * arrow[0]) < from.width / 2;
      return inLine && distance > from.width / 2 ? [{ button, distance }] : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  });
}

/** Says something to screen readers only. @param {string} text */
export function announce(text) {
  const region = byId("announcer");
  region.append(html("p", {}, text));
  if (region.children.length > 20) region.firstElementChild?.remove();
}
