// Applies a table's stored preprocessing, a slice of rows at a time. core/data/table/encoder.h has the rules.

import { sharedCore } from '../../base/core/shared.js';
import type { Dataset, FloatTensor } from '../../index.js';
import type { Table, TableSchema } from '../columns/types.js';
import { type Pipeline, withDataset } from '../dataset.js';
import type { DataWarning } from '../problem.js';
import { pause, type Work } from '../work.js';
import type { TablePreprocessing } from './learn-types.js';

/** The values that the core encodes at a time. A slice then stays in the processor's cache. */
const SLICE_VALUES = 2 ** 16;

export interface Layout {
  /** How to read rows: the inputs' columns, then any target's. */
  schema: TableSchema;
  /** Of each input. */
  widths: number[];
}

const layouts = new WeakMap<TablePreprocessing, Layout>();
/** The preprocessing that each instance has read. */
const inUse = new WeakMap<Pipeline, TablePreprocessing>();

/** The baselines are large, and no part of the encoding. */
const rulesOf = (preprocessing: TablePreprocessing): object => ({ ...preprocessing, baselines: undefined });

/** Rejects with `invalidFile` or `unsupportedVersion` for a preprocessing that cannot be followed. */
export async function layoutOf(preprocessing: TablePreprocessing): Promise<Layout> {
  const core = await sharedCore('pipeline');
  const layout =
    layouts.get(preprocessing) ?? core.call('describePreprocessing', { preprocessing: rulesOf(preprocessing) });
  layouts.set(preprocessing, layout);
  return layout;
}

/** A network's outputs as answers: bounded, and in the target's units. Probabilities stay as they are. */
export async function inUnits({ target }: TablePreprocessing, outputs: ArrayLike<number>): Promise<Float64Array> {
  const [core, answers] = [await sharedCore('pipeline'), Float64Array.from(outputs)];
  for (let first = 0; target.scale !== undefined && first < answers.length; first += SLICE_VALUES) {
    answers.set(core.call('decodeOutputs', { target, outputs: answers.subarray(first, first + SLICE_VALUES) }), first);
  }
  return answers;
}

/** Encodes an instance's Dataset. Rows are positions in it, and an input with no column is missing in every row. */
export class TableEncoder {
  readonly width: number;
  /** `unseenCategory`, and what the calls below have added. */
  readonly warnings: DataWarning[];

  constructor(
    readonly core: Pipeline,
    preprocessing: TablePreprocessing,
    private readonly work: Work,
  ) {
    if (inUse.get(core) !== preprocessing) core.call('usePreprocessing', { preprocessing: rulesOf(preprocessing) });
    inUse.set(core, preprocessing);
    ({ width: this.width, warnings: this.warnings } = core.call('startEncoding'));
  }

  async inputs(rows: Int32Array): Promise<FloatTensor> {
    this.core.call('checkEncodedRows', rows.length);
    const step = Math.max(64, Math.floor(SLICE_VALUES / this.width));
    const data = new Float32Array(rows.length * this.width);
    for (let first = 0; first < rows.length; first += step) {
      await pause(this.work.signal);
      data.set(this.core.call('encodeInputs', rows.subarray(first, first + step)), first * this.width);
    }
    return { shape: [rows.length, this.width], data };
  }

  /** Whether each row is far outside what was learnt. */
  outside(rows: Int32Array): boolean[] {
    const { marks, warnings } = this.core.call('markOutside', rows);
    this.warnings.push(...warnings);
    return Array.from(marks, Boolean);
  }

  /**
   * Reads the target's column, and gives the rows with an answer to use. A class that the model lacks has the warning
   * `unseenClass`: to `learn` its rows are left out, and to `score` it is added to the labels.
   */
  readAnswers(
    known: readonly string[] | undefined,
    purpose: 'learn' | 'score',
  ): { rows: Int32Array; labels?: string[] } {
    const { warnings, ...answered } = this.core.call('readAnswers', { labels: known && [...known], purpose });
    this.warnings.push(...warnings);
    return answered;
  }

  /** Once the answers have been read: the rows as `fit` takes them, with their `actual` classes or values. */
  async examples(rows: Int32Array): Promise<Dataset & { x: FloatTensor; actual: Int32Array | Float64Array }> {
    const { classes, values, scaled } = this.core.call('encodeAnswers', rows);
    const [actual, data] = classes.length > 0 ? [classes, classes] : [values, scaled];
    return { x: await this.inputs(rows), y: { shape: [rows.length], data }, actual };
  }
}

/** Lends `use` an encoder of a table whose columns have the types of the preprocessing's schema. */
export function withEncoder<T>(
  table: Pick<Table, 'columns' | 'sourceRows'>,
  preprocessing: TablePreprocessing,
  work: Work,
  use: (encoder: TableEncoder) => T | Promise<T>,
): Promise<T> {
  return withDataset('pipeline', table, work, (core) => use(new TableEncoder(core, preprocessing, work)));
}
