// Varied runs that go well. None may raise an alarm, call the doctor's module, or differ by a bit from an unwatched run.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, defineLoss, loadModel } from '../../../dist/index.js';
import { mnistFolder, readDigits } from '../../support/datasets.mjs';
import { adam, chunked, classifier, curve, dense, examples, largest, randomFrom, regressor, sgd } from './problems.mjs';

/** Other seeds check the thresholds more widely. */
const SEED = Number(process.env.DOCTOR_SEED ?? 1);
const OPTIONS = { backend: 'wasm', seed: SEED, threads: 1, tune: false };
const made = (rows, answer) => examples(rows, answer, { seed: SEED });
const [classes, values, relu] = [made(512, largest()), made(512, curve), dense(24, 'relu')];
const binary = (outputs) => ({ input: [6], layers: [relu, dense(outputs)], loss: 'binaryCrossEntropy' });
const rare = made(1024, ([a, b], random) => Number(a + 0.3 * b + 0.5 * random() > 1.1));
const digits = readDigits(mnistFolder(), 'train', 1024);
const xor = {
  x: { shape: [4, 2], data: Float32Array.of(0, 0, 0, 1, 1, 0, 1, 1) },
  y: { shape: [4], data: Int32Array.of(0, 1, 1, 0) },
};
const random = randomFrom(SEED);
const ids = Int32Array.from({ length: 256 * 4 }, () => Math.floor(300 * random() ** 8));
const tokens = { x: { shape: [256, 4], data: ids }, y: { shape: [256, 4], data: ids.map((id) => id % 3) } };

const RUNS = {
  'the defaults': [classifier(relu), classes, { optimizer: undefined, epochs: 30 }],
  'plain SGD': [classifier(relu), classes, { optimizer: sgd(0.1) }],
  'Nesterov momentum with clipping': [
    regressor(relu),
    values,
    { optimizer: sgd(0.05, { momentum: 0.9, nesterov: true }), clipNorm: 1 },
  ],
  'RMSProp with steps in its rate': [
    regressor(relu),
    values,
    { optimizer: { type: 'rmsprop' }, schedule: { type: 'step', every: 15 } },
  ],
  'AdamW with warm-up and a cosine': [
    classifier(relu, relu),
    classes,
    { optimizer: { type: 'adamw', learningRate: 0.01 }, warmupSteps: 200, schedule: { type: 'cosine' } },
  ],
  'a plateau schedule and early stopping': [
    classifier(relu),
    made(512, largest(0.2)),
    { validation: 0.2, schedule: { type: 'plateau' }, earlyStopping: { patience: 8 } },
  ],
  'half of the labels at random': [classifier(relu), made(4096, largest(0.5)), { validation: 0.25, epochs: 15 }],
  'batches of one': [classifier(relu), made(200, largest(0.1)), { batchSize: 1, epochs: 20 }],
  'batches of two, with outliers': [
    regressor(relu),
    made(512, (row, draw) => curve(row) + (draw() < 0.01 ? 3 : 0)),
    { batchSize: 2, optimizer: adam(0.003), epochs: 15 },
  ],
  'XOR in one batch, long after it is solved': [
    { input: [2], layers: [dense(8, 'tanh'), dense(2)], loss: 'crossEntropy' },
    xor,
    { optimizer: adam(0.05), epochs: 400 },
  ],
  'a linear model at its limit': [regressor(), values, { validation: 0.2 }],
  'MAE on large targets': [
    { ...regressor(relu), loss: 'mae' },
    made(512, (row) => 50 + 20 * curve(row)),
    { epochs: 60 },
  ],
  'Huber on tiny targets': [{ ...regressor(), loss: 'huber' }, made(512, ([a]) => 0.01 * a), {}],
  'a rare class with class weights': [binary(1), rare, { classWeights: [1, 15], epochs: 20 }],
  'several labels with smoothing': [
    { ...binary(2), loss: { type: 'binaryCrossEntropy', labelSmoothing: 0.2 } },
    made(512, ([a, b]) => [Number(a > 0), Number(a > b)]),
    {},
  ],
  'sample weights': [
    classifier(relu),
    { ...classes, sampleWeights: { shape: [512], data: classes.y.data.map((label) => label * 3) } },
    {},
  ],
  'heavy dropout on few examples': [
    classifier(relu, { type: 'dropout', rate: 0.5 }),
    made(24, largest()),
    { epochs: 300 },
  ],
  'batch norm, residuals and penalties': [
    classifier(dense(16, 'gelu', { l2: 1e-3 }), {
      type: 'residual',
      layers: [dense(16), { type: 'batchNorm', activation: 'relu' }],
    }),
    classes,
    {},
  ],
  'a custom loss': [
    { ...regressor(relu), loss: defineLoss((output, target) => output.sub(target).square().add(1).log().mean()) },
    values,
    {},
  ],
  'a stream in small chunks': [classifier(relu), chunked(made(2048, largest(0.2)), 64), { batchSize: 16, epochs: 12 }],
  'labels along a sequence': [
    { input: [4], layers: [{ type: 'embedding', vocabulary: 300, units: 8 }, dense(3)], loss: 'crossEntropy' },
    tokens,
    {},
  ],
  'digits with a small CNN': [
    {
      input: [28, 28, 1],
      layers: [
        { type: 'conv2d', filters: 4, kernel: 5, stride: 3, activation: 'relu' },
        { type: 'flatten' },
        dense(10),
      ],
      loss: 'crossEntropy',
    },
    digits,
    { optimizer: adam(0.003), epochs: 6, validation: 0.2 },
  ],
};

/** The modules that start during some work: a program or the doctor's. */
async function modulesStarted(t, work) {
  const spies = ['instantiate', 'compile'].map((name) => t.mock.method(WebAssembly, name));
  await work(() => spies.forEach((spy) => spy.mock.resetCalls()));
  return spies.reduce((sum, spy) => sum + spy.mock.callCount(), 0);
}

for (const [name, [spec, data, changes]] of Object.entries(RUNS)) {
  test(`no alarm for ${name}`, async (t) => {
    const options = { optimizer: adam(0.01), epochs: 40, ...changes };
    const [model, twin] = [await createModel(spec, OPTIONS), await createModel(spec, OPTIONS)];
    await twin.fit(data, { ...options, doctor: false });
    const started = await modulesStarted(t, async (forget) => {
      const { findings } = await model.fit(data, { ...options, onEpoch: ({ epoch }) => epoch === 1 && forget() });
      assert.deepEqual(
        findings.map(({ message }) => message),
        [],
      );
    });
    assert.equal(started, 0);
    assert.deepEqual(await model.getWeights(), await twin.getWeights());
  });
}

test('no alarm for a converged model that is loaded and trained on', async () => {
  const [first, noisy] = [await createModel(classifier(), OPTIONS), made(1024, largest(0.4))];
  await first.fit(noisy, { optimizer: adam(0.02), epochs: 30 });
  const model = await loadModel(await first.save(), OPTIONS);
  const { findings, history } = await model.fit(noisy, { optimizer: adam(1e-4), epochs: 30 });
  assert.ok(history.at(-1).loss > 0.98 * history[0].loss, 'the loss is level');
  assert.deepEqual(findings, []);
});
