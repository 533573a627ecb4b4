// Rules for the options of the federation's calls.

import type { Rule } from '../data/option-rules.js';

export const FUNCTION: Rule = ['a function', (value) => typeof value === 'function'];
export const OBJECT: Rule = ['an object', (value) => typeof value === 'object' && value !== null];
export const ANYTHING: Rule = ['anything', () => true];
