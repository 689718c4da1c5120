// @ts-check
// The service worker. It keeps one whole release, and serves only that until the user accepts the next.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const RELEASE = 'RELEASE/';
/** @type {string[]} */
const FILES = [];
/** Several copies of the app may share one site. */
const PREFIX = `leastwise ${scope.registration.scope} `;

/** @returns {Promise<void>} */
async function install() {
  const cache = await caches.open(PREFIX + RELEASE);
  await cache.addAll(['./', 'leastwise.html', 'manifest.json'].map((name) => new Request(name, { cache: 'reload' })).concat(FILES.map((name) => new Request(name))));
  // A host that is halfway through an upload may give the page of one release with the worker of another.
  if ((await (await cache.match('./'))?.text())?.includes(RELEASE)) return;
  await caches.delete(PREFIX + RELEASE);
  throw new Error('the host is between releases');
}

/** The release before stays too, for a tab that is still running it. @returns {Promise<void>} */
async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && ![PREFIX + RELEASE, `${PREFIX}data`].includes(name));
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request @returns {Promise<Response>} */
async function respond(request) {
  const address = request.url.replace(/[?#].*/, '').replace(/\/index\.html$/, '/');
  const own = await caches.match(address, { cacheName: PREFIX + RELEASE });
  if (own) return own;
  if (request.mode === 'navigate') return fetch(request);
  // Data beside the app is fetched afresh, and kept for when the host cannot be reached.
  const response = await fetch(request).catch(() => undefined);
  if (response?.status === 404) await (await caches.open(`${PREFIX}data`)).delete(request);
  if (!response?.ok) return await caches.match(request) ?? response ?? Response.error();
  const copy = response.clone();
  caches.open(`${PREFIX}data`).then((cache) => cache.put(request, copy)).catch(() => {});
  return response;
}

scope.addEventListener('install', (event) => event.waitUntil(install()));
scope.addEventListener('activate', (event) => event.waitUntil(activate()));
scope.addEventListener('message', () => scope.skipWaiting());
scope.addEventListener('fetch', (event) => event.request.method === 'GET' && event.respondWith(respond(event.request)));
