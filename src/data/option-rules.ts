// Reads an object of options strictly: an unknown name and a wrong value are both errors.

import { HomegradError } from '../index.js';

/** What an option must be, in words and as a test. */
export type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

export const NAME: Rule = ['a name', (value) => typeof value === 'string'];
export const NAMES: Rule = ['a list of names', (value) => Array.isArray(value) && value.every(NAME[1])];
export const SHARE: Rule = ['a number between 0 and 1', (value) => typeof value === 'number' && value > 0 && value < 1];

export const whole = (least: number, most = Number.MAX_SAFE_INTEGER): Rule => [
  `a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ''}`,
  (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
];

export const oneOf = (...choices: unknown[]): Rule => [choices.join(' or '), (value) => choices.includes(value)];

const WORK: Record<string, Rule> = {
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

/** `signal` and `onProgress` are known too, unless the options are plain JSON. An undefined option is one that was left out. */
export function checkOptions(caller: string, options: unknown, own: Record<string, Rule>, work = WORK): void {
  const rules = new Map(Object.entries({ ...own, ...work }));
  const refuse = (problem: string): HomegradError => new HomegradError('invalidOption', `${caller}: ${problem}`);
  if (typeof options !== 'object' || options === null) throw refuse('expected an object of options');
  for (const [name, value] of Object.entries(options)) {
    const rule = rules.get(name);
    if (!rule) throw refuse(`there is no option ${name}; it takes ${[...rules.keys()].join(', ')}`);
    if (value === undefined || rule[1](value)) continue;
    const got = typeof value === 'string' ? JSON.stringify(value) : String(value).slice(0, 100);
    throw refuse(`${name} must be ${rule[0]} but is ${got}`);
  }
}
