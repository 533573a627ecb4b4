// Encodes a table by rules that were not fitted to it: declared ones, or those that a federation agreed on.

import type { CoreModule } from '../../base/core/module.js';
import { type Dataset, HomegradError } from '../../index.js';
import type { DeclaredColumn } from '../declared-types.js';
import { rangeOf, type Spread } from '../declared.js';
import type { DataWarning } from '../problem.js';
import { blankBaselines } from '../score/baselines.js';
import type { Work } from '../work.js';
import { isCoded, quoted, rowsText, take } from '../columns/columns.js';
import { Encoder } from './encode.js';
import type { TableInput, TablePreprocessing } from './learn-types.js';
import { foldName, labelFinder, listNames } from '../columns/names.js';
import type { Column, TableSchema } from '../columns/types.js';

/** A date's years are those of its declared range, or of two deviations about its mean. */
function yearsOf(column: DeclaredColumn | TableInput): [number, number] | null {
  const ends = 'mean' in column ? [-2, 2].map((k) => column.mean + k * column.scale) : rangeOf(column);
  const [first, last] = ends?.map((time) => new Date(time).getUTCFullYear()) ?? [];
  return first && last ? [first, last] : null;
}

/** It says nothing of how any file was written. A declared level is never a missing value, even if it is `NA`. */
export function schemaOf(columns: readonly (DeclaredColumn | TableInput)[]): TableSchema {
  return {
    version: 1,
    columns: columns.map((column) => {
      const { name, type } = column;
      if (type === 'date') return { name, type, format: { years: yearsOf(column) } };
      const levels = 'levels' in column ? column.levels : undefined;
      return levels ? { name, type, format: { notMissing: levels }, levels } : { name, type, format: {} };
    }),
  };
}

/** For reading a file as it is declared. A cell of another type is missing, and only `needed` columns must be there. */
export function lenientSchemaOf(
  columns: readonly DeclaredColumn[],
  needed: readonly string[],
  others: readonly string[] = [],
): TableSchema {
  const wanted = schemaOf(columns).columns.map((column) => ({ ...column, format: { ...column.format, strays: true } }));
  const isDeclared = (name: string): boolean => columns.some((column) => foldName(column.name) === foldName(name));
  const names = new Map(others.filter((name) => !isDeclared(name)).map((name) => [foldName(name), name]));
  const ids = Array.from(names.values(), (name) => ({ name, type: 'id' as const, format: {} }));
  return {
    version: 1,
    columns: [...wanted, ...ids].map((column) => ({ ...column, optional: !needed.includes(column.name) })),
    keepIds: true,
  };
}

/** A category that is missing is all zeros already, so only a number is flagged. */
export function inputFor(
  core: CoreModule<'tables'>,
  column: DeclaredColumn,
  spread?: Spread,
  flagsMissing = true,
): TableInput {
  const { name, type } = column;
  if (type === 'category') return { name, type, flagsMissing: false, levels: column.levels ?? [] };
  const { mean = 0, deviation = 0 } = spread ?? {};
  return { ...core.call('givenNumbers', { mean, deviation, isDate: type === 'date' }), name, flagsMissing };
}

/** The target has `labels`, or else a `spread`. */
export function preprocessingFor(
  inputs: TableInput[],
  { name, labels, spread }: { name: string; labels: string[] | undefined; spread: Spread | undefined },
): TablePreprocessing {
  const answer: DeclaredColumn = labels ? { name, type: 'category', levels: labels } : { name, type: 'number' };
  return {
    kind: 'table',
    version: 1,
    schema: schemaOf([...inputs, answer]),
    inputs,
    target: labels ? { name } : { name, mean: spread?.mean, scale: spread?.deviation },
    baselines: blankBaselines(labels ? 'classes' : 'values', labels?.length ?? 1),
  };
}

export const widthOf = (core: CoreModule<'tables'>, { version, inputs }: TablePreprocessing): number =>
  core.call('useInputs', { preprocessing: { version, inputs } }).reduce((sum, width) => sum + width);

/** A table under given rules. `columns` are conformed to the inputs, and then to the target. */
export class GivenTable {
  readonly encoder: Encoder;
  /** For each row: a position among the labels or -1, or a value or NaN. */
  readonly answers: Int32Array | Float64Array;
  readonly warnings: DataWarning[];

  constructor(
    core: CoreModule<'tables'>,
    private readonly preprocessing: TablePreprocessing,
    labels: readonly string[] | undefined,
    columns: Column[],
  ) {
    const target = columns[columns.length - 1];
    this.encoder = new Encoder(core, preprocessing, columns.slice(0, -1));
    this.warnings = this.encoder.unknownLevels();
    const rows = (isCoded(target) ? target.codes : target.values).length;
    core.call('levelLimit', { rows, otherWidth: this.encoder.width, levelCounts: [] });
    if (!isCoded(target)) {
      this.answers = target.values;
      return;
    }
    const positions = target.levels.map(labelFinder(labels ?? []));
    this.answers = target.codes.map((code) => (code < 0 ? -1 : positions[code]));
    const unknown = target.levels.filter((_, code) => positions[code] < 0);
    const lost = this.answers.filter((position) => position < 0).length - target.missing;
    if (lost === 0) return;
    const problem = `the target ${quoted(target.name)} holds ${listNames(unknown)} in ${rowsText(lost)}, and the classes are ${listNames(labels ?? [])}`;
    if (lost + target.missing === rows) throw new HomegradError('invalidData', `${problem}; spell them alike`);
    this.warnings.push({ code: 'unseenClass', subject: target.name, message: `${problem}; those rows are left out` });
  }

  /** Those of the rows that have an answer which the model can give. */
  usable(rows: Int32Array): Int32Array {
    const { answers } = this;
    return rows.filter((row) => (answers instanceof Int32Array ? answers[row] >= 0 : !Number.isNaN(answers[row])));
  }

  async encode(rows: Int32Array, work: Work): Promise<Dataset> {
    const { mean = 0, scale = 1 } = this.preprocessing.target;
    const answers = take(this.answers, rows);
    const y =
      answers instanceof Int32Array ? answers : new Float32Array(answers.map((value) => (value - mean) / scale));
    return { x: await this.encoder.encode(rows, work), y: { shape: [rows.length], data: y } };
  }
}
