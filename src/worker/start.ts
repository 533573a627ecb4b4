// Starts the library's worker, whichever origin its script comes from.

import { coreLocations, locate } from '../core/files.js';
import type { ToPage, ToWorker } from './protocol.js';

export interface StartedWorker {
  worker: Worker;
  lock: string | undefined;
}

/** Resolves once the worker's script has run, or with nothing if this page may not have the worker. */
export async function startWorker(): Promise<StartedWorker | undefined> {
  let loader: string | undefined;
  let worker: Worker | undefined;
  try {
    // Apart from `new Worker`, so that bundlers copy the script as it is and do not bundle it again.
    const script = new URL(locate(new URL('./worker.js', import.meta.url)));
    if (script.origin !== location.origin) {
      // A worker's script must come from the page's origin, but it may import from any.
      loader = URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: 'text/javascript' }));
    }
    worker = new Worker(loader ?? script, { type: 'module', name: 'homegrad' });
    const lock = await whenReady(worker);
    worker.postMessage({ type: 'start', locations: coreLocations() } satisfies ToWorker);
    return { worker, lock };
  } catch {
    worker?.terminate();
    return undefined;
  } finally {
    if (loader) URL.revokeObjectURL(loader);
  }
}

function whenReady(worker: Worker): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ToPage>) => {
      if (data.type === 'ready') resolve(data.lock);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error('the worker did not start'));
    };
  });
}
