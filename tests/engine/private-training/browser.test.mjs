// Private training on every back end, across the worker's boundary, and through a lost GPU.
/* global failure, faults, homegrad */

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { inPage } from '../recovery/page.mjs';
import { cases, FULL } from '../../support/extent.mjs';
import { readRuns } from './runs.mjs';

const RUNS = readRuns('private-runs');
const QUICK = ['attention', 'conv-pool', 'dense-weighted-penalties', 'dense'];

['wasm', 'webgl2', 'webgl1', 'webgpu'].forEach((backend, position) => {
  test(`on ${backend}, clipping matches PyTorch and bounds an extreme example, and the noise is right`, async () => {
    const runs = RUNS.filter(([name]) => FULL || name === QUICK[position]);
    const seen = await inPage(
      async ([backend, runs]) => {
        const { replay } = await import('/tests/engine/reference/replay.mjs');
        const { driftOf, influenceOf, moments, noiseOf } = await import('/tests/engine/private-training/problems.mjs');
        // A private step keeps to float32 whatever is asked for.
        const options = { backend, worker: false, precision: 'float16' };
        const differences = [];
        for (const [name, run] of runs) {
          const result = await replay(run, backend, { worker: false });
          differences.push(...result.differences.map((text) => `${name}: ${text}`));
        }
        const noise = moments(await noiseOf(101, { rows: 20, examples: 4, epochs: 5, noiseMultiplier: 2 }, options));
        const influences = [await influenceOf([1e6, -1e6], options), await influenceOf([3e38, -3e38], options)];
        return { differences, noise, influences, still: await driftOf(options) };
      },
      [backend, runs],
    );
    assert.deepEqual(seen.differences, []);
    assert.equal(seen.still, 0);
    assert.ok(Math.abs(seen.noise.variance / 20 - 1) < (6 * Math.SQRT2) / 101, `variance ${seen.noise.variance}`);
    assert.ok(Math.abs(seen.influences[0] - 0.5) < 1e-4 && seen.influences[1] < 1e-5, `${seen.influences}`);
  });
});

test("a model in the worker is charged to the page's budget first, and stops there", async () => {
  const seen = await inPage(async () => {
    const { openBudget } = await import('/dist/privacy.js');
    const { examples, SPEC, weightsOf } = await import('/tests/engine/private-training/problems.mjs');
    const epsilon = await homegrad.privacySpent({ sampleRate: 0.1, noiseMultiplier: 2, steps: 25, delta: 1e-5 });
    const real = await openBudget('worker', { epsilon: epsilon + 1e-6, delta: 1e-5 });
    const model = await homegrad.createModel(SPEC, { backend: 'wasm' });
    const fit = (budget, options) =>
      model.fit(examples(200), { batchSize: 20, epochs: 4, privacy: { budget, noiseMultiplier: 2 }, ...options });

    const first = await weightsOf(model);
    const broken = await failure(fit({ ...real, charge: () => Promise.reject(new Error('the disk is gone')) }));
    const isUntouched = String(await weightsOf(model)) === String(first);
    let [charged, unpaid] = [0, 0];
    const charge = async (spending) => {
      const spent = await real.charge(spending);
      charged += spending.steps;
      return spent;
    };
    const { privacy } = await fit({ ...real, charge }, { onProgress: ({ step }) => (unpaid += step > charged) });
    const [again, spent] = [await failure(fit(real)), await real.spent()];
    return { broken, isUntouched, unpaid, privacy, again, spent, guarantee: model.privacy };
  });
  assert.deepEqual([seen.broken.message, seen.isUntouched, seen.unpaid], ['the disk is gone', true, 0]);
  assert.deepEqual([seen.privacy.steps, seen.privacy.exhausted, seen.privacy.epsilon], [25, true, seen.spent]);
  assert.deepEqual(seen.guarantee, { epsilon: seen.spent, delta: 1e-5, steps: 25 });
  assert.equal(seen.again.code, 'budgetSpent');
});

for (const backend of cases(['webgl2'], 'webgl1', 'webgpu')) {
  test(`steps that a lost ${backend} device undoes are paid for twice`, async () => {
    const seen = await inPage(async (backend) => {
      const { openBudget } = await import('/dist/privacy.js');
      const { examples, SPEC } = await import('/tests/engine/private-training/problems.mjs');
      const budget = await openBudget('lost', { epsilon: 3, delta: 1e-5 });
      const model = await homegrad.createModel(SPEC, { backend, worker: false, tune: false });
      let last;
      const onProgress = ({ step }) => {
        last = step;
        if (step > 10 && faults.struck === 0) faults.at(3, faults.lose);
      };
      const { privacy } = await model.fit(examples(200), { batchSize: 20, epochs: 4, privacy: { budget }, onProgress });
      return { privacy, last, events: model.events.length, history: await budget.history(), own: model.privacy };
    }, backend);
    assert.deepEqual([seen.events, seen.privacy.steps, seen.history[0].steps, seen.own.steps], [1, 40, 40, 40]);
    assert.ok(seen.privacy.exhausted && seen.last < 40 && seen.privacy.epsilon <= 3, JSON.stringify(seen));
  });
}

async function checkTrials() {
  const seen = await inPage(
    async () => {
      const { examples, SPEC, weightsOf } = await import('/tests/engine/private-training/problems.mjs');
      const spec = { ...SPEC, layers: SPEC.layers.toSpliced(1, 1) };
      const fitOn = async (options) => {
        const model = await homegrad.createModel(spec, { seed: 1, worker: false, ...options });
        const privacy = { noiseMultiplier: 0, examples: 4 };
        await model.fit(examples(12), { optimizer: { type: 'sgd', learningRate: 0.01 }, epochs: 40, privacy });
        return { backend: model.backend, steps: model.privacy.steps, weights: await weightsOf(model) };
      };
      const tuned = { backend: 'wasm', experimental: { tuneNow: true } };
      return [await fitOn({ backend: 'wasm', tune: false }), await fitOn({ tune: false }), await fitOn(tuned)];
    },
    undefined,
    { wasmMs: 500 },
  );
  const [plain, moved, tuned] = seen;
  assert.notEqual(moved.backend, 'wasm');
  for (const { steps, weights } of [moved, tuned]) {
    assert.equal(steps, 40);
    assert.ok(weights.every((value, i) => Math.abs(value - plain.weights[i]) < 1e-4));
  }
}

if (FULL) test("the trials of 'auto' and of the tuner leave no step in the weights", checkTrials);
