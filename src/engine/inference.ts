// The calls that go through data once and change nothing.

import { classOf, memberOf, plain } from './arguments.js';
import { collect } from './collect.js';
import type { ModelContext } from './context.js';
import type { Task } from './core.js';
import type { Engine } from './engine.js';
import { Job, type JobRequest } from './job.js';
import { KeptJob } from './kept-job.js';
import { canBeLost } from './snapshots.js';

/** `evaluate`, `getGradients` or `getInputGradients`. */
export function measure<Answer>(model: ModelContext, task: Task, data: unknown, options?: unknown): Promise<Answer> {
  return model.onDevice(async (engine) => {
    const job = new Job(engine, requestOf(task, options), model.live);
    try {
      return await runJob<Answer>(job, data);
    } finally {
      job.end();
    }
  });
}

export function predict<Answer>(model: ModelContext, x: unknown, options: unknown): Promise<Answer> {
  const parameters = [x, options];
  const work = (engine: Engine): Promise<Answer> => {
    const kept = KeptJob.find(engine, 'predict', parameters);
    const answer = kept?.predictAgain({ x, initialState: memberOf(options, 'initialState') });
    return (answer as Promise<Answer> | undefined) ?? predictAnew(model, engine, x, options);
  };
  const workOnGpu = async (engine: Engine): Promise<Answer> => {
    const module = await import('./selection/cpu-copy.js').catch(() => undefined);
    model.cpuCopy ??= module && new module.CpuCopy();
    return model.cpuCopy?.predict(engine, x, model.fitting !== undefined && !model.pause.paused, work) ?? work(engine);
  };
  return model.onDevice((engine) => (model.selector.options && canBeLost(engine) ? workOnGpu(engine) : work(engine)));
}

async function predictAnew<Answer>(model: ModelContext, engine: Engine, x: unknown, options: unknown): Promise<Answer> {
  const isRecord = classOf(options) === 'Object';
  const { lengths, initialState, ...rest } = (isRecord ? options : {}) as Record<string, unknown>;
  const data = { x, lengths, initialState: initialState ?? undefined };
  const job = new KeptJob(engine, requestOf('predict', isRecord ? rest : options), model.live);
  try {
    const answer = await runJob<Answer>(job, data);
    job.keep([x, options], data);
    return answer;
  } finally {
    job.end();
  }
}

function requestOf(task: Task, options: unknown = {}): JobRequest {
  return { task, options: plain(options, `${task} options`, 'invalidOption') };
}

/** It needs a turn, so that no other call changes the weights in the middle of it. */
async function runJob<Answer>(job: Job, data: unknown): Promise<Answer> {
  await job.supply('main', data);
  await job.stage();
  return (await collect(job)) as Answer;
}
