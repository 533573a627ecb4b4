// `homegrad evaluate`: measures a saved model on labelled data.

import { describe } from '../data/index.js';
import { defineCommand } from './command.js';
import { callsOfUse, useModel } from './data.js';
import { backendFlag, jsonFlag, threadsFlag } from './flags.js';
import { sectionsOf } from './kind-flags.js';
import { withModelFile } from './model-file.js';
import { print } from './terminal.js';

export const evaluate = defineCommand({
  name: 'evaluate',
  summary: "measure a model's loss and accuracy",
  details: `Measures a saved model's loss and accuracy. DATA is of the kind that it was trained on, with the
answers. Of a folder of IDX files, the test pair is used.`,
  operands: ['MODEL', 'DATA'],
  flags: { backend: backendFlag, threads: threadsFlag, json: jsonFlag },
  sections: sectionsOf(callsOfUse('evaluate')),

  run: ({ MODEL, DATA, backend, threads, json, ...flags }) =>
    withModelFile(MODEL, { backend, threads }, async (model) => {
      const { kind, result } = await useModel(model, 'evaluate', DATA, flags);
      const { examples } = result as { examples?: number };
      const summary = { rows: examples, ...kind.summarize(result, model.preprocessing), backend: model.backend };
      await print(json ? JSON.stringify(summary) : await describe('score', summary));
    }),
});
