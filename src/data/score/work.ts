// Keeps long work on the caller's thread polite.

import { nextTask } from '../../backends/tasks.js';
import { HomegradError } from '../../index.js';

export interface Work {
  signal?: AbortSignal | undefined;
}

const BUSY_MILLISECONDS = 20;

/** A function to await between slices of work. It yields to the event loop when that is due, and throws on an abort. */
export function breather({ signal }: Work): () => Promise<void> {
  let rested = performance.now();
  return async () => {
    if (performance.now() - rested > BUSY_MILLISECONDS) {
      await nextTask();
      rested = performance.now();
    }
    if (signal?.aborted) throw new HomegradError('aborted', 'the signal was aborted', { cause: signal.reason });
  };
}
