// Starts the library's worker, and meanwhile fetches and compiles the core for it.

import { fileLocations, locate } from '../base/core/files.js';
import { prepareCore } from '../base/core/load.js';
import { spawn } from '../base/core/spawn.js';
import type { ToPage, ToWorker } from './protocol.js';

/** A worker that is killed before it holds its lock says nothing at all. */
const START_MILLISECONDS = 60_000;

export interface StartedWorker {
  worker: Worker;
  lock: string | undefined;
}

/** Resolves once the worker's script has run, or with nothing if this page may not have the worker. */
export async function startWorker(): Promise<StartedWorker | undefined> {
  let worker: Worker | undefined;
  try {
    // Apart from `new Worker`, so that bundlers copy the script as it is and do not bundle it again.
    worker = spawn(locate(new URL('./worker.js', import.meta.url)), 'homegrad');
    const [lock, core] = await Promise.all([whenReady(worker), prepareCore('training')]);
    worker.postMessage({ type: 'start', locations: fileLocations(), core } satisfies ToWorker);
    return { worker, lock };
  } catch {
    worker?.terminate();
    return undefined;
  }
}

function whenReady(worker: Worker): Promise<string | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<string | undefined>((resolve, reject) => {
    timer = setTimeout(reject, START_MILLISECONDS, new Error('the worker did not answer'));
    worker.onmessage = ({ data }: MessageEvent<ToPage>) => {
      if (data.type === 'ready') resolve(data.lock);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error('the worker did not start'));
    };
  }).finally(() => {
    clearTimeout(timer);
  });
}
