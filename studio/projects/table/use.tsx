// Uses a table's model on a typed row, or on a new file.

import type { Model } from 'homegrad';
import { type CsvCell, predict, readTable, type Table, type WorkOptions } from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { cellOf } from '../sheets/format.js';
import { type Answers, NewFile, type UseProps } from '../sheets/new-file.js';
import type { Reading } from '../sheets/state.js';
import type { Trial } from '../sheets/unseen-score.js';
import { TypedRow } from './typed-row.js';

const t = messages({ en: { title: 'Predict for a new file' }, zh: { title: '对新文件做预测' } });

/** The spellings of a missing value that might also be someone's code or name. */
const BLANKS = ['NA', 'N/A', 'NaN', 'null', '?', '-', '.'];

/** Every column as text, so that ids and unused columns come back beside the predictions as they were written. */
async function readAsText(file: File, read: Reading, work: WorkOptions): Promise<Table> {
  // Only the names matter in the first reading, so any meaning will do for an ambiguous cell.
  const { columns } = await readTable(file, { ...read, ...work, decimal: '.', dateOrder: 'dmy', percent: 'divide' });
  const types = Object.fromEntries(columns.map(({ name }) => [name, 'text' as const]));
  return readTable(file, { ...read, ...work, types, matchCase: true, missing: undefined, notMissing: BLANKS });
}

/** `name`, or the like of it that no column has taken. */
const unused = (name: string, taken: string[]): string => (taken.includes(name) ? unused(`${name}_2`, taken) : name);

async function answer(model: Model, { file, read }: Trial, work: WorkOptions): Promise<Answers> {
  const result = await predict<'table'>(model, file, { ...read, ...work });
  const written = await readAsText(file, read, work);
  const positions = new Map(Array.from(written.sourceRows, (row, position) => [row, position]));

  const labels = result.task === 'regression' ? [] : result.labels;
  const answers = (i: number): CsvCell[] =>
    result.task === 'regression'
      ? [Number(result.predictions[i].toPrecision(7))]
      : [
          result.predictions[i],
          ...labels.map((_, k) => Number(result.probabilities[i * labels.length + k].toFixed(4))),
        ];
  const names = written.columns.map(({ name }) => name);
  const added = ['prediction', ...labels.map((label) => `probability_${label}`)].map((name) => unused(name, names));
  return {
    header: [...added, ...names],
    count: result.predictions.length,
    row: (i) => {
      const position = positions.get(result.sourceRows[i]);
      return [
        ...answers(i),
        ...written.columns.map((column) => (position === undefined ? null : cellOf(column, position))),
      ];
    },
    warnings: result.warnings,
  };
}

export function Use(props: UseProps): JSX.Element {
  return (
    <>
      <TypedRow model={props.model} />
      <NewFile title={t.title} answer={answer} {...props} />
    </>
  );
}
