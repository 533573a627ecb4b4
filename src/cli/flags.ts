// The kinds of flag, and the flags that several commands share.

import { expected, holds, type Rule } from '../base/options.js';
import type { Flag } from './command.js';
import { flagRules } from './flag-rules.js';

/** An option, as `Type.option`. `npm run generate` adds the rule of each one that a flag names. */
type Option = keyof typeof flagRules;

type ValueOf<Own> = Own extends { form: 'choice'; choices: readonly (infer Choice)[] }
  ? Choice
  : Own extends { form: 'either'; options: readonly (infer Each)[] }
    ? ValueOf<Each>
    : Own extends { form: infer Form extends keyof Plain }
      ? Plain[Form]
      : never;
type Plain = { flag: boolean; number: number; text: string; list: string[] };
type Value<Name extends Option> = ValueOf<(typeof flagRules)[Name]>;

export function placeholderOf(rule: Rule): string {
  if (rule.form === 'either') return [...new Set(rule.options.map(placeholderOf))].join('|');
  if (rule.form === 'choice') return rule.choices.length > 3 ? 'NAME' : rule.choices.join('|').replace('false', 'none');
  if (rule.form === 'number') return rule.whole ? 'N' : 'X';
  if (rule.form === 'map') return 'NAME=VALUE,...';
  return rule.form === 'list' ? `${placeholderOf(rule.item)},...` : 'TEXT';
}

/** A name may hold commas, so a pair ends at its value. */
function readPairs(text: string): object | undefined {
  const pairs = [...text.matchAll(/(.+?)=([^,=]+)(?:,|$)/gy)];
  if (pairs.map(([pair]) => pair).join('') !== text) return undefined;
  return Object.fromEntries(pairs.map(([, name, value]) => [name.trim(), value]));
}

/** The first reading of a flag's text that a rule takes: as false, as it is, as a number, as a list or as pairs. */
export function readValue(text: string, rule: Rule): unknown {
  const number = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
  const list = text.split(',').map((item) => item.trim());
  const readings = [text === 'none' || text === 'false' ? false : undefined, text, number, list, readPairs(text)];
  return readings.find((value) => value !== undefined && (rule.form !== 'any' || value === text) && holds(value, rule));
}

/** A flag that mirrors an option, whose type, range and default it has. Left out, it leaves the option out. */
export function optionFlag<Name extends Option>(
  name: Name,
  help: string,
  placeholder?: string,
): Flag<Value<Name> | undefined> {
  const rule: Rule = flagRules[name];
  if (rule.form === 'flag') return { help, fallback: false as Value<Name> };
  const isText = rule.form === 'text' && rule.maxLength === undefined;
  placeholder ??= placeholderOf(rule);
  return {
    help: rule.default === undefined || help.includes('default') ? help : `${help} (default: ${rule.default})`,
    fallback: undefined,
    value: {
      placeholder,
      expected: isText || rule.form === 'list' ? placeholder : expected(rule),
      read: (text) => readValue(text, rule) as Value<Name> | undefined,
    },
  };
}

/** The same, for a command that needs a value: left out, it is the option's default, or else the command's own. */
export function settledFlag<Name extends Option>(name: Name, help: string, fallback?: Value<Name>): Flag<Value<Name>> {
  const rule: Rule = flagRules[name];
  return { ...optionFlag(name, help), help, fallback: fallback ?? rule.default } as Flag<Value<Name>>;
}

export function textFlag(placeholder: string, help: string, fallback: string): Flag<string> {
  return { help, fallback, value: { placeholder, expected: placeholder, read: (text) => text } };
}

export function integerFlag(help: string, fallback: number, least: number): Flag<number> {
  const most = 2 ** 31 - 1;
  const read = (text: string): number | undefined =>
    /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined;
  return { help, fallback, value: { placeholder: 'N', expected: `a whole number from ${least} to ${most}`, read } };
}

export function positiveFlag(help: string, fallback: number): Flag<number> {
  const read = (text: string): number | undefined =>
    Number.isFinite(Number(text)) && Number(text) > 0 ? Number(text) : undefined;
  return { help, fallback, value: { placeholder: 'X', expected: `a positive number, such as ${fallback},`, read } };
}

export const portFlag = (help: string): Flag<number | undefined> => optionFlag('StartCoordinatorOptions.port', help);

/** The same flag with no fallback. */
export function optional<T>(flag: Flag<T>): Flag<T | undefined> {
  return { ...flag, fallback: undefined };
}

export const backendFlag = settledFlag(
  'ModelOptions.backend',
  'where the model runs; Node has wasm, and webgpu with the npm package "webgpu"',
);
export const precisionFlag = settledFlag(
  'ModelOptions.precision',
  'how a GPU stores activations and gradients; wasm always uses float32',
);
export const threadsFlag = settledFlag('ModelOptions.threads', 'the most threads that wasm may use');

export const jsonFlag: Flag<boolean> = { help: 'print the result as one JSON object', fallback: false };
