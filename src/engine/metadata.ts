// What a model carries that training never reads: its labels, its preprocessing and its history.

import type { EpochMetrics } from '../base/types/results.js';
import type { Preprocessing } from '../base/types/model.js';
import { type ErrorCode, HomegradError } from '../base/errors.js';
import { classOf, memberOf } from './arguments.js';
import { withNumbers } from './figures.js';

/** The most bytes of JSON text. With every byte escaped again, they still fit a file's header. */
const MAX_BYTES = { labels: 2 << 20, preprocessing: 8 << 20, history: 4 << 20, privacy: 1 << 20 };
const MAX_DEPTH = 64;
/** A file keeps this many of the latest epochs. */
const SAVED_EPOCHS = 10_000;

type Name = keyof typeof MAX_BYTES;
/** JSON texts, as a file's metadata holds them. */
export type MetadataTexts = Partial<Record<Name, string>>;

export class ModelMetadata {
  readonly labels: string[] | undefined;
  readonly preprocessing: Preprocessing | undefined;
  /** It only ever grows, which lets the worker send just the new entries. */
  readonly history: EpochMetrics[];
  /** Made once, so that a caller who changes the values above changes no file. */
  private readonly fixed: MetadataTexts = {};

  /** What `given` holds replaces what was `saved`. The model has `outputs` classes or outputs to label. */
  constructor(saved: MetadataTexts, given: unknown, outputs: number) {
    const take = (name: Name, expected: string, holds: (value: never) => boolean): unknown => {
      const value = memberOf(given, name);
      const code = value === undefined ? 'invalidFile' : 'invalidOption';
      const text = (this.fixed[name] = value === undefined ? saved[name] : textOf(name, value));
      return readMetadata(name, text, expected, holds, code);
    };
    const areLabels = (list: unknown[]): boolean =>
      Array.isArray(list) && list.every((label) => typeof label === 'string') && new Set(list).size === outputs;
    const isVersioned = ({ version }: Preprocessing): boolean => Number.isInteger(version) && version > 0;
    const isHistory = (list: unknown[]): boolean =>
      Array.isArray(list) && list.every((entry) => Number.isSafeInteger(memberOf(entry, 'epoch')));

    const labels = `a list of ${outputs} different strings, one for each class or output`;
    this.labels = take('labels', labels, (list: unknown[]) => areLabels(list) && list.length === outputs) as never;
    this.preprocessing = take('preprocessing', 'an object whose version is a whole number', isVersioned) as never;
    this.history = withNumbers(readMetadata('history', saved.history, 'a list of epochs', isHistory) ?? []) as never;
  }

  /** The number of the latest epoch in the model's life. */
  get epochs(): number {
    return this.history.at(-1)?.epoch ?? 0;
  }

  texts(): MetadataTexts {
    const spell = (_key: string, value: unknown): unknown =>
      typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
    const history = this.epochs > 0 ? JSON.stringify(this.history.slice(-SAVED_EPOCHS), spell) : undefined;
    return { ...this.fixed, history };
  }
}

/** Parses a member that is within its limits and `holds`. */
export function readMetadata(
  name: Name,
  text: string | undefined,
  expected: string,
  holds: (value: never) => boolean,
  code: ErrorCode = 'invalidFile',
): object | undefined {
  if (text === undefined) return undefined;
  const place = `${code === 'invalidFile' ? 'the model file is damaged' : 'model options'}: ${name}`;
  checkSize(name, text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // It is refused below, like any other wrong value.
  }
  checkPlain(value, place, code);
  if (value && holds(value as never)) return value;
  throw new HomegradError(code, `${place} must be ${expected}`);
}

/** Refuses metadata that a file could not give back. */
export function checkSizes(texts: MetadataTexts): void {
  for (const name of Object.keys(MAX_BYTES) as Name[]) checkSize(name, texts[name] ?? '');
}

function checkSize(name: Name, text: string): void {
  const most = MAX_BYTES[name];
  if (text.length <= most && new TextEncoder().encode(text).length <= most) return;
  throw new HomegradError('tooLarge', `${name} takes more than ${most} bytes as JSON; keep less with the model`);
}

function textOf(name: Name, value: unknown): string {
  checkPlain(value, `model options: ${name}`, 'invalidOption');
  return JSON.stringify(value);
}

/** Refuses what JSON would not give back as it was. */
function checkPlain(value: unknown, place: string, code: ErrorCode, depth = 0): void {
  const kind = classOf(value);
  const isContainer = kind === 'Array' || kind === 'Object';
  if (isContainer && depth < MAX_DEPTH) {
    for (const item of Object.values(value as object)) checkPlain(item, place, code, depth + 1);
  } else if (!['String', 'Boolean', 'null', 'undefined'].includes(kind) && !Number.isFinite(value)) {
    const found = isContainer ? `more than ${MAX_DEPTH} levels` : kind === 'Number' ? String(value) : `a ${kind}`;
    throw new HomegradError(code, `${place} must be plain JSON, but holds ${found}`);
  }
}
