// The calls that go through data once and change nothing.

import { classOf, plain } from './arguments.js';
import { collect } from './collect.js';
import type { ModelContext } from './context.js';
import type { Task } from './core.js';
import type { Engine } from './engine.js';
import { Job } from './job.js';

/** `evaluate`, `getGradients` or `getInputGradients`. */
export function measure<Answer>(model: ModelContext, task: Task, data: unknown, options?: unknown): Promise<Answer> {
  return model.onDevice((engine) => runJob<Answer>(model, engine, task, data, options));
}

export function predict<Answer>(model: ModelContext, x: unknown, options: unknown): Promise<Answer> {
  const work = (engine: Engine): Promise<Answer> => {
    if (classOf(options) !== 'Object') return runJob(model, engine, 'predict', { x }, options);
    const { lengths, initialState, ...rest } = options as Record<string, unknown>;
    return runJob(model, engine, 'predict', { x, lengths, initialState: initialState ?? undefined }, rest);
  };
  return model.onDevice(async (engine) => {
    if (!model.selector.options || engine.device.target.backend === 'wasm') return work(engine);
    const module = await import('./selection/cpu-copy.js').catch(() => undefined);
    model.cpuCopy ??= module && new module.CpuCopy();
    return model.cpuCopy?.predict(engine, x, model.fitting !== undefined && !model.pause.paused, work) ?? work(engine);
  });
}

/** Runs a whole job. It needs a turn, so that no other call changes the weights in the middle of it. */
async function runJob<Answer>(
  model: ModelContext,
  engine: Engine,
  task: Task,
  data: unknown,
  options: unknown = {},
): Promise<Answer> {
  const job = new Job(engine, { task, options: plain(options, `${task} options`, 'invalidOption') }, model.live);
  try {
    await job.supply('main', data);
    await job.stage();
    return (await collect(job)) as Answer;
  } finally {
    job.end();
  }
}
