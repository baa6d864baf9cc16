/** What the dialogs share. */

import { explain } from "./api.js";
import { byId } from "./dom.js";

/**
 * Runs one of a dialog's requests at a time, and shows a refusal in that dialog.
 * @param {string} dialogId
 * @param {() => Promise<unknown>} work
 */
export async function attempt(dialogId, work) {
  const box = byId(dialogId);
  if (box.ariaBusy === "true") return;
  const error = byId(`${dialogId}-error`);
  error.textContent = "";
  box.ariaBusy = "true";
  try {
    await work();
  } catch (refusal) {
    error.textContent = explain(refusal);
    error.scrollIntoView({ block: "nearest" });
  } finally {
    box.ariaBusy = "false";
  }
}

/** @param {string} formId @param {() => unknown} action */
export function onSubmit(formId, action) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
