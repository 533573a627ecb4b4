// Every request to end the process that can be caught, so that a command can save its work first.

import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

/** Ctrl-C, `kill`, a closed terminal, Ctrl-\, Ctrl-Break on Windows, and what batch schedulers and limits send. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGBREAK', 'SIGUSR2', 'SIGALRM', 'SIGXCPU'] as const;
/** Saving gets this long undisturbed, since npm, npx and a closing terminal each send one signal twice. */
const GRACE_MS = 10_000;

let first: Promise<number> | undefined;

/** Whether a command has work to save, which must outlive whatever reads its output. */
export const hasWorkToSave = (): boolean => first !== undefined;

/** From this call on, no signal ends the process by itself. Resolves with the exit code of the first one. */
export function interruption(): Promise<number> {
  return (first ??= new Promise((resolve) => {
    // Node aborts at its exit if it cannot restore the settings of a terminal, as of one that has closed.
    const terminals = [0, 1, 2].filter(isatty);
    process.once('exit', () => {
      for (const terminal of terminals) if (!isatty(terminal)) closeSync(terminal);
    });
    let since: number | undefined;
    for (const signal of SIGNALS.filter((name) => name in constants.signals)) {
      const code = 128 + constants.signals[signal];
      process.on(signal, () => {
        since ??= performance.now();
        if (signal === 'SIGINT' && performance.now() - since > GRACE_MS) process.exit(code);
        resolve(code);
      });
    }
  }));
}
