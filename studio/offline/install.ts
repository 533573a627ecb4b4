// The page's side of the service worker: installing it, coming under it, and moving to a new version.

import { signal } from '@preact/signals';

/** Only a secure context has service workers. */
const workers = (navigator as Partial<Navigator>).serviceWorker;
const SCRIPT = new URL('service-worker.js', location.href).href;
/** Another app of this origin may have a service worker too. */
const isGoverned = (): boolean => workers?.controller?.scriptURL === SCRIPT;
const cameThroughWorker = isGoverned();
const RELOADED = 'homegrad-studio-reloaded';

export const worksOffline = signal(cameThroughWorker);
/** A new version that is installed, and waits to be let in. */
export const nextVersion = signal<ServiceWorker>();

/** Tells whether a version is active, once it is or has failed to be. */
async function install(): Promise<boolean> {
  if (!workers) return false;
  if (cameThroughWorker) sessionStorage.removeItem(RELOADED);
  const registration = await workers.register(SCRIPT, { updateViaCache: 'none' });
  const watch = (): void => {
    nextVersion.value = (registration.active && registration.waiting) ?? undefined;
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

/** Tells whether to try a reload. A second one would do no better than the first. */
function mayReload(): boolean {
  try {
    const isFirst = !sessionStorage.getItem(RELOADED);
    sessionStorage.setItem(RELOADED, 'yes');
    return isFirst;
  } catch {
    return false;
  }
}

async function hostSendsPolicy(): Promise<boolean> {
  const response = await fetch('lib/worker.js', { method: 'HEAD' }).catch(() => undefined);
  return response?.headers.has('Content-Security-Policy') ?? false;
}

/**
 * Tells whether the policy will bind the workers. On a first visit it waits for the service worker, and where the host
 * sent no headers it loads the page again through that, before any data is in the tab.
 */
export async function secureThePage(): Promise<boolean> {
  if (cameThroughWorker) return true;
  if ((await installed) && !(crossOriginIsolated && isGoverned()) && mayReload()) {
    location.reload();
    return new Promise(() => undefined);
  }
  return isGoverned() || hostSendsPolicy();
}

/** Loads the page again in the new version. Gives false, and does nothing, while other tabs have the old one open. */
export async function moveTo(version: ServiceWorker): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  version.addEventListener('statechange', () => version.state === 'activated' && location.reload());
  version.postMessage('take over', [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data === true)));
}
