// How both commands word scores and the library's errors.

import type { RoundScore } from '../../federation/index.js';
import { HomegradError } from '../../index.js';
import { Failure } from '../failure.js';
import { printable, withFlagNames } from '../terminal.js';

export function describeScore({ loss, accuracy, r2 }: Pick<RoundScore, 'loss' | 'accuracy' | 'r2'>): string {
  if (accuracy !== undefined) return `accuracy ${(100 * accuracy).toFixed(1)}%`;
  return r2 === undefined ? `loss ${loss.toFixed(4)}` : `R² ${r2.toFixed(3)}`;
}

/** Runs `work`, and names flags where the library names options. The other side may have written the message. */
export async function inFlags<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof HomegradError)) throw error;
    const message = error.message
      .replace('the option tls', '--cert and --key')
      .replace('the option autoStart', '--start-at')
      .replace(/set the quorum to (\d+)/, 'give --quorum $1');
    throw new Failure(printable(withFlagNames(message)));
  }
}
