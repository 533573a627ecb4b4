// Keeps one whole version of the studio for offline use, and adds the headers that a static host does not send.

/** From the build: each file's SHA-256 in base 64, by path, and a digest of them all. */
declare const FILES: Record<string, string>;
declare const VERSION: string;
/** What `homegrad studio` sends with a file, by its extension. */
declare const HEADERS: Record<string, Record<string, string>>;

// TypeScript cannot have the page's declarations and a service worker's in one program.
interface WorkerEvent extends MessageEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void>; matchAll(options: object): Promise<{ url: string }[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
/** Other copies of the studio may share the origin. */
const PREFIX = `homegrad-studio ${scope} `;
const [APP, SAMPLES] = [PREFIX + VERSION, `${PREFIX}samples`];

const isSample = (path: string): boolean => path.startsWith('samples/');
/** With the digest in it, a sample outlives the updates that leave it as it is. */
const keyOf = (path: string): string => `${scope}${path}?${encodeURIComponent(FILES[path])}`;

/** A file of another version is refused, so a deployment that is half done installs nothing. */
async function fetchFile(path: string): Promise<Response> {
  // Hosts add lines to pages, and may unpack a gzipped sample on the way.
  const integrity = path === 'index.html' || isSample(path) ? '' : `sha256-${FILES[path]}`;
  const response = await fetch(scope + path, { cache: 'no-cache', integrity });
  const isStandIn = isSample(path) && response.headers.get('Content-Type')?.includes('html');
  if (!response.ok || isStandIn) throw new Error(`the host has no ${path}`);
  return new Response(await response.blob());
}

async function install(): Promise<void> {
  const cache = await caches.open(APP);
  const paths = Object.keys(FILES).filter((path) => !isSample(path));
  await Promise.all(paths.map(async (path) => cache.put(keyOf(path), await fetchFile(path))));
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== APP && name !== SAMPLES) await caches.delete(name);
  }
  const [samples, current] = [await caches.open(SAMPLES), Object.keys(FILES).map(keyOf)];
  for (const request of await samples.keys()) {
    if (!current.includes(request.url)) await samples.delete(request);
  }
  await self.clients.claim();
}

async function answer(path: string): Promise<Response> {
  const cache = await caches.open(isSample(path) ? SAMPLES : APP);
  let response = await cache.match(keyOf(path));
  if (!response) {
    response = await fetchFile(path);
    // With the storage full, the file is still of use.
    await cache.put(keyOf(path), response.clone()).catch(() => undefined);
  }
  return new Response(response.body, { headers: HEADERS[path.slice(path.lastIndexOf('.'))] });
}

/** Another tab runs the old version, and may yet ask for that version's files. */
async function takeOverIfAlone(port: MessagePort): Promise<void> {
  const tabs = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const isAlone = tabs.filter(({ url }) => url.startsWith(scope)).length <= 1;
  port.postMessage(isAlone);
  if (isAlone) await self.skipWaiting();
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
self.addEventListener('message', (event) => event.waitUntil(takeOverIfAlone(event.ports[0])));
self.addEventListener('fetch', (event) => {
  const [url] = event.request.url.split(/[?#]/);
  if (event.request.method !== 'GET' || !url.startsWith(scope)) return;
  const path = url.slice(scope.length) || 'index.html';
  if (Object.hasOwn(FILES, path)) event.respondWith(answer(path));
});
