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

/** Finds the elements of one page by their ids. @param {HTMLElement} root */
export function finder(root) {
  /** @param {string} id */
  function byId(id) {
    const element = root.querySelector(`#${id}`);
    if (!element) throw new Error(`The page has no #${id}.`);
    return /** @type {HTMLElement} */ (element);
  }
  /** An input, select or textarea. @param {string} id */
  const field = (id) => /** @type {HTMLInputElement} */ (byId(id));
  return { byId, field };
}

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

/**
 * As `onPress`, for a key that must not act twice by a slip: a double click is one press.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {() => unknown} action
 */
export function onSinglePress(element, action) {
  set(element, { "data-once": true });
  element.addEventListener("click", (event) => {
    if (event.detail > 1) event.stopImmediatePropagation();
  });
  element.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  return onPress(element, action);
}

/**
 * A double click's first press may bring another key under the pointer, or a dialog's backdrop.
 * The second press is not meant for that, if the first led to another game or dialog. Within a game,
 * a quick player does press one key after another in the same place.
 * @param {HTMLElement} root
 */
export function ignoreStrayClicks(root) {
  /** @type {{key: Element, box: DOMRect} | null} */
  let first = null;
  /** @param {MouseEvent} event */
  function judge(event) {
    const { target, detail, type, clientX: x, clientY: y } = event;
    const key = target instanceof Element ? target.closest("button") : null;
    if (detail === 1 && type === "mousedown")
      first = key && { key, box: key.getBoundingClientRect() };
    if (detail < 2 || !first || first.key === key) return;
    if (!first.key.closest("[data-once], dialog") && !root.querySelector("dialog[open]")) return;
    const { left, right, top, bottom } = first.box;
    if (x < left || x > right || y < top || y > bottom) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  }
  root.addEventListener("mousedown", judge, { capture: true });
  root.addEventListener("click", judge, { capture: true });
}

/** @param {HTMLElement} form @param {() => unknown} action */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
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
