// `homegrad train`: fits a model to the data and saves it. An interruption saves the finished steps.

import { constants } from 'node:os';
import {
  createModel,
  type Dataset,
  type EpochMetrics,
  type Finding,
  type FitOptions,
  HomegradError,
  type Model,
  type Progress,
} from '../index.js';
import { openCheckpoint, resumedModel } from './checkpoint.js';
import { defineCommand } from './command.js';
import { loadDataset, rowCount, shapedFor } from './data.js';
import { at, Failure } from './failure.js';
import { describeFinding } from './findings.js';
import { backendFlag, integerFlag, jsonFlag, positiveFlag, precisionFlag, textFlag, threadsFlag } from './flags.js';
import { prepareModelFile } from './model-file.js';
import { describeProfile } from './profile.js';
import { chooseSpec, PRESET_NAMES } from './specs.js';
import { count, describeMetrics, note, print, ProgressBar } from './terminal.js';

interface Run {
  history: EpochMetrics[];
  findings: Finding[];
  steps: number;
  /** The signal that cut the run short, if any. */
  interruption?: NodeJS.Signals;
}

async function fitWithProgress(
  model: Pick<Model, 'fit'>,
  data: Dataset,
  options: FitOptions & { epochs: number; batchSize: number },
): Promise<Run> {
  const run: Run = { history: [], findings: [], steps: 0 };
  const bar = new ProgressBar(options.epochs);
  const onEpoch = (metrics: EpochMetrics): void => {
    run.history.push(metrics);
    bar.finishEpoch(metrics);
  };
  const onProgress = (progress: Progress): void => {
    run.steps = progress.step;
    bar.update(progress);
  };

  const onFinding = (finding: Finding): void => {
    run.findings.push(finding);
    bar.clear();
    note(describeFinding(finding));
  };

  // The handlers stay while the model is saved: npm and npx pass one Ctrl-C on as a second signal.
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      run.interruption ??= signal;
      controller.abort();
    });
  }

  try {
    run.history = (
      await model.fit(data, { ...options, onProgress, onEpoch, onFinding, signal: controller.signal })
    ).history;
  } catch (error) {
    if (!(error instanceof HomegradError && error.code === 'aborted')) throw error;
  } finally {
    bar.clear();
  }
  if (run.findings.some(({ symptom }) => symptom === 'diverged')) {
    throw new Failure('training diverged, so no model was saved');
  }
  return run;
}

export const train = defineCommand({
  name: 'train',
  summary: 'train a model and save it',
  details: `Trains a model with Adam and saves it. DATA is a folder of IDX files, whose training pair is used, or a file of
images with its labels beside it. Ctrl-C stops early and saves the finished steps.`,
  operands: ['DATA'],
  flags: {
    model: textFlag([...PRESET_NAMES, 'SPEC.json'].join('|'), 'the network', 'mlp'),
    epochs: integerFlag('passes over the data', 10, 1),
    'batch-size': integerFlag('examples in a step', 64, 1),
    'learning-rate': positiveFlag("Adam's learning rate", 0.001),
    seed: integerFlag('fixes the first weights and the shuffling', 1, 0),
    backend: backendFlag,
    precision: precisionFlag,
    threads: threadsFlag,
    out: textFlag('MODEL', 'where to save the model', 'model.safetensors'),
    checkpoint: {
      ...textFlag('PATH', 'save to PATH.safetensors during training, and go on from it if it exists', ''),
      fallback: undefined,
    },
    'checkpoint-every': integerFlag('seconds between two checkpoints', 10, 0),
    profile: { help: 'time one training step by kernel and by stage, and train nothing', fallback: false },
    json: jsonFlag,
  },

  async run({ DATA, model: choice, epochs, 'batch-size': batchSize, 'learning-rate': learningRate, ...flags }) {
    const { seed, backend, precision, out, json } = flags;
    const specFor = await chooseSpec(choice);
    const data = await loadDataset(DATA, 'train');
    const inputs = PRESET_NAMES.includes(choice) ? data.files : [choice, ...data.files];
    const save = flags.profile ? undefined : await prepareModelFile(out, inputs);
    const rows = rowCount(data.x);
    const kept =
      save && flags.checkpoint ? await openCheckpoint(flags.checkpoint, flags['checkpoint-every'], out) : undefined;
    const spec = await at(choice, () => Promise.resolve(specFor(data)));
    const modelOptions = { backend, precision, threads: flags.threads, seed };
    const model =
      (kept && (await resumedModel(kept, spec, modelOptions))) ??
      (await at(choice, () => createModel(spec, modelOptions)));
    const trainer = kept ? { fit: kept.fit.bind(kept, model) } : model;
    try {
      note(`${save ? 'Training' : 'Profiling'} ${choice} on ${count(rows, 'example')}, on ${model.backend}`);
      if (model.precision !== precision)
        note(`${model.backend} has no ${precision}, so this run is in ${model.precision}; try --backend webgpu`);
      const began = performance.now();
      const shaped = { x: shapedFor(model.spec, data.x), y: data.y };
      const options = { optimizer: { type: 'adam', learningRate }, epochs, batchSize } as const;
      if (!save) {
        const profile = await at(DATA, () => model.profile(shaped, options));
        return await print(json ? JSON.stringify(profile) : describeProfile(profile));
      }
      const { history, findings, steps, interruption } = await at(DATA, () =>
        fitWithProgress(trainer, shaped, options),
      );
      const seconds = (performance.now() - began) / 1000;

      if (interruption) {
        process.exitCode = 128 + constants.signals[interruption];
        if (steps === 0) return note(`Interrupted before the first step, so ${out} was not written`);
      }
      await save(await model.save());

      const last = history.at(-1);
      const interrupted = interruption !== undefined;
      if (json) {
        const outcome = {
          epochs: history.length,
          steps,
          seconds,
          interrupted,
          loss: last?.loss,
          accuracy: last?.accuracy,
        };
        await print(JSON.stringify({ model: out, backend: model.backend, seed, rows, ...outcome, history, findings }));
      } else {
        const outcome = last && !interrupted ? `training ${describeMetrics(last)}` : 'interrupted';
        await print(`Saved ${out} after ${count(steps, 'step')} in ${seconds.toFixed(1)} s: ${outcome}`);
      }
    } finally {
      await model.dispose();
    }
  },
});
