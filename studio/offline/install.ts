// The page's side of the service worker: installing it, coming under it, and moving to a new version.

import { signal } from '@preact/signals';

/** Only a secure context has service workers. */
const workers = (navigator as Partial<Navigator>).serviceWorker;
const cameThroughWorker = Boolean(workers?.controller);
const RELOADED = 'homegrad-studio-reloaded';

export const worksOffline = signal(cameThroughWorker);
/** A new version that is installed, and waits to be let in. */
export const nextVersion = signal<ServiceWorker>();

/** Tells whether a version is active, once it is or has failed to be. */
async function install(): Promise<boolean> {
  if (!workers) return false;
  const registration = await workers.register('service-worker.js', { updateViaCache: 'none' });
  const watch = (): void => {
    nextVersion.value = (workers.controller && registration.waiting) || undefined;
    registration.installing?.addEventListener('statechange', watch);
  };
  watch();
  registration.addEventListener('updatefound', watch);

  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker && worker.state !== 'activated' && worker.state !== 'redundant') {
    await new Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
  }
  return (worksOffline.value = worker?.state === 'activated');
}

const installed = install().catch(() => false);

/**
 * Resolves when the page has its headers, and tells whether it has. A static host sends none, so on a first visit this
 * waits for the service worker and loads the page again through it, before any data is in the tab.
 */
export async function secureThePage(): Promise<boolean> {
  try {
    if (crossOriginIsolated || cameThroughWorker) {
      sessionStorage.removeItem(RELOADED);
      return true;
    }
    if (!(await installed) || sessionStorage.getItem(RELOADED)) return false;
    sessionStorage.setItem(RELOADED, 'yes');
  } catch {
    // Storage is refused, so nothing would end a round of reloads.
    return crossOriginIsolated || cameThroughWorker;
  }
  location.reload();
  return new Promise(() => undefined);
}

/** Loads the page again in the new version. Gives false, and does nothing, while other tabs have the old one open. */
export async function moveTo(version: ServiceWorker): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  version.addEventListener('statechange', () => version.state === 'activated' && location.reload());
  version.postMessage('take over', [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data === true)));
}
