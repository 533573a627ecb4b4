// Checks the names of things that are stored.

import { HomegradError } from '../base/errors.js';

/** A name is a file's name on every system. */
export const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,49}$/u;

export function checkName(call: string, name: unknown): void {
  if (typeof name === 'string' && NAME.test(name)) return;
  const rule = 'up to 50 letters, digits, spaces and . _ -, starting with a letter or a digit';
  throw new HomegradError('invalidOption', `${call}: a name is ${rule}, but got ${JSON.stringify(name)}`);
}
