// The calls that change a model a little, outside a fit's own steps: learn and setLearningRate.

import type { Metrics } from '../base/types/results.js';
import { memberOf, plain } from './arguments.js';
import { collect } from './collect.js';
import type { ModelContext } from './context.js';
import { copyDataset } from './dataset.js';
import type { Engine } from './engine.js';
import { KeptJob } from './kept-job.js';
import { type Replay, restore } from './snapshots.js';
import { firstNonFinite, type Part, type State, type Values } from './state.js';

interface Reading extends Pick<State, 'revision' | 'slots'> {
  tensors: Values;
  part: Part;
  /** The arrays of the reading before, to fill again. */
  spare: Values | undefined;
}

/** What the latest learn() read last, so that a loop of them reads once a call. */
const lastRead = new WeakMap<State, Reading>();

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
  // Staging drops the tensors of an optimiser that another replaces.
  const replaced = memberOf(options, 'optimizer') === undefined ? undefined : await read(state, 'all');
  const kept = KeptJob.find(engine, 'learn', [data]);
  const job = kept?.learnAgain(data, options) ? kept : new KeptJob(engine, { task: 'learn', options }, model.live);
  try {
    if (job !== kept) {
      await job.supply('main', data);
      await job.stage();
    }
    const part = job.corrects && !replaced ? 'weights' : 'all';
    const tensors = replaced ?? (await read(state, part));
    model.privacy.notePlainStep();
    const metrics = (await collect(job)) as Metrics;
    job.keep([data], data);
    if (!firstNonFinite(await read(state, part))) return metrics;
    restore(engine, { state: core.call('getState', { undoesLearn: true }), tensors, bestWeights });
    return { ...metrics, loss: NaN };
  } finally {
    job.end();
  }
}

/** The arrays stay as they are until the second later reading. */
async function read(state: State, part: Part): Promise<Values> {
  const { revision, slots } = state;
  const last = lastRead.get(state);
  const isLike = last?.slots === slots && last.part === part;
  if (isLike && last.revision === revision) return last.tensors;
  const tensors = await state.read(part, isLike ? last.spare : undefined);
  lastRead.set(state, { tensors, part, revision, slots, spare: isLike ? last.tensors : undefined });
  return tensors;
}
