// Checks the options of the calls on photos.

import { HomegradError } from '../../index.js';

/** `signal` and `onProgress` are always known. */
export function checkOptions(caller: string, options: unknown, names: string[]): void {
  const known = [...names, 'signal', 'onProgress'];
  const isObject = Object.prototype.toString.call(options) === '[object Object]';
  const unknown = isObject ? Object.keys(options as object).find((name) => !known.includes(name)) : undefined;
  if (isObject && unknown === undefined) return;
  const problem = isObject ? `has no option "${unknown}"` : 'expects an object of options';
  throw new HomegradError('invalidOption', `${caller} ${problem}; it takes ${known.join(', ')}`);
}

export function checkWhole(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new HomegradError('invalidOption', `${name} must be a whole number from ${least} to ${most}, but is ${value}`);
}
