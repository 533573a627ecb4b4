// Shares the thread during long work.

import { nextTask } from '../../backends/tasks.js';
import { HomegradError } from '../../index.js';

const WORK_MILLISECONDS = 25;

let resumed = 0;

/** Lets other tasks run if it is their turn, and rejects if the work has been aborted. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (performance.now() - resumed > WORK_MILLISECONDS) {
    await nextTask();
    resumed = performance.now();
  }
  if (signal?.aborted) throw new HomegradError('aborted', 'the work was aborted', { cause: signal.reason });
}
