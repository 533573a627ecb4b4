// Padded sequences give what they would give alone, through seeded random stacks of layers, or are refused.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { createModel, defineLayer, defineLoss } from '../../../dist/index.js';
import { FULL } from '../../support/extent.mjs';
import { assertAsAlone } from './alone.mjs';
import { expectClose, seeded, tensorOf } from './support.mjs';

const OPTIONS = { backend: 'wasm', threads: 1, seed: 1 };
const WIDTH = 4;

/** Layers that keep `WIDTH` channels. `isSingle` adds those whose training depends on the row or on the batch. */
function randomStack(random, isSingle) {
  const any = (...items) => items[Math.floor(items.length * random())];
  const flag = () => any(false, true);
  const padding = (most) => any('valid', 'same', 'same', 'causal', any(0, most), [[any(0, most), any(0, most)]]);
  const activation = () => any(undefined, 'tanh', 'gelu', 'sigmoid');
  const window = (stride) => ({
    filters: WIDTH,
    kernel: any(1, 2, 3, 5),
    stride,
    dilation: any(1, 1, 2),
    groups: any(1, 2, 4),
  });
  const pool = (size) => ({ size, stride: any(1, 2, 3, 4), padding: padding(size - 1) });
  const keeping = [
    () => ({ type: 'dense', units: WIDTH, activation: activation() }),
    () => ({ type: 'conv1d', ...window(1), padding: any('same', 'causal'), activation: activation() }),
    () => ({ type: 'selfAttention', heads: any(1, 2), causal: flag() }),
    () => ({ type: any('gru', 'lstm'), units: WIDTH, sequence: true, reverse: flag() }),
    () => ({ type: 'positionEmbedding' }),
    () => ({ type: 'layerNorm', epsilon: 0.1 }),
    () => ({ type: 'batchNorm', epsilon: 0.1, trainable: isSingle }),
  ];
  const inner = () => [any(...keeping)()];
  const gate = [
    { type: any('globalAvgPool', 'globalMaxPool') },
    { type: 'dense', units: WIDTH, activation: 'sigmoid' },
  ];
  const sliding = [
    () => ({ type: 'conv1d', ...window(any(1, 2, 3, 4)), padding: padding(2), activation: activation() }),
    () => ({ type: 'convTranspose1d', ...window(any(2, 3)), padding: padding(1), outputPadding: any(0, 1) }),
    () => ({ type: 'maxPool1d', ...pool(any(2, 3, 5)), activation: activation() }),
    () => ({ type: 'avgPool1d', ...pool(any(2, 3, 5)), countPadding: flag() }),
    () => ({ type: 'upsample1d', size: any(2, 3), mode: any('nearest', 'linear') }),
  ];
  const blocks = [
    () => ({ type: 'residual', layers: inner(), shortcut: any([], inner()) }),
    () => ({ type: 'parallel', join: 'product', branches: [inner(), any(gate, inner())] }),
    () => ({ type: 'residual', layers: [{ type: 'parallel', branches: [inner(), inner()] }, keeping[0]()] }),
  ];
  const drawing = [
    { type: 'dropout', rate: 0.3 },
    { type: 'randomFlip' },
    { type: 'randomNoise', stddev: 0.3 },
    { type: 'randomBrightness', max: 0.3 },
  ].map((layer) => () => layer);
  const kinds = [...keeping, ...sliding, ...sliding, ...blocks, ...(isSingle ? drawing : [])];
  const end = any([], [], gate, [{ type: 'gru', units: 2, reverse: flag() }]);
  return [keeping[0](), ...Array.from({ length: any(1, 2, 3) }, () => any(...kinds)()), ...end];
}

test('random stacks give each padded sequence what they give it alone', async () => {
  const count = FULL ? 1500 : 30;
  let compared = 0;
  for (let seed = 1; seed <= count; seed++) {
    const random = seeded(seed);
    const rows = seed % 2 === 0 ? 1 : 3;
    const steps = 9 + (seed % 5);
    const spec = { inputs: { x: [steps, 3] }, layers: randomStack(random, rows === 1), loss: 'mse' };
    const fits = await createModel(spec, OPTIONS).then(
      (model) => model.dispose().then(() => true),
      () => false,
    );
    if (!fits) continue;
    const lengths = Array.from({ length: rows }, () => 1 + Math.floor(steps * Math.sqrt(random())));
    try {
      if (await assertAsAlone(spec, { x: lengths }, random)) compared++;
    } catch (cause) {
      throw new Error(`seed ${seed}, lengths ${lengths}: ${JSON.stringify(spec)}`, { cause });
    }
  }
  assert.ok(compared > 0.7 * count, `only ${compared} stacks were compared`);
});

test('queries and their context have lengths of their own', async () => {
  const layers = [{ type: 'crossAttention', from: ['question', 'passage'], heads: 2 }];
  const spec = { inputs: { question: [4, 4], passage: [6, 3] }, layers, loss: 'mse' };
  assert.ok(await assertAsAlone(spec, { question: [1, 4, 2], passage: [6, 1, 3] }, seeded(1)));
  assert.ok(await assertAsAlone(spec, { passage: [2, 5] }, seeded(2)));
});

test('batch norm takes its statistics over the real steps of all sequences', async () => {
  const x = { shape: [3, 3, 1], data: Float32Array.of(1, 2, 3, 10, 99, 99, 5, 9, 99) };
  const model = await createModel(
    { input: [3, 1], layers: [{ type: 'batchNorm', momentum: 1 }], loss: 'mse' },
    OPTIONS,
  );
  // The batch has room for a fourth row, which counts no more than the padding does.
  await model.fit({ x, y: x, lengths: [3, 1, 2] }, { batchSize: 4 });
  const weights = await model.getWeights();
  expectClose(weights['batchNorm1.runningMean'].data, [5], 'mean');
  expectClose(weights['batchNorm1.runningVar'].data, [70 / 5], 'variance');
});

describe('a custom layer', () => {
  const around = (layer) => ({
    inputs: { x: [6, 3] },
    layers: [{ type: 'dense', units: 4 }, layer, { type: 'dense', units: 2 }],
    loss: 'mse',
  });

  for (const [what, forward] of Object.entries({
    'that is not finite on zeros': (x, { weight }) =>
      x.div(x.square().sum(-1, { keepAxes: true }).sqrt()).mul(weight('gain', [4])),
    'that splits its features': (x) =>
      x
        .reshape([x.size(0), 2, 2])
        .transpose([0, 2, 1])
        .reshape([-1, 4]),
    'that pools': (x) =>
      x.mean(0).concat([x.max(0), x.min(0), x.sum(0).div(x.size(0).sqrt()), x.slice(0, 0, 1).sum(0)]),
    'that weighs its steps': (x, { weight }) =>
      x
        .matmul(weight('w', [4]))
        .softmax(0)
        .log()
        .mul(weight('k', []))
        .matmul(x),
    'that attends': (x) => x.einsum('qd,kd->qk', x).softmax(-1).matmul(x),
    'that counts positions': (x, { range, weight }) =>
      x.add(range(x.size(0)).div(x.size(0)).expandDims(1)).mul(weight('p', [x.size(0), 4])),
    'that adds to the loss': (x, { addLoss }) => (addLoss(x.exp()), x),
  })) {
    test(`${what} keeps the promise`, async () => {
      assert.ok(await assertAsAlone(around(defineLayer(forward)), { x: [6, 1, 4] }, seeded(1)));
    });
  }

  for (const forward of [
    (x) => x.slice(0, -1),
    (x) => x.pad(0, 1, 0),
    (x) => x.concat(x, 0),
    (x) => x.reshape([-1]),
    (x) => x.reshape([4, x.size(0)]),
    (x, { range }) => range(x.size(0).add(1)),
    (x) => x.transpose(),
  ]) {
    test(`${forward} is refused`, async () => {
      const model = await createModel(around(defineLayer(forward)), OPTIONS);
      const refusal = { code: 'invalidData', message: /^lengths: layer 2 \(custom\): .*steps.*; / };
      await assert.rejects(model.predict({ x: tensorOf([1, 6, 3], () => 1) }, { lengths: { x: [3] } }), refusal);
    });
  }
});

test('a custom loss that looks across steps sees only the real ones, or is refused', async () => {
  const spec = (measure) => ({
    inputs: { x: [5, 2] },
    layers: [{ type: 'dense', units: 2 }],
    loss: defineLoss(measure),
  });
  const centred = (output, target) => output.sub(output.mean(0)).sub(target.log()).square();
  assert.ok(await assertAsAlone(spec(centred), { x: [5, 2, 3] }, seeded(1)));

  const lagged = await createModel(
    spec((output, target) => output.pad(0, 1, 0).slice(0, 0, -1).sub(target)),
    OPTIONS,
  );
  const x = tensorOf([1, 5, 2], () => 1);
  const refusal = { code: 'invalidData', message: /^lengths: loss \(custom\): operation %0 \(pad\)/ };
  await assert.rejects(lagged.evaluate({ x: { x }, y: x, lengths: { x: [3] } }), refusal);
});

describe('lengths are refused, with the cure, by', () => {
  const two = { a: [6, 2], b: [6, 2] };
  const sum = [{ type: 'add', from: ['a', 'b'] }];
  const halving = {
    type: 'residual',
    layers: [
      { type: 'maxPool1d', size: 2 },
      { type: 'upsample1d', size: 2 },
    ],
  };
  for (const [what, inputs, layers, lengths, message] of [
    ['flatten', { a: [6, 2] }, [{ type: 'flatten' }], { a: [3] }, /layer 1 \(flatten\).*globalAvgPool/],
    ['a reshape across time', { a: [6, 2] }, [{ type: 'reshape', shape: [3, 4] }], { a: [4] }, /keep the first axis/],
    ['dense along time', { a: [6] }, [{ type: 'dense', units: 1 }], { a: [3] }, /as features; .*\[6, 1\]/],
    ['concat along time', { a: [6] }, [{ type: 'concat', from: ['a', 'a'] }], { a: [3] }, /between real steps/],
    ['a sum of two lengths', two, sum, { a: [6, 3], b: [6, 4] }, /example 1 .*\(add\) with 3 steps and with 4/],
    ['a sum with a whole sequence', two, sum, { a: [3] }, /give lengths for the input that it comes from/],
    ['a stride that a length does not suit', { a: [6, 2] }, [halving], { a: [5] }, /a length that it divides/],
    [
      'a window past the end',
      { a: [6, 2] },
      [{ type: 'conv1d', filters: 1, kernel: 3 }],
      { a: [3, 2] },
      /example 1 .*too few/,
    ],
  ]) {
    test(what, async () => {
      const model = await createModel({ inputs, layers, loss: 'mse' }, OPTIONS);
      const x = Object.fromEntries(
        Object.entries(inputs).map(([name, shape]) => [name, tensorOf([lengths.a.length, ...shape], () => 1)]),
      );
      await assert.rejects(model.predict(x, { lengths }), { code: 'invalidData', message });
    });
  }
});
