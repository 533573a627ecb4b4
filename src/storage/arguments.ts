// Checks the names and options of things that are stored.

import { HomegradError } from '../base/errors.js';

/** A name is a file's name on every system. */
export const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,49}$/u;

export function checkName(call: string, name: unknown): void {
  if (typeof name === 'string' && NAME.test(name)) return;
  const rule = 'up to 50 letters, digits, spaces and . _ -, starting with a letter or a digit';
  throw new HomegradError('invalidOption', `${call}: a name is ${rule}, but got ${JSON.stringify(name)}`);
}

/** `types` has the `typeof` of each option. */
export function checkOptions(call: string, options: unknown, types: Record<string, string>): void {
  const refuse = (problem: string): never => {
    throw new HomegradError('invalidOption', `${call} options: ${problem}`);
  };
  if (typeof options !== 'object' || !options) refuse(`expects an object, but got ${String(options)}`);
  for (const [key, value] of Object.entries(options as object)) {
    if (!Object.hasOwn(types, key)) refuse(`unknown option "${key}"; choose from ${Object.keys(types).join(', ')}`);
    if (value !== undefined && typeof value !== types[key]) refuse(`${key} must be a ${types[key]}`);
  }
}
