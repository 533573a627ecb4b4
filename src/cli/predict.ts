// `homegrad predict`: writes a saved model's answers as CSV.

import type { Loss } from '../index.js';
import { defineCommand } from './command.js';
import { loadExamples, rowCount, shapedFor } from './data.js';
import { at } from './failure.js';
import { backendFlag, threadsFlag } from './flags.js';
import { kindOfModel, readFlags } from './kinds/index.js';
import { withModelFile } from './model-file.js';
import { print } from './terminal.js';

const ROWS_PER_WRITE = 1024;

interface Columns {
  names: string[];
  cells(outputs: number[]): number[];
}

/** The built-in loss whose predictions are of the same kind. */
function kindOf(loss: Loss): string {
  if (typeof loss === 'string') return loss;
  if (loss.type !== 'custom') return loss.type;
  return { value: 'mse', label: 'crossEntropy', probability: 'binaryCrossEntropy' }[loss.targets ?? 'value'];
}

/** The columns for a model with `width` outputs, in rows of `last`. The first is always `prediction`. */
function columnsFor(loss: Loss, width: number, last: number): Columns {
  const numbered = (name: string): string[] => Array.from({ length: width }, (_, i) => `${name}_${i}`);
  const predictions = ['prediction', ...numbered('prediction').slice(1)];
  const argmax = (values: number[]): number => values.indexOf(values.reduce((a, b) => Math.max(a, b)));
  switch (kindOf(loss)) {
    case 'crossEntropy': {
      // A sequence has a class at each step.
      const steps = predictions.slice(0, width / last);
      return {
        names: [...steps, ...numbered('probability')],
        cells: (outputs) => [...steps.map((_, i) => argmax(outputs.slice(i * last, (i + 1) * last))), ...outputs],
      };
    }
    case 'binaryCrossEntropy':
      return {
        names: [...predictions, ...(width === 1 ? ['probability'] : numbered('probability'))],
        cells: (outputs) => [...outputs.map((probability) => Number(probability > 0.5)), ...outputs],
      };
    default:
      return { names: predictions, cells: (outputs) => outputs };
  }
}

/** Seven digits are all that a float32 holds. */
const format = (value: number): string => String(Number(value.toPrecision(7)));

export const predict = defineCommand({
  name: 'predict',
  summary: "write a model's predictions as CSV",
  details: `Writes CSV to standard output, one row for each example: the prediction, then a classifier's probabilities.
DATA is of the kind that the model was trained on. Of a folder of IDX files, the test images are used.`,
  operands: ['MODEL', 'DATA'],
  flags: { ...readFlags, backend: backendFlag, threads: threadsFlag },

  run: ({ MODEL, DATA, backend, threads, ...flags }) =>
    withModelFile(MODEL, { backend, threads }, async (model) => {
      const kind = kindOfModel(model, flags);
      if (kind) {
        return at(DATA, async () => {
          for await (const lines of kind.predict(model, DATA, { ...flags, backend, threads })) await print(lines);
        });
      }
      const x = shapedFor(model.spec, await loadExamples(DATA));
      const { data, shape } = await at(DATA, () => model.predict(x));
      const rows = rowCount(x);
      const width = data.length / rows;
      const columns = columnsFor(model.spec.loss, width, shape.at(-1) ?? width);
      const line = (row: number): string =>
        columns
          .cells([...data.subarray(row * width, (row + 1) * width)])
          .map(format)
          .join(',');

      await print(columns.names.join(','));
      for (let first = 0; first < rows; first += ROWS_PER_WRITE) {
        const length = Math.min(ROWS_PER_WRITE, rows - first);
        await print(Array.from({ length }, (_, i) => line(first + i)).join('\n'));
      }
    }),
});
