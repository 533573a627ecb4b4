// Ctrl-C and SIGTERM as a promise.

import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Resolves with the exit code of the first signal. A second one ends the process at once. */
export function interruption(): Promise<number> {
  return new Promise((resolve) => {
    const listener = (signal: (typeof SIGNALS)[number]): void => {
      for (const name of SIGNALS) process.off(name, listener);
      resolve(128 + constants.signals[signal]);
    };
    for (const name of SIGNALS) process.on(name, listener);
  });
}
