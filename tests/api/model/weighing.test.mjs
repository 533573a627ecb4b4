// Validation and evaluate weigh examples as training does, and what weighs nothing is never scored.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { adam, classifier, dense, examples, largest, randomFrom } from '../../engine/diagnostics/problems.mjs';

const fresh = (spec) => createModel(spec, { backend: 'wasm', seed: 1 });
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-5, `${actual} is not ${expected}`);

const TAGGER = { input: [8], layers: [{ type: 'embedding', vocabulary: 4, units: 8 }, dense(4)], loss: 'crossEntropy' };
const PADDING = [0, 1, 1, 1];

/** Each position's label is its token, until the padding begins. */
function sentences(rows, seed) {
  const random = randomFrom(seed);
  const x = Int32Array.from({ length: 8 * rows }, () => 1 + Math.floor(3 * random()));
  const y = x.map((token, i) => (i % 8 <= (i >> 3) % 3 ? token : 0));
  return { x: { shape: [rows, 8], data: x }, y: { shape: [rows, 8], data: y } };
}

for (const [name, validation, monitor] of [
  ['given examples', sentences(40, 2), 'loss'],
  ['a split', 0.2, 'loss'],
  ['the accuracy', sentences(40, 2), 'accuracy'],
]) {
  test(`padding steers neither early stopping nor the plateau, with ${name}`, async () => {
    const model = await fresh(TAGGER);
    const rates = new Set();
    const { history, bestEpoch } = await model.fit(sentences(100, 1), {
      optimizer: adam(0.02),
      epochs: 20,
      classWeights: PADDING,
      validation,
      schedule: { type: 'plateau' },
      earlyStopping: { monitor },
      onProgress: ({ learningRate }) => rates.add(learningRate),
    });
    assert.deepEqual([...rates], [0.02]);
    assert.deepEqual([history[bestEpoch - 1].validation.accuracy, history.at(-1).accuracy], [1, 1]);
    if (monitor === 'loss') assert.equal(bestEpoch, 20);

    const copy = await loadModel(await model.save());
    const { loss, accuracy, f1, classes } = await copy.evaluate(sentences(40, 2), { details: true });
    assert.deepEqual([accuracy, f1, classes[0].support], [1, 1, 0]);
    if (validation.x) near(loss, history[bestEpoch - 1].validation.loss);
    near((await copy.evaluate(sentences(30, 2), { classWeights: [1, 1, 1, 1] })).accuracy, 2 / 8);
  });
}

test('the validation loss is the weighted mean, and evaluate is plain unless it is given the weights', async () => {
  const model = await fresh(classifier(dense(8, 'relu')));
  const classWeights = [1, 5, 0];
  const sampleWeights = { shape: [300], data: Float32Array.from({ length: 300 }, (_, row) => row % 3) };
  const validation = { ...examples(300, largest(), { seed: 2 }), sampleWeights };
  const { history } = await model.fit(examples(64, largest()), { classWeights, validation });

  const chances = (await model.predict(validation.x)).data;
  const rows = Array.from(validation.y.data, (label, row) => {
    const own = chances.subarray(3 * row, 3 * row + 3);
    return { label, row, loss: -Math.log(own[label]), isRight: own[label] === Math.max(...own) };
  });
  const mean = (value, weight) => {
    const sum = (each) => rows.reduce((total, one) => total + each(one) * weight(one), 0);
    return sum(value) / sum(() => 1);
  };
  const weight = ({ label, row }) => classWeights[label] * (row % 3);
  near(
    history[0].validation.loss,
    mean(({ loss }) => loss, weight),
  );
  near(
    history[0].validation.accuracy,
    mean(
      ({ isRight }) => isRight,
      (one) => weight(one) > 0,
    ),
  );
  assert.deepEqual(await model.evaluate(validation, { classWeights }), history[0].validation);
  near(
    (await model.evaluate(validation)).loss,
    mean(
      ({ loss }) => loss,
      ({ row }) => row % 3,
    ),
  );
});

test('validation that weighs nothing is refused, and evaluate counts none of it', async () => {
  const [model, nothing] = [await fresh(TAGGER), sentences(4, 2)];
  nothing.y.data.fill(0);
  await assert.rejects(model.fit(sentences(9, 1), { classWeights: PADDING, validation: nothing }), {
    code: 'invalidData',
    message: /validation: every example has a weight of 0/,
  });
  const { classes } = await model.evaluate(nothing, { classWeights: PADDING, details: true });
  assert.ok(classes.every(({ support }) => support === 0));
  await assert.rejects(model.evaluate(nothing, { classWeights: [1] }), { code: 'invalidOption' });
});
