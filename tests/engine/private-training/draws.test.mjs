// The sampling and the noise. They cannot be seeded, so each bound is six standard errors: one miss in 500 million.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel } from '../../../dist/index.js';
import { batchesOf, examples, moments, noiseOf, SPEC, weightsOf } from './problems.mjs';

function assertNear(what, actual, expected, error) {
  assert.ok(Math.abs(actual - expected) <= 6 * error, `${what} is ${actual}, not ${expected} ± ${6 * error}`);
}

/** The chance that a standard normal value is above each point. */
const TAILS = [
  [0, 0.5],
  [0.1, 0.460172163],
  [0.25, 0.401293674],
  [0.5, 0.308537539],
  [1, 0.158655254],
  [2, 0.022750132],
  [3, 1.349898032e-3],
  [3.7, 1.07799733e-4],
  [4, 3.167124183e-5],
  [4.3, 8.539905471e-6],
];

test('the noise is normal far into both tails, with a deviation of noiseMultiplier times clipNorm', async () => {
  const noise = (await noiseOf(3000, { noiseMultiplier: 4, clipNorm: 0.5 })).map((value) => value / 2);
  const n = noise.length;
  const { mean, variance, kurtosis, correlation } = moments(noise);
  assertNear('the mean', mean, 0, Math.sqrt(1 / n));
  assertNear('the variance', variance, 1, Math.sqrt(2 / n));
  assertNear('the kurtosis', kurtosis, 3, Math.sqrt(24 / n));
  assertNear("neighbours' correlation", correlation, 0, Math.sqrt(1 / n));
  for (const [point, chance] of TAILS) {
    let [above, below] = [0, 0];
    for (let i = 0; i < n; i++) {
      above += noise[i] > point;
      below += noise[i] < -point;
    }
    for (const count of [above, below]) {
      assertNear(`the count beyond ${point}`, count, n * chance, Math.sqrt(n * chance * (1 - chance)));
    }
  }
});

test('each step has new noise, once: with an empty batch, and with one of several passes', async () => {
  // One row stands for 400, so nearly all of the 100 batches are empty.
  const sparse = moments(await noiseOf(100, { rows: 1, examples: 400, noiseMultiplier: 1 }));
  assertNear('the variance', sparse.variance, 100, 100 * Math.sqrt(2e-4));
  const oversized = moments(await noiseOf(100, { rows: 50, examples: 4, epochs: 3, noiseMultiplier: 1 }));
  assertNear('the variance', oversized.variance, 3, 3 * Math.sqrt(2e-4));
});

test('each row is taken by itself, at the rate, and sums are divided by the expected size', async () => {
  const [rows, rate] = [40, 0.1];
  const batches = await batchesOf(rows, { batchSize: 4, epochs: 150 });
  const n = batches.length;
  assert.equal(n, 1500);
  const assertShare = (what, holds, chance) =>
    assertNear(what, batches.filter(holds).length / n, chance, Math.sqrt((chance * (1 - chance)) / n));
  for (let row = 0; row < rows; row++) assertShare(`row ${row}`, (batch) => batch.includes(row), rate);
  assertShare('two neighbours', (batch) => batch.includes(7) && batch.includes(8), rate ** 2);
  assertShare('a row twice running', (batch, i) => batch.includes(7) && batches.at(i - 1).includes(7), rate ** 2);
  for (let size = 0, chance = (1 - rate) ** rows; size <= 9; size++) {
    assertShare(`size ${size}`, (batch) => batch.length === size, chance);
    chance *= ((rows - size) / (size + 1)) * (rate / (1 - rate));
  }
  assertNear('the mean size', batches.flat().length / n, 4, Math.sqrt((4 * (1 - rate)) / n));
  assert.ok(batches.some((batch) => batch.length === 0));
});

test('a batch many times the expected size is not cut', async () => {
  const batches = await batchesOf(400, { batchSize: 4, epochs: 10, examples: 8 });
  assert.equal(batches.length, 20);
  for (const batch of batches) assertNear('a size', batch.length, 200, 10);
});

async function fitted(options) {
  const model = await createModel(SPEC, { backend: 'wasm', seed: 1 });
  await model.fit(examples(32), options);
  return weightsOf(model);
}

const DRAWS = {
  noise: { batchSize: 32, privacy: { noiseMultiplier: 1 } },
  sampling: { batchSize: 8, privacy: { noiseMultiplier: 0 } },
  dropout: { batchSize: 32, privacy: { noiseMultiplier: 0 } },
};

for (const [name, options] of Object.entries(DRAWS)) {
  test(`${name}: two runs with one seed differ, and only by what the host's cryptographic source gives`, async (t) => {
    assert.notDeepEqual(await fitted(options), await fitted(options));
    const bytes = crypto.getRandomValues(new Uint8Array(65_536));
    t.mock.method(crypto, 'getRandomValues', (array) => array.set(bytes));
    assert.deepEqual(await fitted(options), await fitted(options));
  });
}

test('without a cryptographic source there is no step', async (t) => {
  const model = await createModel(SPEC, { backend: 'wasm' });
  const before = await weightsOf(model);
  t.mock.method(crypto, 'getRandomValues', () => assert.fail('no entropy'));
  await assert.rejects(model.fit(examples(32), DRAWS.noise), /no entropy/);
  assert.deepEqual(await weightsOf(model), before);
});
