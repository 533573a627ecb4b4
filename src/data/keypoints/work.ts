// Reports progress and shares the thread.

import { pause } from '../work.js';
import type { WorkOptions } from '../problem.js';

/** A call to await between two pieces of work. It rejects once the work has been aborted. */
export function breather({ signal, onProgress }: WorkOptions): (done: number, total: number) => Promise<void> {
  return (done, total) => {
    onProgress?.({ done, total });
    return pause(signal);
  };
}
