// `homegrad evaluate`: measures a saved model on labelled data.

import { defineCommand } from './command.js';
import { loadDataset, rowCount, shapedFor } from './data.js';
import { at } from './failure.js';
import { backendFlag, jsonFlag, threadsFlag } from './flags.js';
import { kindOfModel, readFlags } from './kinds/index.js';
import { withModelFile } from './model-file.js';
import { count, describeMetrics, print } from './terminal.js';

export const evaluate = defineCommand({
  name: 'evaluate',
  summary: "measure a model's loss and accuracy",
  details: `Measures a saved model's loss and accuracy. DATA is of the kind that it was trained on, with the
answers. Of a folder of IDX files, the test pair is used.`,
  operands: ['MODEL', 'DATA'],
  flags: { ...readFlags, backend: backendFlag, threads: threadsFlag, json: jsonFlag },

  run: ({ MODEL, DATA, backend, threads, json, ...flags }) =>
    withModelFile(MODEL, { backend, threads }, async (model) => {
      const kind = kindOfModel(model, flags);
      if (kind) {
        const output = await at(DATA, () => kind.evaluate(model, DATA, { ...flags, backend, threads }));
        return print(json ? JSON.stringify({ ...output.json, backend: model.backend }) : output.text);
      }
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
