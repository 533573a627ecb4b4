// The calls that go through data once and change nothing.

import type { FloatTensor } from '../base/types/model.js';
import type { DetailedMetrics } from '../base/types/results.js';
import { plain } from './arguments.js';
import type { ModelContext } from './context.js';
import type { Engine } from './engine.js';
import { Job, type JobRequest } from './job.js';
import { collectGradients, collectMetrics, collectPredictions } from './sweeps.js';

export function evaluate(model: ModelContext, data: unknown, options: unknown): Promise<DetailedMetrics> {
  return model.onDevice((engine) => runJob(model, engine, { task: 'evaluate', options }, data, collectMetrics));
}

export function getGradients(model: ModelContext, data: unknown): Promise<Record<string, FloatTensor>> {
  return model.onDevice((engine) => runJob(model, engine, { task: 'getGradients' }, data, collectGradients));
}

export function predict(model: ModelContext, x: unknown, options: unknown): Promise<FloatTensor> {
  const work = (engine: Engine): Promise<FloatTensor> =>
    runJob(model, engine, { task: 'predict', options }, { x }, collectPredictions);
  return model.onDevice(async (engine) => {
    if (!model.selector.options || engine.device.target.backend === 'wasm') return work(engine);
    const module = await import('./selection/cpu-copy.js').catch(() => undefined);
    model.cpuCopy ??= module && new module.CpuCopy();
    return model.cpuCopy?.predict(engine, x, model.fitting !== undefined && !model.pause.paused, work) ?? work(engine);
  });
}

/** Runs a whole job. It needs a turn, so that no other call changes the weights in the middle of it. */
async function runJob<T>(
  model: ModelContext,
  engine: Engine,
  { task, options = {} }: JobRequest,
  data: unknown,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const job = new Job(engine, { task, options: plain(options, `${task} options`, 'invalidOption') }, model.live);
  try {
    await job.supply('main', data);
    await job.stage();
    return await work(job);
  } finally {
    job.end();
  }
}
