// `homegrad predict`: writes a saved model's answers as CSV.

// The package's own csvLine notes its call site, which for each of a million rows takes longer than the rest.
import { csvLine } from '../data/csv.js';
import { answerTable } from '../data/index.js';
import { defineCommand } from './command.js';
import { callsOfUse, useModel } from './data.js';
import { Failure } from './failure.js';
import { backendFlag, threadsFlag } from './flags.js';
import { sectionsOf } from './kind-flags.js';
import { withModelFile } from './model-file.js';
import { print } from './terminal.js';

const ROWS_PER_WRITE = 1024;

export const predict = defineCommand({
  name: 'predict',
  summary: "write a model's predictions as CSV",
  details: `Writes CSV to standard output, one row for each example: the prediction, then a classifier's probabilities.
DATA is of the kind that the model was trained on. Of a folder of IDX files, the test images are used.`,
  operands: ['MODEL', 'DATA'],
  flags: { backend: backendFlag, threads: threadsFlag },
  sections: sectionsOf(callsOfUse('predict')),

  run: ({ MODEL, DATA, backend, threads, ...flags }) =>
    withModelFile(MODEL, { backend, threads }, async (model) => {
      const { result, skipped } = await useModel(model, 'predict', DATA, flags);
      const table = await answerTable(model, result as object);
      if (table.rows === 0 && skipped > 0) throw new Failure(`${DATA}: no file could be read`);
      await print(csvLine(table.header));
      for (let first = 0; first < table.rows; first += ROWS_PER_WRITE) {
        const length = Math.min(ROWS_PER_WRITE, table.rows - first);
        await print(Array.from({ length }, (_, i) => csvLine(table.cells(first + i))).join('\n'));
      }
    }),
});
