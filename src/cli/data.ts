// A command's DATA operand: which kind it is, and that kind's calls on it.

import { stat } from 'node:fs/promises';
import {
  type DataSource,
  type KindCall,
  kindOfSource,
  type KindOptions,
  type NamedKind,
  type SkippedFile,
  sourceOf,
} from '../data/index.js';
import type { Model } from '../index.js';
import type { Flags } from './command.js';
import { at, usageError } from './failure.js';
import { givenFlags, KINDS, optionsFor, optionsOf } from './kind-flags.js';
import { note, printable, showing, withFlagNames } from './terminal.js';

/** DATA with its kind, and the options that the flags give. */
export interface Data {
  path: string;
  source: DataSource;
  kind: NamedKind;
  options: KindOptions;
}

const named = (name: unknown): NamedKind | undefined => KINDS.find((kind) => kind.name === name);

/** Of `kind`, or else of the kind that claims it. `calls` are those whose flags the command takes. */
export function findData(path: string, calls: readonly KindCall[], flags: Flags, kind?: NamedKind): Promise<Data> {
  return at(path, async () => {
    await stat(path);
    const source = await sourceOf(path);
    kind ??= await kindOfSource(source, flags);
    const { seed, backend, threads } = flags;
    return { path, source, kind, options: { seed, device: { backend, threads }, ...optionsOf(kind, calls, flags) } };
  });
}

/** The input and the options of a call that takes the files. */
export async function openData({ source, kind, options }: Data, call: KindCall): Promise<[unknown, KindOptions]> {
  const opened = await kind.open(source, options);
  return [opened.input, optionsFor(kind, call, { ...options, ...opened.options })];
}

export function readData(data: Data): Promise<unknown> {
  return showing('Reading', (onProgress) =>
    at(data.path, async () => {
      return data.kind.read(...(await openData({ ...data, options: { ...data.options, onProgress } }, 'read')));
    }),
  );
}

/** The same, with the kind that what was read turns out to be. */
export function settle(data: Data, read: unknown): Data {
  const { name, options } = data.kind.handOver?.(read, data.options) ?? {};
  return { ...data, kind: named(name) ?? data.kind, options: { ...options, ...data.options } };
}

/** The calls whose flags `predict` and `evaluate` take. */
export const callsOfUse = (call: 'predict' | 'evaluate'): KindCall[] => ['read', 'inspect', call];

/** Gives DATA to a saved model, and tells of what went wrong on the way. A model that names no kind takes tensors. */
export async function useModel(
  model: Model,
  call: 'predict' | 'evaluate',
  path: string,
  flags: Flags,
): Promise<{ kind: NamedKind; result: unknown; skipped: number }> {
  const data = await findData(path, callsOfUse(call), flags, named(model.preprocessing?.kind) ?? named('idx'));
  const { kind } = data;
  const [read, own] = (['read', call] as const).map((each) => givenFlags(flags, [each], [kind]));
  const fixed = givenFlags(flags, ['inspect'], [kind]).find((name) => !own.includes(name));
  if (fixed) throw usageError(`the model keeps its own --${fixed}; leave it out`, call);
  const taken = Object.keys(optionsFor(kind, call, data.options));
  for (const name of taken.includes('read') ? [] : read.filter((each) => !own.includes(each))) {
    note(`Warning: ${call} does not use --${name}`);
  }
  const skips: { message: string }[] = [];
  const result = await showing('Reading', (onProgress) =>
    at(path, async () => {
      const options = { ...data.options, onProgress, onSkip: (warning: { message: string }) => skips.push(warning) };
      return (await kind.use())[call](model, ...(await openData({ ...data, options }, call)));
    }),
  );
  const { warnings = [], skipped = [] } = result as { warnings?: []; skipped?: SkippedFile[] };
  skips.push(...skipped.map(({ name, reason }) => ({ message: `skipped ${name}: ${reason}` })));
  tell([...warnings, ...skips]);
  return { kind, result, skipped: skips.length };
}

/** A warning that names flags where the library names options. */
export function worded<Warning extends { message: string }>(warning: Warning): Warning {
  return { ...warning, message: withFlagNames(warning.message) };
}

export function tell(warnings: readonly { message: string }[]): void {
  for (const { message } of warnings) note(`Warning: ${printable(withFlagNames(message))}`);
}
