// One row of the registry: all that the library, the command line, federations and the studio know of a kind of data.

import { HomegradError, type Dataset, type Model, type Preprocessing } from '../index.js';
import type { TableSchema } from './columns/types.js';
import type { CsvCell } from './csv.js';
import type { DataWarning, Problem } from './problem.js';
import type { DataSource } from './source.js';

/** The options of all of a kind's calls together, by name. */
export type KindOptions = Readonly<Record<string, unknown>>;

/** The calls that take options. */
export type KindCall = 'read' | 'inspect' | 'prepare' | 'crossValidate' | 'predict' | 'evaluate';

/** A flag that mirrors no declared option. With `sets` it is a switch, and otherwise it gives the option of its name a text. */
export type KindFlag = { help: string } & ({ sets: KindOptions } | { placeholder: string });

/** Answers as rows of cells. The first column is `prediction`. */
export interface AnswerTable {
  header: string[];
  rows: number;
  cells(row: number): CsvCell[];
}

/** A problem. That of tensors, which need no encoding and come with their own test part, lacks some members. */
export type KindProblem<Report = unknown> = Omit<Problem<Report>, 'kind' | 'preprocessing' | 'score'> &
  Partial<Pick<Problem<Report>, 'preprocessing' | 'score'>>;

/** All that is needed of a model to encode data for it. */
export type SavedEncoding = Pick<Model, 'preprocessing' | 'labels'>;

/** Raw examples with their answers, as a saved model takes them. */
export interface EncodedExamples extends Dataset {
  warnings: DataWarning[];
  /** Makes up so many inputs like those that the model was trained on, from its stored statistics, for `learn` to
   * rehearse. Without it, rows and sequences of floats are taken to be standardised. */
  invent?: (count: number) => Promise<Float32Array>;
}

/** What a kind does with a saved model. Each call takes what `open` gives, and the kind's own raw data. */
export interface KindUse<Answers = unknown, Report = unknown> {
  /** Encodes the input, runs the model and decodes its outputs: one answer for each example, and none for none. */
  predict(model: Model, input: unknown, options?: object): Promise<Answers>;
  evaluate(model: Model, input: unknown, options?: object): Promise<Report>;
  /** For `learn`. It takes the input and options of `evaluate`, and fails, or warns `unseenClass`, at a new class. */
  encode?(model: SavedEncoding, input: unknown, options?: object): Promise<EncodedExamples>;
  /** For a kind that reads tables: the schema by which `evaluate` reads a file. */
  schemaOf?(model: SavedEncoding): Promise<TableSchema>;
}

/** A kind of data. Its file is loaded to ask whether it claims some files, so it imports heavy code on demand. */
export interface KindDef<Data = unknown, Answers = unknown, Report = unknown> {
  /** As in "a CSV, TSV, xlsx or JSON table". */
  summary: string;
  /** The declared type of each call's options. `npm run generate` makes a flag of each plain option in them. */
  options: Partial<Record<KindCall, `${string}Options`>>;
  flags?: Record<string, KindFlag>;
  /** The built-in networks that may be asked for by name. `prepare` gets the choice as its option `network`. */
  networks?: readonly string[];
  /** The options that declare the data, so that nothing is fitted to it, with an example in JSON. Privacy needs them. */
  declared?: {
    names: readonly string[];
    example: string;
    /** Whether a spec of the caller's says as much. */ orSpec?: true;
  };

  /** Whether the files are of this kind, judged quickly. The kinds before it in the registry have declined. */
  claims(source: DataSource, options: KindOptions): boolean | Promise<boolean>;
  /** The files as `read`, `predict` and `evaluate` take them, and any options that follow from the given ones. */
  open(source: DataSource, options: KindOptions): Promise<{ input: unknown; options?: KindOptions }>;
  read(input: unknown, options?: object): Promise<Data>;
  /** Where only reading shows that the data is of another kind, which reads alike: that kind, and options for it. */
  handOver?(data: Data, options: KindOptions): { name: string; options: KindOptions } | undefined;
  /** What the data holds, as plain JSON. core/report/describe.h lists the members that `describe` puts in words. */
  inspect(data: Data, options?: object): Promise<{ warnings: readonly { message: string }[] }>;
  prepare(data: Data, options?: object): Promise<KindProblem<Report>>;
  crossValidate?(data: Data, options?: object): Promise<object>;
  /** A report as plain JSON, with nothing by example. */
  summarize(report: Report, preprocessing: Preprocessing | undefined): object;
  /** Any columns `outside` and `kept` are added to these. */
  tabulate(answers: Answers, model: Model): AnswerTable;
  use(): Promise<KindUse<Answers, Report>>;
}

/** For options that cannot go together, whatever the data is. The command line shows its usage for such an error. */
export const misuse = (message: string): HomegradError =>
  Object.assign(new HomegradError('invalidOption', message), { isMisuse: true });
