/**
 * Serves one whole build from the browser's cache, so that the game works offline.
 *
 * The browser looks for a changed copy of this file at each visit. That copy takes over only once
 * it holds every file of its own build.
 */

/** @type {{folder: string, files: Record<string, string>}} Each file has its hash. */
const BUILD = JSON.parse("release/site puts the build here");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
// Other sites may share the host, and with it the caches.
const PREFIX = `tilecode ${HOME} `;
const CACHE = PREFIX + BUILD.folder;

async function store() {
  // The page has no hash, because some hosts add to it. Its copy forgets any redirect on the way.
  const page = await (await fetch("index.html", { cache: "reload" })).text();
  if (!page.includes(BUILD.folder)) throw new Error("index.html is of another build");
  const cache = await caches.open(CACHE);
  const files = Object.entries(BUILD.files);
  await cache.addAll(files.map(([name, integrity]) => new Request(name, { integrity })));
  await cache.put(HOME, new Response(page, { headers: { "Content-Type": "text/html" } }));
  await worker.skipWaiting();
}

/** Anything else on this host may clear the caches, and the browser would not install again. */
async function restore() {
  const kept = await (await caches.open(CACHE)).keys();
  if (kept.length <= Object.keys(BUILD.files).length) await store();
}

/** An open page needs its own build for each search. @param {string} folder The asking page's. */
async function deleteUnusedBuilds(folder) {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const isAlone = pages.filter(({ url }) => url.startsWith(HOME)).length === 1;
  const { installing, waiting } = worker.registration;
  if (!isAlone || installing || waiting) return;
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && ![CACHE, PREFIX + folder].includes(name))
      await caches.delete(name);
  }
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
// Each page sends its build's folder once it has loaded, and when it is looked at again.
worker.addEventListener("message", (event) => {
  event.waitUntil(Promise.allSettled([restore(), deleteUnusedBuilds(event.data)]));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const isPage = [HOME, `${HOME}index.html`].includes(request.url.replace(/[?#].*/, ""));
  const cached = isPage ? caches.match(HOME, { cacheName: CACHE }) : caches.match(request.url);
  event.respondWith(cached.catch(() => null).then((response) => response ?? fetch(request)));
});
