/** The static site's entry, in place of main.js: the same page, with its engine in this browser. */

import { html } from "./dom.js";
import { failure, startEngine } from "./engine.js";
import { mount } from "./page.js";
import { download } from "./runtime.js";
import { isKeptForGood } from "./storage.js";

const DOWNLOAD_SHARE = 0.9; // Of the progress bar. The rest stands for starting Python.
const LOADING = "Loading the engine…";
const STALLED = "Loading has stalled. If it does not go on, check the connection and reload.";
const STALL_MS = 15_000;

const build = JSON.parse(document.getElementById("build")?.textContent ?? "");
const description = { ...build.description, bases: [location.origin + location.pathname] };

/** What the banner may have to say, the most urgent first. */
const news = { engine: LOADING, storage: "", update: "" };
/** @type {number | undefined} */
let progress = 0;
/** @type {(text: string, progress?: number) => void} */
let showBanner = () => {};
let stall = 0;
let hasAskedToKeep = false;

/** @param {Partial<typeof news>} change */
function tell(change) {
  Object.assign(news, change);
  showBanner(Object.values(news).find(Boolean) ?? "", progress);
}

/** @param {number} share Of the download. */
function showProgress(share) {
  if (progress === undefined) return; // One file has failed, and the others still arrive.
  progress = DOWNLOAD_SHARE * share;
  tell({ engine: LOADING });
  clearTimeout(stall);
  stall = setTimeout(() => tell({ engine: STALLED }), STALL_MS);
}

/** Only once there is a game to keep, because Firefox puts the question to the player. */
async function askToKeepGames() {
  if (hasAskedToKeep) return;
  hasAskedToKeep = true;
  (await page).warnOfStorage(!(await isKeptForGood("persist")));
}

/**
 * Keeps this build for use offline. A browser may refuse, and the game then needs the network.
 * @param {Promise<unknown>} downloaded Until it settles, the worker would fetch the files again.
 */
async function keepOffline(downloaded) {
  const { serviceWorker } = navigator;
  // The browser looks for a new build by itself, and may have it before the engine has loaded.
  if (serviceWorker.controller) {
    serviceWorker.oncontrollerchange = () =>
      tell({ update: "A new version of tilecode is ready. Reload the page to use it." });
  }
  await downloaded.catch(() => {}); // Even after a failure, because a new build may be the cure.
  await serviceWorker.register("service-worker.js");
  const registration = await serviceWorker.ready;
  const mendCache = () => registration.active?.postMessage(build.folder);
  mendCache();
  document.addEventListener("visibilitychange", mendCache);
}

showProgress(0);
const runtime = download(build, showProgress);
const { connection, started } = startEngine(
  runtime,
  description,
  (storage) => tell({ storage }),
  askToKeepGames,
);
// There are no service workers on plain http, or where storage is blocked.
keepOffline(runtime).catch(() => {});
started
  .then(() => "", failure)
  .then((engine) => {
    clearTimeout(stall);
    progress = undefined;
    tell({ engine });
  });

const page = mount(document.body, connection);
({ showBanner } = await page);
tell({});
(await page).warnOfStorage(!(await isKeptForGood("persisted")));
const notices = html("a", { href: "LICENSES.txt", target: "_blank" }, "Licences of its parts");
document.getElementById("version")?.append(". ", notices);
