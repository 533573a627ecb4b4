// Keeps trying a coordinator that cannot be reached.

import { HomegradError } from 'homegrad';

const [FIRST_MILLISECONDS, LONGEST_MILLISECONDS] = [1000, 10_000];

export const codeOf = (error: unknown): string | undefined => (error instanceof HomegradError ? error.code : undefined);

/** `onWait` gets each failure that is followed by another try. Waits vary, so that a class does not return at once. */
export async function patiently<T>(
  signal: AbortSignal,
  onWait: (error: unknown) => void,
  work: () => Promise<T>,
): Promise<T> {
  for (let wait = FIRST_MILLISECONDS; ; wait = Math.min(1.5 * wait, LONGEST_MILLISECONDS)) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || codeOf(error) !== 'unreachable') throw error;
      onWait(error);
    }
    await new Promise((resolve) => setTimeout(resolve, wait * (0.5 + Math.random() / 2)));
  }
}
