// A fit with every kind of state that a file must hold, for Node and for a page.

import { checkpoint } from '../../../dist/checkpoints.js';
import { createModel } from '../../../dist/index.js';
import { makeData, rowsOf, SPEC } from '../model/fixtures.mjs';

export const NOISY = {
  ...SPEC,
  layers: SPEC.layers.toSpliced(2, 0, { type: 'batchNorm' }, { type: 'dropout', rate: 0.2 }),
};
export const NOTES = {
  labels: ['cat', '=SUM("ü")\n', '層'],
  preprocessing: { version: 1, columns: [{ name: 'a\\b', mean: 0.1 + 0.2, words: ['x', '\ud83d'] }] },
};
export const data = makeData(203);

/** No model predicts these labels, so that early stopping ends the fit and goes back to an early epoch. */
const noise = { x: data.x, y: { shape: [203], data: data.y.data.map((label) => (label + 1) % 3) } };

export const PLAN = {
  optimizer: { type: 'adam', learningRate: 0.02 },
  epochs: 30,
  batchSize: 16,
  clipNorm: 1,
  warmupSteps: 20,
  validation: noise,
  schedule: { type: 'plateau', patience: 2, factor: 0.5 },
  earlyStopping: { patience: 6 },
};

export const create = (options) => createModel(NOISY, { seed: 5, tune: false, ...NOTES, ...options });

export const stream = (epoch) => [0, 1, 2].map((i) => rowsOf(data, 60 * i + epoch, 60 * i + epoch + 50));

/** All that a fit left behind, as one text. It disposes of the model. */
export async function outcomeOf(model, result) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await model.save())).join();
  await model.dispose();
  return JSON.stringify({ digest, history: result.history, bestEpoch: result.bestEpoch });
}

/** Starts a fit and holds it after exactly this many steps. */
export async function holdAfter(model, steps, start) {
  await model.pause();
  const fitting = start();
  fitting.catch(() => undefined);
  // A checkpoint's fit first waits for its lock.
  while (!(await model.step())) await new Promise((resolve) => setTimeout(resolve, 1));
  for (let step = 1; step < steps; step++) await model.step();
  return { fitting };
}

/** The script that a user would run again and again. With `stopAt`, it never ends, and calls `onHeld` once saved. */
export async function runScript(name, { modelOptions, stopAt, onHeld, ...options } = {}) {
  let [saves, steps] = [0, 0];
  const run = checkpoint(name, { everySeconds: 0, onSave: () => saves++, ...options });
  const model = (await run.load(modelOptions)) ?? (await create(modelOptions));
  const before = model.history.length;
  const start = () => run.fit(model, data, { ...PLAN, onProgress: ({ step }) => (steps = step) });
  if (!stopAt) return { before, outcome: await outcomeOf(model, await start()) };

  await holdAfter(model, stopAt, start);
  // The save that is under way may be from an earlier step, so wait for the one after it.
  for (const enough = saves + 2; saves < enough; await new Promise((resolve) => setTimeout(resolve, 100))) {
    if (steps < stopAt + 20) await model.step();
  }
  return onHeld?.();
}

export async function runUnbroken(modelOptions) {
  const model = await create(modelOptions);
  return outcomeOf(model, await model.fit(data, PLAN));
}
