// Small tools for waiting.

import { HomegradError } from '../index.js';

export interface Deferred<T> {
  promise: Promise<T>;
  resolve: (value: T) => void;
  reject: (error: unknown) => void;
}

/** A rejection that nobody awaits is not reported as unhandled. */
export function deferred<T = void>(): Deferred<T> {
  const settle = {} as Omit<Deferred<T>, 'promise'>;
  const promise = new Promise<T>((resolve, reject) => Object.assign(settle, { resolve, reject }));
  promise.catch(() => undefined);
  return { promise, ...settle };
}

/** Gives a function that runs its tasks one after another. A task that fails does not stop the next. */
export function mutex(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  };
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new HomegradError('aborted', 'the signal was aborted', { cause: signal.reason });
}

export const hasCode = (error: unknown, code: string): boolean => error instanceof HomegradError && error.code === code;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Calls a user's listener. What it throws is logged, and does not reach the protocol. */
export function notify<Values extends unknown[]>(
  listener: ((...values: Values) => void) | undefined,
  ...values: Values
): void {
  try {
    listener?.(...values);
  } catch (error) {
    console.error(error);
  }
}
