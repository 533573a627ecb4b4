// `homegrad evaluate`: measures a saved model on labelled data.

import { defineCommand } from './command.js';
import { loadDataset, rowCount, shapedFor } from './data.js';
import { at } from './failure.js';
import { backendFlag, jsonFlag, threadsFlag } from './flags.js';
import { withModelFile } from './model-file.js';
import { count, describeMetrics, print } from './terminal.js';

export const evaluate = defineCommand({
  name: 'evaluate',
  summary: "measure a model's loss and accuracy",
  details: `Measures a saved model's loss and accuracy. DATA is a folder of IDX files, whose test pair is used, or a file of
images with its labels beside it.`,
  operands: ['MODEL', 'DATA'],
  flags: { backend: backendFlag, threads: threadsFlag, json: jsonFlag },

  run: ({ MODEL, DATA, backend, threads, json }) =>
    withModelFile(MODEL, { backend, threads }, async (model) => {
      const { x, y } = await loadDataset(DATA, 'test');
      const metrics = await at(DATA, () => model.evaluate({ x: shapedFor(model.spec, x), y }));
      const rows = rowCount(x);
      await print(
        json
          ? JSON.stringify({ ...metrics, rows, backend: model.backend })
          : `${count(rows, 'example')}: ${describeMetrics(metrics)}`,
      );
    }),
});
