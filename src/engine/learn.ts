// The calls that change a model a little, outside a fit's own steps: learn and setLearningRate.

import type { DeviceBuffer } from '../backends/device.js';
import type { Metrics } from '../base/types/results.js';
import { memberOf, plain } from './arguments.js';
import { collect } from './collect.js';
import type { ModelContext } from './context.js';
import { copyDataset } from './dataset.js';
import type { Engine } from './engine.js';
import { Job } from './job.js';
import { type Replay, restore } from './snapshots.js';
import { firstNonFinite, type Part, type State, type Values } from './state.js';

/** What the latest learn() read last, so that a loop of them reads once a call. */
const lastRead = new WeakMap<State, { tensors: Values; part: Part; revision: number; buffers: DeviceBuffer[] }>();

export async function learn(model: ModelContext, data: unknown, given: unknown = {}): Promise<Metrics> {
  const options = plain(given, 'learn options', 'invalidOption');
  if (model.fitting === 'private') model.refuseDuringFit('learn, which has no privacy');
  if ((memberOf(options, 'optimizer') ?? memberOf(options, 'learningRate')) !== undefined) {
    model.refuseDuringFit('learn with an optimizer or a learningRate', 'leave those out, or call setLearningRate');
  }
  const replay = (): { call: Replay; bytes: number } => {
    const { copy, bytes } = copyDataset(data);
    return { call: (engine) => learnIfFinite(model, engine, copy, options), bytes };
  };
  return model.onDevice(async (engine) => {
    const start = performance.now();
    const metrics = await learnIfFinite(model, engine, data, options);
    await model.recovery.snapshots.record(engine, replay, performance.now() - start);
    return metrics;
  });
}

export function setLearningRate(model: ModelContext, rate: number): Promise<void> {
  const call: Replay = ({ core }) =>
    core.call('setLearningRate', { rate: plain(rate, 'setLearningRate', 'invalidOption') as number });
  return model.onDevice(async (engine) => {
    call(engine);
    const { snapshots } = model.recovery;
    if (snapshots.ofFit) snapshots.keepLearningRate(rate);
    else await snapshots.record(engine, () => ({ call, bytes: 0 }));
  });
}

/** If the steps leave a value that is not finite, the whole call is undone and its loss is NaN. */
async function learnIfFinite(model: ModelContext, engine: Engine, data: unknown, options: unknown): Promise<Metrics> {
  const { core, state, bestWeights } = engine;
  const job = new Job(engine, { task: 'learn', options }, model.live);
  try {
    await job.supply('main', data);
    const before = core.call('getState', { withFit: false });
    // Staging drops the tensors of an optimiser that another replaces.
    const replaced = memberOf(options, 'optimizer') === undefined ? undefined : await read(state, 'all');
    await job.stage();
    const part = job.corrects && !replaced ? 'weights' : 'all';
    const tensors = replaced ?? (await read(state, part));
    model.privacy.notePlainStep();
    const metrics = (await collect(job)) as Metrics;
    if (!firstNonFinite(await read(state, part))) return metrics;
    const { fit } = core.call('getState', {});
    restore(engine, { state: { ...before, fit }, tensors, bestWeights });
    return { ...metrics, loss: NaN };
  } finally {
    job.end();
  }
}

async function read(state: State, part: Part): Promise<Values> {
  const { revision } = state;
  const buffers = state.bindings().map(([, buffer]) => buffer);
  const last = lastRead.get(state);
  const hasSameBuffers =
    last?.buffers.length === buffers.length && last.buffers.every((each, i) => each === buffers[i]);
  if (hasSameBuffers && last.revision === revision && last.part === part) return last.tensors;
  const tensors = await state.read(part);
  lastRead.set(state, { tensors, part, revision, buffers });
  return tensors;
}
