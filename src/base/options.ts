// Checks an object of options, in the words that core/base/schema.cpp uses for those that the core reads. The rules are
// in the files named option-rules.ts, which `npm run generate` makes from the interfaces that are marked `@checked`.

import { HomegradError } from './errors.js';
import { isObject, tagOf } from './values.js';

export interface RecordRule {
  readonly form: 'record';
  readonly fields: Readonly<Record<string, Rule>>;
  readonly required?: readonly string[];
}

export interface NumberRule {
  readonly form: 'number';
  readonly whole?: boolean;
  readonly min?: number;
  readonly max?: number;
  readonly above?: number;
  readonly below?: number;
}

/** What no type can say, such as that a text names an encoding. */
export interface OwnRule {
  readonly form: 'own';
  readonly expected: string;
  readonly holds: (value: unknown) => boolean;
}

export const ownRule = (expected: string, holds: OwnRule['holds']): OwnRule => ({ form: 'own', expected, holds });

/** What a value must be. `any` is for one that its reader checks. */
export type Rule = (
  | { readonly form: 'any' | 'flag' | 'function' | 'signal' | 'object' }
  | NumberRule
  | { readonly form: 'text'; readonly minLength?: number; readonly maxLength?: number }
  | { readonly form: 'choice'; readonly choices: readonly unknown[] }
  | { readonly form: 'list' | 'map'; readonly item: Rule }
  | { readonly form: 'either'; readonly options: readonly Rule[] }
  | { readonly form: 'tagged'; readonly tag: string; readonly kinds: Readonly<Record<string, RecordRule>> }
  | RecordRule
  | OwnRule
) & { readonly default?: string | number };

const MAX_QUOTED = 80;

function quote(value: unknown): string {
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'string' && !(value instanceof Object)) return String(isObject(value) ? 'an object' : value);
  if (!['String', 'Array', 'Object'].includes(tagOf(value))) return `a value of class ${tagOf(value)}`;
  try {
    const text = JSON.stringify(value);
    return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text;
  } catch {
    return 'an object';
  }
}

/** The letters that must be added, dropped, changed, or swapped with a neighbour. */
function editDistance(a: string, b: string): number {
  const costs = [[...Array(b.length + 1).keys()]];
  for (let i = 0; i < a.length; i++) {
    const [above, row] = [costs[i], [i + 1]];
    for (let j = 0; j < b.length; j++) {
      const swap = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? costs[i - 1][j - 1] + 1 : Infinity;
      row.push(Math.min(above[j] + Number(a[i] !== b[j]), above[j + 1] + 1, row[j] + 1, swap));
    }
    costs.push(row);
  }
  return costs[a.length][b.length];
}

/** The known name that is a slip away from `name`, or else the longest inside it, as "kernel" is in "kernelSize". */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  const given = name.slice(0, 2 * MAX_QUOTED).toLowerCase();
  const distances = known.map((word) => editDistance(given, word.toLowerCase()));
  const least = Math.min(...distances);
  if (least <= Math.max(2, given.length / 3)) return known[distances.indexOf(least)];
  const inside = known.filter((word) => word.length >= 4 && given.includes(word.toLowerCase()));
  return inside.sort((a, b) => b.length - a.length).at(0);
}

function suggest(name: unknown, known: readonly string[]): string {
  const nearest = typeof name === 'string' ? nearestName(name, known) : undefined;
  return nearest === undefined ? `use one of ${known.map(quote).join(', ')}` : `did you mean ${quote(nearest)}?`;
}

function numberWords({ whole, min, max, above, below }: NumberRule): string {
  const noun = whole ? 'a whole number' : 'a number';
  const most = max === Infinity ? undefined : max;
  if (min !== undefined && most !== undefined) return `${noun} from ${min} to ${most}`;
  const ends = Object.entries({ 'of at least': min, above, 'of at most': most, below });
  const words = ends.filter(([, end]) => end !== undefined).map((end) => end.join(' '));
  return `${noun} ${words.join(' and ')}`.trim();
}

/** What a rule takes, in words. */
export function expected(rule: Rule): string {
  switch (rule.form) {
    case 'flag':
      return 'true or false';
    case 'function':
      return 'a function';
    case 'signal':
      return "an AbortSignal, such as a controller's signal";
    case 'number':
      return numberWords(rule);
    case 'text':
      return rule.maxLength === undefined ? 'text' : `text of ${rule.minLength ?? 0} to ${rule.maxLength} characters`;
    case 'choice':
      return rule.choices.map(quote).join(' or ');
    case 'list':
    case 'map':
      return `${rule.form === 'list' ? 'a list' : 'an object'}${rule.item.form === 'any' ? '' : `, each ${expected(rule.item)}`}`;
    case 'either':
      return rule.options.map(expected).join(', or ');
    case 'own':
      return rule.expected;
    default:
      return 'an object';
  }
}

/** Whether a value is one that a rule takes. The fields of a record are not looked at. */
export function holds(value: unknown, rule: Rule): boolean {
  switch (rule.form) {
    case 'any':
      return true;
    case 'flag':
      return typeof value === 'boolean';
    case 'function':
      return typeof value === 'function';
    case 'signal':
      return isObject(value) && typeof value['addEventListener'] === 'function';
    case 'number': {
      const { whole, min = -Infinity, max = Number.MAX_VALUE, above = -Infinity, below } = rule;
      if (typeof value !== 'number' || (whole && !Number.isSafeInteger(value))) return false;
      return value >= min && value <= max && value > above && (below === undefined || value < below);
    }
    case 'text':
      return (
        typeof value === 'string' &&
        value.length >= (rule.minLength ?? 0) &&
        value.length <= (rule.maxLength ?? Infinity)
      );
    case 'choice':
      return rule.choices.includes(value);
    case 'list':
      return Array.isArray(value) && value.every((item) => holds(item, rule.item));
    case 'map':
      return tagOf(value) === 'Object' && Object.values(value as object).every((item) => holds(item, rule.item));
    case 'either':
      return rule.options.some((option) => holds(value, option));
    case 'own':
      return rule.holds(value);
    case 'object':
      return typeof value === 'object' && value !== null;
    default:
      return tagOf(value) === 'Object';
  }
}

const refusal = (place: string, problem: string): HomegradError =>
  new HomegradError('invalidOption', `${place}: ${problem}`);

/** Checks the value of one option, unless it is undefined. Throws `invalidOption`. */
export function checkOption(place: string, name: string, value: unknown, rule: Rule): void {
  if (value === undefined) return;
  if (rule.form === 'record' || rule.form === 'tagged') return checkOptions(`${place}: ${name}`, value, rule);
  if (!holds(value, rule)) throw refusal(place, `${name} must be ${expected(rule)}, but got ${quote(value)}`);
}

/**
 * Throws `invalidOption` for an unknown name, and otherwise for a wrong or missing value. An option that is undefined
 * has been left out. `own` has the rules of options whose types say too little.
 */
export function checkOptions(place: string, options: unknown, rule: Rule, own: Record<string, Rule> = {}): void {
  const given = options === undefined ? {} : options;
  if (!isObject(given) || !holds(given, rule)) throw refusal(place, `expects an object, but got ${quote(given)}`);
  if (rule.form === 'tagged') {
    const kind = given[rule.tag];
    if (typeof kind === 'string' && Object.hasOwn(rule.kinds, kind))
      return checkOptions(place, given, rule.kinds[kind], own);
    const problem = kind === undefined ? `${rule.tag} is missing` : `unknown ${rule.tag} ${quote(kind)}`;
    throw refusal(place, `${problem}; ${suggest(kind, Object.keys(rule.kinds))}`);
  }
  if (rule.form !== 'record') return;
  const known = Object.keys(rule.fields);
  const unknown = Object.keys(given).find((name) => given[name] !== undefined && !known.includes(name));
  if (unknown !== undefined) throw refusal(place, `unknown option ${quote(unknown)}; ${suggest(unknown, known)}`);
  for (const name of known) {
    const field = own[name] ?? rule.fields[name];
    if (given[name] === undefined && rule.required?.includes(name)) {
      throw refusal(place, `${name} is missing; give ${field.form === 'any' ? 'it' : expected(field)}`);
    }
    checkOption(place, name, given[name], field);
  }
}

/** A call that first checks some of its arguments, by their positions. It is for one that the library also uses itself. */
export function checking<Call extends (...parameters: never[]) => Promise<unknown>>(
  place: string,
  call: Call,
  rules: Record<number, Rule>,
): Call {
  return (async (...parameters: never[]) => {
    for (const [at, rule] of Object.entries(rules)) checkOptions(place, parameters[Number(at)], rule);
    return call(...parameters);
  }) as Call;
}
