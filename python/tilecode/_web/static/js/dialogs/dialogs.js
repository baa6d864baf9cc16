/** What the dialogs share: one is open at a time, and it shows its own refusals. */

import { explain } from "../connection.js";
import { finder, html, onPress, set } from "../dom.js";
import { SLOW_MS } from "../game/session.js";

export class Dialogs {
  #root;
  #announcer;
  #banner;
  #notify;
  /** @type {Map<string, () => void>} */
  #preparations = new Map();

  /** @param {HTMLElement} root @param {(text: string) => void} notify Tells the page itself. */
  constructor(root, notify) {
    this.#root = root;
    this.#announcer = finder(root).byId("announcer");
    this.#banner = finder(root).byId("banner");
    this.#notify = notify;
    for (const key of root.querySelectorAll("[data-close]")) onPress(key, () => this.close());
    for (const dialog of root.querySelectorAll("dialog")) {
      dialog.addEventListener("close", () => this.#placeNews());
      // A press on the backdrop has the dialog itself as its target.
      dialog.addEventListener("mousedown", (event) => {
        if (event.target !== dialog) return;
        event.preventDefault(); // It would take the focus from the key that opened the dialog.
        this.close();
      });
    }
    // The focus returns to the key that had it, and Safari gives none to a key that is clicked.
    root.addEventListener(
      "click",
      ({ target, isTrusted }) => {
        if (isTrusted && target instanceof Element) target.closest("button")?.focus();
      },
      { capture: true },
    );
  }

  /** The dialog that is open. @returns {HTMLDialogElement | null} */
  get open() {
    return this.#root.querySelector("dialog[open]");
  }

  /** An open dialog covers the banner, and screen readers hear nothing from outside it. */
  #placeNews() {
    const parent = this.open ?? this.#root;
    if (this.#announcer.parentElement !== parent) parent.prepend(this.#announcer);
    if (this.#banner.parentElement !== parent) parent.querySelector("header")?.after(this.#banner);
  }

  /** Says what to do each time that a dialog is shown. @param {string} name */
  onShow(name, /** @type {() => void} */ prepare) {
    this.#preparations.set(name, prepare);
  }

  close() {
    this.open?.close();
    this.#placeNews();
  }

  /** Opens one dialog in place of any other. @param {string} name Such as "new". */
  show(name) {
    const dialog = /** @type {HTMLDialogElement} */ (finder(this.#root).byId(`${name}-dialog`));
    this.open?.close();
    for (const error of dialog.querySelectorAll(".error")) error.textContent = "";
    dialog.showModal();
    this.#placeNews();
    this.#preparations.get(name)?.();
    dialog.lastElementChild?.scrollTo(0, 0); // Its autofocus may have scrolled the top away.
  }

  /** Shows what went wrong in the open dialog. @param {string} text */
  complain(text) {
    const error = this.open?.querySelector(".error[role=alert]");
    if (!error) return;
    error.textContent = text;
    if (text) error.scrollIntoView({ block: "nearest" });
  }

  /** Runs one of the open dialog's requests at a time, and shows a refusal there. */
  async attempt(/** @type {() => Promise<unknown>} */ work, failure = "") {
    const dialog = this.open;
    if (!dialog || dialog.getAttribute("aria-busy") === "true") return;
    this.complain("");
    set(dialog, { "aria-busy": true });
    const waiting = html("p", { class: "waiting", role: "status" }, "Waiting…");
    const timer = setTimeout(() => {
      dialog.querySelector(".error[role=alert]")?.before(waiting);
      waiting.scrollIntoView({ block: "nearest" });
    }, SLOW_MS);
    try {
      await work();
    } catch (refusal) {
      const text = `${failure} ${explain(refusal)}`.trim();
      if (this.open) this.complain(text);
      else this.#notify(text);
    } finally {
      clearTimeout(timer);
      waiting.remove();
      set(dialog, { "aria-busy": false });
    }
  }
}
