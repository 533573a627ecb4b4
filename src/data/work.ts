// Shares the caller's thread during long work.

import { nextTask } from '../backends/tasks.js';
import { HomegradError } from '../index.js';

export interface Work {
  signal?: AbortSignal | undefined;
}

const BUSY_MILLISECONDS = 20;

let resumed = 0;

/** Lets other tasks run if it is their turn, and rejects if the work has been aborted. */
export async function pause(signal?: AbortSignal): Promise<void> {
  if (performance.now() - resumed > BUSY_MILLISECONDS) {
    await nextTask();
    resumed = performance.now();
  }
  if (signal?.aborted) throw new HomegradError('aborted', 'the signal was aborted', { cause: signal.reason });
}

/** A `pause` to await between the slices of one piece of work. */
export const breather =
  ({ signal }: Work): (() => Promise<void>) =>
  () =>
    pause(signal);

/** Calls `advance`, with a pause before each slice, until it gives a result. */
export async function finished<T>(advance: () => T | null, { signal }: Work): Promise<T> {
  for (;;) {
    await pause(signal);
    const result = advance();
    if (result !== null) return result;
  }
}
