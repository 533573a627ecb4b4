// The calls that change a model a little, outside a fit's own steps: learn and setLearningRate.

import type { DetailedMetrics, Metrics } from '../base/types/results.js';
import { copyDataset, plain } from './arguments.js';
import type { ModelContext } from './context.js';
import type { Engine } from './engine.js';
import { runJob } from './inference.js';
import type { Job } from './job.js';
import type { Replay } from './snapshots.js';
import { collectMetrics } from './sweeps.js';

export async function learn(model: ModelContext, data: unknown, options: unknown): Promise<Metrics> {
  if (model.fitting === 'private') model.refuseDuringFit('learn, which has no privacy');
  const train = (engine: Engine, examples: unknown, settings: unknown): Promise<Metrics> => {
    return runJob(model, engine, { task: 'learn', options: settings }, examples, (job) => {
      model.plan.privacy.notePlainStep();
      return learnIfFinite(job);
    });
  };
  const replay = (): { call: Replay; bytes: number } => {
    const [{ copy, bytes }, settings] = [copyDataset(data), plain(options ?? {}, 'learn options', 'invalidOption')];
    return { call: (engine) => train(engine, copy, settings), bytes };
  };
  return model.onDevice(async (engine) => {
    const start = performance.now();
    const metrics = await train(engine, data, options);
    await model.recovery.snapshots.record(engine, replay, performance.now() - start);
    return metrics;
  });
}

export function setLearningRate(model: ModelContext, rate: number): Promise<void> {
  const call: Replay = ({ core }) =>
    core.call('setLearningRate', { rate: plain(rate, 'setLearningRate', 'invalidOption') });
  return model.onDevice(async (engine) => {
    call(engine);
    // During a fit, the core gives the snapshot the new rate too.
    const { snapshots } = model.recovery;
    if (!snapshots.onFitSnapshot) await snapshots.record(engine, () => ({ call, bytes: 0 }));
  });
}

/** Runs a job of `learn`. If that leaves a value that is not finite, it is undone and its loss is NaN. */
async function learnIfFinite(job: Job): Promise<DetailedMetrics> {
  const { core, state } = job.engine;
  const { result, isUndone } = await state.guard(job.corrects ? 'weights' : 'all', () => collectMetrics(job));
  if (!isUndone) return result;
  core.call('undoLearning');
  return { ...result, loss: NaN };
}
