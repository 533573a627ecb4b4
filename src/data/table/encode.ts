// Fits the rules that turn columns into inputs, and applies them. core/data/table/encoding.h holds the arithmetic.

import type { CoreModule } from '../../base/core/module.js';
import type { FloatTensor } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { breather, type Work } from '../work.js';
import { evenSample, isCoded, quoted, take } from '../columns/columns.js';
import type { TableInput } from './learn-types.js';
import type { Column } from '../columns/types.js';

/** The values that go to the core at a time. A slice of the result then stays in the processor's cache. */
const SLICE_VALUES = 2 ** 16;
/** The training rows that a number's median, mean and deviation are taken from. */
const SCALING_SAMPLE = 100_000;
const [MISSING_LEVEL, UNKNOWN_LEVEL] = [-1, -2];

/** A rule for each column that varies in the `training` rows. `rows` counts all that will be encoded. */
export async function fitInputs(
  core: CoreModule<'tables'>,
  columns: Column[],
  { training, rows }: { training: Int32Array; rows: number },
  work: Work,
): Promise<{ inputs: TableInput[]; warnings: DataWarning[] }> {
  const breathe = breather(work);
  const sample = evenSample(training, SCALING_SAMPLE);
  const [numbers, codes] = [new Float64Array(sample.length), new Int32Array(training.length)];
  const inputs: TableInput[] = [];
  const warnings: DataWarning[] = [];
  for (const column of columns) {
    await breathe();
    const { name } = column;
    let input: TableInput | undefined;
    if (isCoded(column)) {
      const ranked = core.call('rankLevels', take(column.codes, training, codes));
      const [levels, flagsMissing] = [Array.from(ranked, (code) => column.levels[code]), codes.includes(-1)];
      if (levels.length + Number(flagsMissing) > 1) input = { name, type: 'category', flagsMissing, levels };
    } else {
      const fit = (values: Float64Array) => core.call('fitNumbers', { values, isDate: column.type === 'date' });
      // What is rare may be absent from the sample.
      const rule = fit(take(column.values, sample, numbers)) ?? fit(take(column.values, training));
      const flagsMissing = column.missing > 0 && training.some((row) => Number.isNaN(column.values[row]));
      if (rule) input = { ...rule, name, flagsMissing };
    }
    if (input) inputs.push(input);
    else {
      const message = `column ${quoted(name)} is the same in every training row, so the model does not use it`;
      warnings.push({ code: 'unusedColumn', subject: name, message });
    }
  }

  const categories = inputs.filter((input) => input.type === 'category');
  const others = (input: TableInput): number => (input.type === 'category' ? 0 : 1 + 2 * input.periods.length);
  const width = inputs.reduce((sum, input) => sum + others(input) + Number(input.flagsMissing), 0);
  const levelCounts = categories.map(({ levels }) => levels.length);
  const limit = core.call('levelLimit', { rows, otherWidth: width, levelCounts });
  for (const { name, levels } of categories.filter((input) => input.levels.length > limit)) {
    const message = `column ${quoted(name)} has ${levels.length} categories; the model knows the ${limit} most frequent, and treats the rest alike`;
    warnings.push({ code: 'manyCategories', subject: name, message });
    levels.length = limit;
  }
  return { inputs, warnings };
}

/** Encodes rows of `columns`, one for each input, whose levels are spelled as the inputs spell them. */
export class Encoder {
  /** Of each input. */
  readonly widths: number[];
  readonly width: number;
  /** For a category, each code's position among the input's levels. */
  private readonly positions: (Int32Array | undefined)[];

  constructor(
    private readonly core: CoreModule<'tables'>,
    { version, inputs }: { version: number; inputs: TableInput[] },
    private readonly columns: Column[],
  ) {
    this.widths = core.call('useInputs', { preprocessing: { version, inputs } });
    this.width = this.widths.reduce((sum, width) => sum + width);
    this.positions = inputs.map((input, i) => {
      const column = columns[i];
      if (input.type !== 'category' || !isCoded(column)) return undefined;
      const known = new Map(input.levels.map((level, position) => [level, position]));
      return Int32Array.from(column.levels, (level) => known.get(level) ?? UNKNOWN_LEVEL);
    });
  }

  async encode(rows: Int32Array, work: Work): Promise<FloatTensor> {
    const breathe = breather(work);
    const step = Math.max(64, Math.floor(SLICE_VALUES / this.width));
    const data = new Float32Array(rows.length * this.width);
    const categories = this.columns.filter(isCoded).length;
    const allNumbers = new Float64Array((this.columns.length - categories) * Math.min(step, rows.length));
    const allPositions = new Int32Array(categories * Math.min(step, rows.length));
    for (let first = 0; first < rows.length; first += step) {
      await breathe();
      const part = rows.subarray(first, first + step);
      let [numbered, coded] = [0, 0];
      this.columns.forEach((column, i) => {
        if (isCoded(column)) {
          takeLevels(
            column.codes,
            this.positions[i] as Int32Array,
            part,
            allPositions.subarray(coded, (coded += part.length)),
          );
        } else take(column.values, part, allNumbers.subarray(numbered, (numbered += part.length)));
      });
      const request = {
        rows: part.length,
        numbers: allNumbers.subarray(0, numbered),
        positions: allPositions.subarray(0, coded),
      };
      data.set(this.core.call('encodeRows', request), first * this.width);
    }
    return { shape: [rows.length, this.width], data };
  }

  /** The categories that the model does not know, by column. */
  unknownLevels(): DataWarning[] {
    return this.columns.flatMap((column, i) => {
      const positions = this.positions[i];
      if (!positions || !isCoded(column)) return [];
      const unknown = column.levels.filter((_, code) => positions[code] === UNKNOWN_LEVEL);
      if (unknown.length === 0) return [];
      const list =
        unknown.slice(0, 3).map(quoted).join(', ') + (unknown.length > 3 ? ` and ${unknown.length - 3} more` : '');
      const message = `column ${quoted(column.name)} holds ${list}, which the model did not learn; those rows are judged by their other columns`;
      return [{ code: 'unseenCategory', subject: column.name, message }];
    });
  }
}

function takeLevels(codes: Int32Array, positions: Int32Array, rows: Int32Array, into: Int32Array): void {
  for (let i = 0; i < rows.length; i++) {
    const code = codes[rows[i]];
    into[i] = code < 0 ? MISSING_LEVEL : positions[code];
  }
}
