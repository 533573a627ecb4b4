// `homegrad train`: fits a model to the data and saves it. An interruption saves the finished steps.

import { timed } from '../base/stages.js';
import { describe } from '../data/index.js';
import type { FitOptions } from '../index.js';
import { prepareCheckpoint } from './checkpoint.js';
import { defineCommand } from './command.js';
import { at } from './failure.js';
import { fitWithProgress } from './fit.js';
import {
  backendFlag,
  jsonFlag,
  optionFlag,
  optional,
  precisionFlag,
  settledFlag,
  textFlag,
  threadsFlag,
} from './flags.js';
import { KIND_LIST, sectionsOf } from './kind-flags.js';
import { CALLS, NETWORKS, trainingJobFor } from './training-job.js';
import { prepareModelFile } from './model-file.js';
import { describePrivacy, privacyFlags, privacyOf, warnOfDelta } from './privacy.js';
import { count, describeMetrics, note, print } from './terminal.js';

type Changes = Record<'epochs' | 'batchSize' | 'learningRate', number | undefined>;

function changed(
  fit: FitOptions,
  { epochs = fit.epochs, batchSize = fit.batchSize, learningRate }: Changes,
): FitOptions {
  const optimizer = fit.optimizer ?? { type: 'adam' };
  return { ...fit, epochs, batchSize, optimizer: learningRate ? { ...optimizer, learningRate } : optimizer };
}

export const train = defineCommand({
  name: 'train',
  summary: 'train a model and save it',
  details: `Trains a model and saves it. Ctrl-C stops early and saves the finished steps. DATA is one of:
${KIND_LIST}`,
  operands: ['DATA'],
  flags: {
    model: optional(textFlag([...NETWORKS, 'SPEC.json'].join('|'), 'the network (default: to suit the data)', '')),
    epochs: optionFlag('FitOptions.epochs', 'the most passes over the data (default: to suit the data; 10 for IDX)'),
    'batch-size': optionFlag('FitOptions.batchSize', 'examples in a step (default: to suit the data; 64 for IDX)'),
    'learning-rate': optionFlag(
      'Optimizer.adam.learningRate',
      'the learning rate (default: to suit the data; 0.001 for IDX)',
    ),
    folds: optionFlag('CrossValidateOptions.folds', 'also cross-validate a table in this many folds (default: none)'),
    ...privacyFlags,
    seed: settledFlag('ModelOptions.seed', 'fixes the split, the first weights and the shuffling', 1),
    backend: backendFlag,
    precision: precisionFlag,
    threads: threadsFlag,
    out: textFlag('MODEL', 'where to save the model', 'model.safetensors'),
    checkpoint: optional(
      textFlag('PATH', 'save to PATH.safetensors during training, and go on from it if it exists', ''),
    ),
    'checkpoint-every': settledFlag('CheckpointOptions.everySeconds', 'seconds between two checkpoints'),
    profile: { help: 'time one training step by kernel and by stage, and train nothing', fallback: false },
    json: jsonFlag,
  },
  sections: sectionsOf(CALLS),

  async run(flags) {
    const { DATA, epochs, 'batch-size': batchSize, 'learning-rate': learningRate } = flags;
    const { seed, backend, precision, out, json } = flags;
    // Any other flag's text may name a file that is read.
    const texts = Object.entries(flags).filter(([name]) => name !== 'out' && name !== 'checkpoint');
    const inputs = texts.flatMap(([, value]) => (typeof value === 'string' ? [value] : []));
    const save = flags.profile ? undefined : await prepareModelFile(out, inputs);
    const begin =
      flags.checkpoint && save && (await prepareCheckpoint(flags.checkpoint, flags['checkpoint-every'], out));
    const privacy = await privacyOf(flags);
    const job = await trainingJobFor(DATA, flags, privacy);
    const modelOptions = { backend, precision, threads: flags.threads, seed };
    const options = { ...changed(job.problem.fit, { epochs, batchSize, learningRate }), ...(privacy && { privacy }) };
    const started = begin ? await begin(job, modelOptions, options) : undefined;
    const model = started?.model ?? (await job.create(modelOptions));
    try {
      const { data } = job.problem;
      const [rows] = data.x.shape;
      note(
        `${save ? 'Training' : 'Profiling'} ${flags.model ?? 'a model'} on ${count(rows, 'example')}, on ${model.backend}`,
      );
      if (model.precision !== precision)
        note(`${model.backend} has no ${precision}, so this run is in ${model.precision}; try --backend webgpu`);
      const began = performance.now();
      if (privacy) warnOfDelta(privacy, rows);
      if (!save) {
        const profile = await at(DATA, () => model.profile(data, options));
        return await print(json ? JSON.stringify(profile) : await describe('profile', profile));
      }
      const { history, findings, steps, exhausted, interruption, failure } = await at(DATA, () =>
        fitWithProgress(started?.trainer ?? model, data, options),
      );
      const seconds = (performance.now() - began) / 1000;

      if (failure) {
        // A model whose device or weights are gone has nothing to save.
        const bytes = steps > 0 ? await job.save(model).catch(() => undefined) : undefined;
        note(bytes ? `Saved the last good weights as ${await save(bytes, 'failed')}` : 'No model was saved');
        throw failure;
      }
      if (interruption) {
        process.exitCode = interruption;
        if (steps === 0) return note(`Interrupted before the first step, so ${out} was not written`);
      }
      const path = await timed('saving', async () =>
        save(await job.save(model), interruption ? 'interrupted' : 'finished'),
      );

      const last = history.at(-1);
      const interrupted = interruption !== undefined;
      const score = await job.summarize(interrupted ? undefined : model);
      const spent = privacy && model.privacy && (await describePrivacy(privacy, model.privacy, exhausted));
      if (json) {
        const outcome = {
          epochs: history.length,
          steps,
          seconds,
          interrupted,
          loss: last?.loss,
          accuracy: last?.accuracy,
        };
        const run = { model: path, backend: model.backend, seed, rows, ...outcome };
        await print(JSON.stringify({ ...run, ...score, rows, steps, ...spent?.json, history, findings }));
      } else {
        const outcome = last && !interrupted ? `training ${describeMetrics(last)}` : 'interrupted';
        await print(`Saved ${path} after ${count(steps, 'step')} in ${seconds.toFixed(1)} s: ${outcome}`);
        if (!interrupted) await print(await describe('score', score));
        if (spent) await print(`\n${spent.text}`);
      }
    } finally {
      await model.dispose();
    }
  },
});
