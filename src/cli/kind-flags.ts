// Makes flags of the options that the kinds of data declare, and options of the flags that were given.

import { expected, type Rule } from '../base/options.js';
import { allKinds, type KindCall, type KindOptions, type NamedKind } from '../data/index.js';
import type { Flag, Flags } from './command.js';
import { usageError } from './failure.js';
import { kindOptions } from './flag-rules.js';
import { placeholderOf, readValue } from './flags.js';
import { flagName } from './terminal.js';

/** The commonest first, as the help lists them. */
export const KINDS = (await allKinds()).reverse();

export const KIND_LIST = KINDS.map(({ summary }) => `  - ${summary}`).join('\n');

/** These come from the flags of a command itself. */
const OF_COMMANDS = ['seed', 'network'];

/** A flag of one kind. `optionsFor` gives undefined for a text that is not valid. */
interface KindFlag extends Flag<string | boolean | undefined> {
  optionsFor(value: string): KindOptions | undefined;
}

function fieldsOf({ options }: NamedKind, call: KindCall): [string, Rule & { help?: string }][] {
  return Object.entries((kindOptions as Record<string, Record<string, Rule>>)[options[call] ?? ''] ?? {});
}

function flagFor(name: string, rule: Rule, help: string, placeholder = placeholderOf(rule)): KindFlag {
  if (rule.form === 'flag') return { help, fallback: false, optionsFor: () => ({ [name]: true }) };
  const optionsFor = (text: string): KindOptions | undefined => {
    // A tab is hard to type.
    const value = readValue(name === 'separator' && ['tab', '\\t'].includes(text) ? '\t' : text, rule);
    return value === undefined ? undefined : { [name]: value };
  };
  const takes = rule.form === 'map' ? `NAME=VALUE pairs, each value ${expected(rule.item)},` : expected(rule);
  return { help, fallback: undefined, value: { placeholder, expected: takes, read: (text) => text }, optionsFor };
}

function ownFlags(kind: NamedKind, calls: readonly KindCall[]): Record<string, KindFlag> {
  const fields = calls.flatMap((call) => fieldsOf(kind, call));
  const isTaken = (name: string): boolean => fields.some(([own]) => own === name);
  const inSchema = kind.declared?.names.filter((name) => name !== 'target') ?? [];
  const flags: Record<string, KindFlag> = {};
  for (const [name, { help, ...rule }] of fields) {
    if (help && ![...OF_COMMANDS, ...inSchema].includes(name)) flags[flagName(name)] ??= flagFor(name, rule, help);
  }
  for (const [name, flag] of Object.entries(kind.flags ?? {})) {
    if (!Object.keys('sets' in flag ? flag.sets : { [name]: true }).every(isTaken)) continue;
    flags[name] =
      'sets' in flag
        ? { help: flag.help, fallback: false, optionsFor: () => ({ [name]: true, ...flag.sets }) }
        : flagFor(name, { form: 'text' }, flag.help, flag.placeholder);
  }
  return flags;
}

/** Each kind's flags for some calls, under a heading. Their values stay texts, since kinds may read them differently. */
export function sectionsOf(calls: readonly KindCall[], kinds = KINDS): Record<string, Record<string, Flag<unknown>>> {
  return Object.fromEntries(kinds.map((kind) => [`For ${kind.summary}`, ownFlags(kind, calls)]));
}

/** The same in one table. */
export function flagsOf(calls: readonly KindCall[], kinds = KINDS): Record<string, Flag<unknown>> {
  return Object.fromEntries(kinds.toReversed().flatMap((kind) => Object.entries(ownFlags(kind, calls))));
}

const isGiven = (value: unknown): boolean => value !== undefined && value !== false;

/** Those of the kinds' flags for some calls that were given. */
export const givenFlags = (flags: Flags, calls: readonly KindCall[], kinds = KINDS): string[] =>
  Object.keys(flagsOf(calls, kinds)).filter((name) => isGiven(flags[name]));

/** The options that the flags give to one kind's calls. A flag that only other kinds take is a mistake. */
export function optionsOf(kind: NamedKind, calls: readonly KindCall[], flags: Flags): KindOptions {
  const own: Partial<Record<string, KindFlag>> = ownFlags(kind, calls);
  const options = givenFlags(flags, calls).flatMap((name) => {
    const [flag, text] = [own[name], String(flags[name])];
    if (!flag) throw usageError(`--${name} does not apply to ${kind.summary}`);
    const given = flag.optionsFor(text);
    if (!given) throw usageError(`--${name} expects ${flag.value?.expected} but got "${text}"`);
    return Object.entries(given);
  });
  return Object.fromEntries(options);
}

/** Those of the options that one call takes. Its option `read`, if it has one, holds those of reading. */
export function optionsFor(kind: NamedKind, call: KindCall, options: KindOptions): KindOptions {
  const own = fieldsOf(kind, call).map(([name]) => {
    const isNested = name === 'read' && call !== 'read';
    return [name, isNested ? optionsFor(kind, 'read', { ...options, onProgress: undefined }) : options[name]] as const;
  });
  return Object.fromEntries(own.filter(([, value]) => value !== undefined));
}
