// Federations whose model has named inputs and outputs, or takes padded sequences.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { simulate } from '../../../dist/federation.js';
import { createModel } from '../../../dist/index.js';
import { MODEL } from './support.mjs';

const ROWS = 24;
const STEPS = 4;
const SEED = 3;
const FIT = { epochs: 1, batchSize: 64, optimizer: { type: 'sgd', learningRate: 0.1 } };

const SPEC = {
  inputs: { words: [STEPS], price: [2] },
  layers: [
    { type: 'embedding', from: 'words', vocabulary: 7, units: 3 },
    { type: 'gru', name: 'text', units: 3 },
    { type: 'concat', name: 'both', from: ['text', 'price'] },
    { type: 'dense', name: 'stars', units: 1 },
    { type: 'dense', name: 'shelf', from: 'both', units: 3 },
  ],
  outputs: { stars: { loss: 'mse' }, shelf: { loss: 'crossEntropy', weight: 0.3 }, both: {} },
};

/** The examples from `first` on. */
function reviews(first, rows = ROWS) {
  const tensor = (Type, shape, valueAt) => {
    const width = shape[0] ?? 1;
    const data = Type.from({ length: rows * width }, (_, i) => valueAt(first * width + i));
    return { shape: [rows, ...shape], data };
  };
  return {
    x: { words: tensor(Int32Array, [STEPS], (i) => (i * i) % 7), price: tensor(Float32Array, [2], Math.sin) },
    y: { stars: tensor(Float32Array, [], Math.cos), shelf: tensor(Int32Array, [], (i) => i % 3) },
    lengths: { words: tensor(Int32Array, [], (i) => 1 + (i % STEPS)) },
  };
}

const taskWith = (changes) => ({
  title: 'Reviews',
  data: { kind: 'tensors', test: 0 },
  spec: SPEC,
  fit: FIT,
  rounds: 1,
  seed: SEED,
  ...changes,
});

test('a round of one full step at each site is one step on all their examples', async () => {
  const unseen = reviews(100);
  const sites = [reviews(0), reviews(ROWS), reviews(2 * ROWS)];
  const { model, history } = await simulate({ task: taskWith({ secure: true }), sites, test: unseen, model: MODEL });

  const pooled = await createModel(SPEC, { ...MODEL, seed: SEED });
  await pooled.fit(reviews(0, 3 * ROWS), { ...FIT, batchSize: 3 * ROWS });
  const shared = await model.getWeights();
  for (const [name, { data }] of Object.entries(await pooled.getWeights())) {
    data.forEach((value, i) => assert.ok(Math.abs(shared[name].data[i] - value) < 1e-5, `${name}[${i}]`));
  }
  const { loss, accuracy } = await pooled.evaluate(unseen);
  const score = history[0].test;
  assert.deepEqual([score.examples, score.accuracy, score.r2], [ROWS, accuracy, undefined]);
  assert.ok(Math.abs(score.loss - loss) < 1e-5);
  assert.deepEqual(Object.keys(await model.predict(unseen.x)).sort(), ['both', 'shelf', 'stars']);
});

test('sites hold examples out, and train privately', async () => {
  const sites = [reviews(0, 100), reviews(100, 100)];
  const plain = await simulate({ task: taskWith({ data: { kind: 'tensors' } }), sites, model: MODEL });
  const { examples } = plain.history[0].score;
  assert.ok(examples > 20 && examples < 60, `${examples} are held out`);

  const { model } = await simulate({ task: taskWith({ privacy: { epsilon: 8, delta: 1e-5 } }), sites, model: MODEL });
  assert.equal(model.privacy.epsilon, 8);
});

test('data that does not suit the names is refused before anything is sent', async () => {
  const refuses = (changes, message) =>
    assert.rejects(simulate({ task: taskWith(), sites: [{ ...reviews(0), ...changes }, reviews(1)], model: MODEL }), {
      code: 'invalidData',
      message,
    });
  const { x, y, lengths } = reviews(0);
  await refuses({ x: x.words }, /takes x as \{ words, price \}.*files cannot give those/);
  await refuses({ y: { stars: y.stars } }, /takes y as \{ stars, shelf \}/);
  await refuses({ x: { ...x, price: x.words } }, /takes \[n, 2\], but x.price is \[24, 4\]/);
  await refuses({ lengths: { words: [1, 2] } }, /one entry for each example, which lengths.words is not/);
  await refuses({ lengths: undefined, length: lengths }, /did you mean "lengths"/);
});

test('the other kinds of data refuse a spec with names, and a mistake in one is heard of at once', async () => {
  const sites = [reviews(0), reviews(1)];
  for (const data of [{ kind: 'table', target: 'stars' }, { kind: 'arrays' }, { kind: 'photos' }]) {
    await assert.rejects(simulate({ task: taskWith({ data }), sites }), {
      code: 'invalidOption',
      message: /the spec names its inputs or outputs; give it input and loss, or use the kind tensors/,
    });
  }
  const spec = { ...SPEC, outputs: { star: { loss: 'mse' } } };
  await assert.rejects(simulate({ task: taskWith({ spec }), sites }), { code: 'invalidSpec', message: /"star"/ });
});
