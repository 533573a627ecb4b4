// Opens and closes a caller's stream of chunks, on the page or beside the model.

import { HomegradError } from './errors.js';

export type StreamIterator = AsyncIterator<unknown, unknown> | Iterator<unknown, unknown>;

type Iterables = Partial<AsyncIterable<unknown> & Iterable<unknown>> | null | undefined;

/** Whether a value is an async iterable, or a function that should make one. */
export function isStream(value: unknown): boolean {
  return typeof value === 'function' || typeof (value as Iterables)?.[Symbol.asyncIterator] === 'function';
}

/** Starts on a stream. A function gets `parameters`, and may also make a plain iterable. */
export function openStream(source: unknown, parameters: unknown[]): StreamIterator {
  const made = (typeof source === 'function' ? Reflect.apply(source, undefined, parameters) : source) as Iterables;
  const iterator = made?.[Symbol.asyncIterator]?.() ?? made?.[Symbol.iterator]?.();
  if (iterator) return iterator;
  const cure = 'pass a generator function, such as async function* () { yield { x, y }; }';
  throw new HomegradError('invalidData', `fit: the data function must return an iterable of chunks; ${cure}`);
}

/** Lets an unfinished stream clean up. Nothing waits for that, since the stream may itself be waiting for ever. */
export function closeStream(iterator: StreamIterator | undefined): void {
  (async () => iterator?.return?.())().catch(() => undefined);
}
