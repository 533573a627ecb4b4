// Graph specs: what each form means, weights that are shared, and what is refused.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { createModel, loadModel } from '../../../dist/index.js';
import { expectClose, seeded, shaken, tensorOf } from './support.mjs';

const OPTIONS = { backend: 'wasm', threads: 1, seed: 1 };
const random = seeded(1);
const draw = (...shape) => tensorOf(shape, random);
const dense = (units, more) => ({ type: 'dense', units, ...more });
const MSE = { loss: 'mse' };

test('each mix of plain and named inputs and outputs is the same model', async () => {
  const layers = [dense(4, { activation: 'tanh' }), dense(2, { name: 'out' })];
  const [x, y] = [draw(5, 3), draw(5, 2)];
  const results = [];
  for (const inputs of [{ input: [3] }, { inputs: { a: [3] } }]) {
    for (const outputs of [MSE, { outputs: { out: MSE } }]) {
      const model = await createModel({ ...inputs, layers, ...outputs }, OPTIONS);
      const given = inputs.inputs ? { a: x } : x;
      await model.fit({ x: given, y: outputs.outputs ? { out: y } : y });
      const predicted = await model.predict(given);
      results.push([await model.getWeights(), outputs.outputs ? predicted.out : predicted]);
    }
  }
  for (const result of results) assert.deepEqual(result, results[0]);
});

test('blocks are the graphs that they stand for, and from reaches into and out of them', async () => {
  const blocks = [
    { type: 'residual', name: 'sum', layers: [dense(3, { name: 'a' })] },
    {
      type: 'parallel',
      branches: [
        [dense(2, { name: 'b' })],
        [dense(1, { name: 'c', from: 'a' })],
        [dense(1, { name: 'd', from: 'input' })],
      ],
    },
  ];
  const flat = [
    dense(3, { name: 'a' }),
    { type: 'add', from: ['a', 'input'] },
    dense(2, { name: 'b' }),
    dense(1, { name: 'c', from: 'a' }),
    dense(1, { name: 'd', from: 'input' }),
    { type: 'concat', from: ['b', 'c', 'd'] },
  ];
  const data = { x: draw(4, 3), y: draw(4, 4) };
  const [first, second] = await Promise.all(
    [blocks, flat].map((layers) => createModel({ input: [3], layers, ...MSE }, OPTIONS)),
  );
  assert.deepEqual(await first.getGradients(data), await second.getGradients(data));
});

test('an output may be read on, have no loss, or be named __proto__', async () => {
  const outputs = JSON.parse('{ "__proto__": { "loss": "crossEntropy" }, "next": {} }');
  const layers = [dense(2, { name: '__proto__' }), { type: 'activation', activation: 'tanh', name: 'next' }];
  const model = await createModel({ input: [3], layers, outputs }, OPTIONS);
  const x = draw(4, 3);
  await model.fit({ x, y: Object.fromEntries([['__proto__', tensorOf([4], (_, i) => i % 2)]]) });
  const predicted = await model.predict(x);
  assert.deepEqual(Object.keys(predicted), ['__proto__', 'next']);
  const logits = await model.predict(x, { layer: '__proto__' });
  expectClose(predicted.next.data, logits.data.map(Math.tanh), 'the layer after an output reads its logits');
});

test('ids are checked against the vocabulary of each input', async () => {
  const layers = [
    { type: 'reshape', name: 'ids', from: 'item', shape: [1] },
    { type: 'embedding', name: 'u', from: 'user', vocabulary: 3, units: 2 },
    { type: 'embedding', name: 'i', from: 'ids', vocabulary: 9, units: 2 },
    { type: 'multiply', from: ['u', 'i', 'age'] },
  ];
  const model = await createModel({ inputs: { user: [1], item: [1, 1], age: [1] }, layers, ...MSE }, OPTIONS);
  const predict = (user, item) =>
    model.predict({
      user: tensorOf([1, 1], () => user),
      item: tensorOf([1, 1, 1], () => item),
      age: tensorOf([1, 1], () => 70.5),
    });
  assert.deepEqual((await predict(2, 8)).shape, [1, 1, 2]);
  await assert.rejects(predict(3, 8), { code: 'invalidData', message: /user/ });
  await assert.rejects(predict(2, 9), { code: 'invalidData', message: /item/ });
});

describe('shared weights', () => {
  const tower = (name, more) => ({
    type: 'residual',
    name,
    layers: [dense(3, { l2: 0.1 }), { type: 'batchNorm', momentum: 0.5 }],
    ...more,
  });
  const twins = (more) => ({
    inputs: { a: [3], b: [3] },
    layers: [
      tower('left', { from: 'a' }),
      tower('right', { from: 'b', ...more }),
      { type: 'multiply', from: ['left', 'right'] },
    ],
    ...MSE,
  });
  const data = { x: { a: draw(4, 3), b: draw(4, 3) }, y: draw(4, 3) };

  test('get the sum of the gradients of their uses, and one penalty', async () => {
    const shared = await shaken(twins({ shares: 'left' }), random);
    const weights = await shared.getWeights();
    const apart = await createModel(twins(), OPTIONS);
    const second = (name) => name.replace('1', '2');
    for (const [name, weight] of Object.entries(weights))
      await apart.setWeights({ [name]: weight, [second(name)]: weight });
    const both = await apart.getGradients(data);
    for (const [name, { data: actual }] of Object.entries(await shared.getGradients(data))) {
      const penalty = (i) => (name === 'dense1.weight' ? 0.2 * weights[name].data[i] : 0);
      expectClose(
        actual,
        both[name].data.map((value, i) => value + both[second(name)].data[i] - penalty(i)),
        name,
      );
    }
  });

  test('have running statistics that each use moves in its turn', async () => {
    const norm = { type: 'batchNorm', momentum: 0.5 };
    const layers = [
      { ...norm, name: 'n', from: 'a' },
      { ...norm, name: 'm', from: 'b', shares: 'n' },
      { type: 'add', from: ['n', 'm'] },
    ];
    const model = await createModel({ inputs: { a: [1], b: [1] }, layers, ...MSE }, OPTIONS);
    const pair = (...values) => tensorOf([2, 1], (_, i) => values[i]);
    await model.fit({ x: { a: pair(3, 5), b: pair(8, 12) }, y: pair(0, 0) });
    const weights = await model.getWeights();
    expectClose(
      [...weights['n.runningMean'].data, ...weights['n.runningVar'].data],
      [(4 / 2 + 10) / 2, ((1 + 2) / 2 + 8) / 2],
      'statistics',
    );
  });

  test('count once in the summary, and are frozen and thawed through either layer', async () => {
    const model = await createModel(twins({ shares: 'left' }), OPTIONS);
    const { inputs, layers, parameters } = await model.summary();
    assert.deepEqual([inputs, parameters], [{ a: [3], b: [3] }, 12 + 12]);
    assert.deepEqual(
      layers.map((row) => row.shares ?? ''),
      ['', '', '', 'left', 'dense1', 'batchNorm1', ''],
    );
    assert.deepEqual(layers.at(-1).from, ['left', 'right']);

    const learning = async (which) => Object.keys(await which.getGradients(data));
    await model.setTrainable({ right: false, batchNorm2: true });
    assert.deepEqual(await learning(model), ['batchNorm1.weight', 'batchNorm1.bias']);
    assert.deepEqual(await learning(await loadModel(await model.save(), { backend: 'wasm' })), await learning(model));
    await model.setTrainable({ left: true });
    assert.equal((await learning(model)).length, 4);
  });
});

describe('createModel names the cure for', () => {
  const two = { inputs: { a: [3], b: [2] } };
  const one = { input: [3] };
  const a = dense(3, { name: 'a' });
  for (const [what, spec, message] of [
    ['both forms of input', { ...one, ...two, layers: [a] }, /both input and inputs/],
    ['no input', { layers: [a] }, /input is missing/],
    ['a bad shape', { inputs: { a: 3 }, layers: [dense(1)] }, /the input "a" must be the shape .* but got 3/],
    ['both forms of output', { ...one, layers: [a], outputs: { a: MSE }, ...MSE }, /both loss and outputs/],
    [
      'an unknown output',
      { ...one, layers: [dense(1, { name: 'stars' })], outputs: { star: MSE } },
      /did you mean "stars"/,
    ],
    ['a bare loss', { ...one, layers: [a], outputs: { a: 'mse' } }, /write \{ loss: "mse" \}/],
    ['an unknown loss', { ...one, layers: [a], outputs: { a: { loss: 'mes' } } }, /"a".*did you mean "m[sa]e"/],
    ['no loss', { ...one, layers: [a], outputs: { a: {} } }, /no output has a loss/],
    ['a weight with no loss', { ...one, layers: [a], outputs: { a: { weight: 2 } } }, /a weight but no loss/],
    ['a first layer with no from', { ...two, layers: [dense(1)] }, /^layer 1 \(dense\): .*from: "a"/],
    [
      'an unknown name',
      { ...one, layers: [dense(1, { name: 'hidden' }), dense(1, { from: 'hiden' })] },
      /did you mean "hidden"/,
    ],
    ['a later name', { ...one, layers: [dense(1, { from: 'a' }), a] }, /a later layer/],
    ['a loop', { ...one, layers: [{ ...a, from: 'a' }] }, /this layer itself/],
    [
      'a block around it',
      { ...one, layers: [{ type: 'residual', name: 'r', layers: [dense(3, { from: 'r' })] }] },
      /^layer 2 .*a block around/,
    ],
    ['a clash of names', { ...two, layers: [{ ...a, from: 'b' }] }, /an input already has the name "a"/],
    ['too many values', { ...two, layers: [dense(1, { from: ['a', 'b'] })] }, /join them first/],
    ['too few values', { ...one, layers: [{ type: 'add' }] }, /reads 2 to 64 values, but got 1/],
    ['a sum of two shapes', { ...two, layers: [{ type: 'add', from: ['a', 'b'] }] }, /cannot add \[3\] and \[2\]/],
    ['an unused input', { ...two, layers: [dense(1, { from: 'a' })] }, /no layer reads the input "b"/],
    ['an unused layer', { ...one, layers: [a, dense(1, { from: 'input' })] }, /^layer 1 \(dense\): nothing reads "a"/],
    [
      'sharing across shapes',
      { input: [2], layers: [a, dense(3, { shares: 'a' })] },
      /weight of shape \[3, 3\], but "a" has \[2, 3\]/,
    ],
    ['sharing a missing bias', { ...one, layers: [{ ...a, bias: false }, dense(3, { shares: 'a' })] }, /"a" has none/],
    ['sharing across types', { ...one, layers: [a, { type: 'layerNorm', shares: 'a' }] }, /the same type/],
    [
      'sharing nothing',
      { ...one, layers: [{ type: 'flatten' }, { type: 'flatten', shares: 'flatten1' }] },
      /no weights to share/,
    ],
    ['a second penalty', { ...one, layers: [a, dense(3, { shares: 'a', l2: 1 })] }, /differs from it in l2/],
    [
      'freezing one use',
      { ...one, layers: [a, dense(3, { shares: 'a', trainable: false })] },
      /in trainable; set that on "a"/,
    ],
  ]) {
    test(what, () =>
      assert.rejects(createModel(spec.outputs ? spec : { ...spec, ...MSE }, OPTIONS), { code: 'invalidSpec', message }),
    );
  }
});
