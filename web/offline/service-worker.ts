// Serves the site from a cache, one for each build. A page is pinned to the build that it loaded, so a new build can take
// over at once: pages opened from then on get it, and the old cache goes when its last page has.

export {};
declare const self: ServiceWorkerGlobalScope;
/** The SHA-256 of each file of the build, by its path. */
declare const FILES: Record<string, string>;
declare const VERSION: string;

const SCOPE = self.registration.scope;
/** Copies of the site under other paths share the origin's caches. */
const BUILDS = `stepdown ${SCOPE} build `;
const CURRENT = BUILDS + VERSION;
/** The name of each client's cache, by the client's id. It must outlive this worker, and be read by the next. */
const PINS = `stepdown ${SCOPE} pins`;
/** Among the pins, in place of a client's id: it names the cache of the latest build to have taken over. */
const LATEST = "latest";
const ASK_AGAIN_MS = 1_000;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
// A page writes once it has settled, by when the page that it replaced has gone.
self.addEventListener("message", (event) => event.waitUntil(dropUnused()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(SCOPE)) event.respondWith(respond(event));
});

/** Fails as a whole if any file is of another build, as while the site is being uploaded. The next visit tries again. */
async function install(): Promise<void> {
  const request = ([path, hash]: [string, string]) =>
    new Request(keyOf(new URL(path, SCOPE).href), { cache: "no-cache", integrity: `sha256-${hash}` });
  await (await caches.open(CURRENT)).addAll(Object.entries(FILES).map(request));
  await self.skipWaiting();
  // Chromium first stops the old worker. A request that wakes it just then leaves this one waiting, unless it asks again.
  setTimeout(() => void self.skipWaiting(), ASK_AGAIN_MS);
}

async function activate(): Promise<void> {
  // A page in the back/forward cache is no client, and so loses its pin. Once back, it is still of the build before this one.
  await pinClients(await cacheOf(LATEST));
  await pin(LATEST, CURRENT);
  await self.clients.claim();
  await pinClients(CURRENT);
  await dropUnused();
}

/** Pins each client that has no pin yet. */
async function pinClients(cacheName: string): Promise<void> {
  for (const { id } of await self.clients.matchAll({ type: "all" })) await pin(id, await cacheOf(id, cacheName));
}

async function respond({ request, clientId, resultingClientId }: FetchEvent): Promise<Response> {
  try {
    const cacheName = request.mode === "navigate" ? CURRENT : await cacheOf(clientId);
    if (resultingClientId) await pin(resultingClientId, cacheName);
    return (await caches.match(keyOf(request.url), { cacheName, ignoreVary: true })) ?? (await fetch(request));
  } catch {
    // Storage that is full or broken must not take the site down.
    return fetch(request);
  }
}

/** Many hosts redirect `index.html` to its folder, and a page cannot be opened from a redirected response. */
function keyOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/index\.html$/, "/");
}

async function pin(clientId: string, cacheName: string): Promise<void> {
  await (await caches.open(PINS)).put(SCOPE + clientId, new Response(cacheName));
}

async function cacheOf(clientId: string, unpinned = CURRENT): Promise<string> {
  return (await caches.match(SCOPE + clientId, { cacheName: PINS }))?.text() ?? unpinned;
}

async function dropUnused(): Promise<void> {
  const pins = await caches.open(PINS);
  const used = new Set([CURRENT]);
  for (const key of await pins.keys()) {
    const clientId = key.url.slice(SCOPE.length);
    if (clientId === LATEST || (await self.clients.get(clientId))) used.add(await cacheOf(clientId));
    else await pins.delete(key);
  }
  const unused = (await caches.keys()).filter((name) => name.startsWith(BUILDS) && !used.has(name));
  // One of them is the next build's.
  if (self.registration.installing ?? self.registration.waiting) return;
  await Promise.all(unused.map((name) => caches.delete(name)));
}
