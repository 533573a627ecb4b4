// Lets a model's calls use it one at a time, in the order they were made.

import { HomegradError } from '../base/errors.js';

export function abortedError(signal: AbortSignal): HomegradError {
  return new HomegradError('aborted', 'fit was aborted; the model keeps the finished steps', { cause: signal.reason });
}

export class Mutex {
  private last: Promise<unknown> = Promise.resolve();

  /** Runs `work` after all earlier work has settled. An abort while it waits rejects at once, and it never runs. */
  run<T>(work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const giveUp = (): void => {
        if (signal) reject(abortedError(signal));
      };
      if (signal?.aborted) giveUp();
      else signal?.addEventListener('abort', giveUp, { once: true });
      this.last = this.last
        .then(async () => {
          signal?.removeEventListener('abort', giveUp);
          if (!signal?.aborted) resolve(await work());
        })
        .catch(reject);
    });
  }
}
