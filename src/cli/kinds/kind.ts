// What the command line needs to know about one kind of data.

import type { Problem } from '../../data/index.js';
import type { Model } from '../../index.js';
import type { Flag } from '../command.js';
import type { Schema } from '../schema.js';

/** A result in both of its forms. `json` is an object, whose members join those of the command. */
export interface Output {
  json: object;
  text: string;
}

/** The values of all flags, by name. One that was not given has its fallback. */
export type Flags = Readonly<Record<string, unknown>>;

/** A problem, and how to tell of its score. */
export interface Prepared<Report = unknown> {
  problem: Problem<Report>;
  /** The files that were read, which the model must not overwrite. */
  files: string[];
  describe(report: Report): Output | Promise<Output>;
}

/** Each call may throw a `Failure` or a `HomegradError`. Warnings go to `note`, except for a problem's own. */
export interface DataKind {
  name: Problem['kind'];
  /** For the help text: "a CSV, TSV, xlsx or JSON table". */
  summary: string;
  /** Those that reading needs, which all four commands take, and those of `train` alone. Kinds may share a flag. */
  flags: { read?: Record<string, Flag<unknown>>; train?: Record<string, Flag<unknown>> };
  /** The names that `--model` may give, which `prepare` then finds in the flag `model`. */
  presets?: readonly string[];
  /** What `--schema` may declare, which `prepare` then finds in the flag `schema`. Privacy needs it. */
  schema?: { names: (keyof Schema)[]; example: string };
  /** Whether DATA is of this kind, judged quickly. `evaluate` and `predict` go by the model's kind instead. */
  claims(path: string, isFolder: boolean, flags: Flags): boolean | Promise<boolean>;
  inspect(path: string, flags: Flags): Promise<Output>;
  /** `flags` has `seed`, `backend` and `threads` too. */
  prepare(path: string, flags: Flags): Promise<Prepared>;
  evaluate(model: Model, path: string, flags: Flags): Promise<Output>;
  /** Whole lines of CSV, without the last line end. The header comes first, and starts with `prediction`. */
  predict(model: Model, path: string, flags: Flags): AsyncIterable<string>;
}
