// Starts the library's worker, and meanwhile fetches and compiles the core for it.

import { fileLocations, locate } from '../base/core/files.js';
import { prepareCore } from '../base/core/load.js';
import { spawn } from '../base/core/spawn.js';
import { Client } from './client.js';
import type { ToWorker } from './protocol.js';

/** Resolves with nothing if this page may not have the worker. Calls may be sent before its script has run. */
export async function startWorker(): Promise<Client | undefined> {
  let worker: Worker | undefined;
  try {
    const compiled = prepareCore('training');
    // Apart from `new Worker`, so that bundlers copy the script as it is and do not bundle it again.
    worker = spawn(locate(new URL('./worker.js', import.meta.url)), 'homegrad');
    const client = new Client({ worker });
    const core = await compiled;
    worker.postMessage({ type: 'start', locations: fileLocations(), core } satisfies ToWorker);
    return client;
  } catch {
    worker?.terminate();
    return undefined;
  }
}
