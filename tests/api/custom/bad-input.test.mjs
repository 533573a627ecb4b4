// A function that cannot be traced or built gets an error that names the operation and the cure, and never a crash.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { createModel, defineLayer, defineLoss } from '../../../dist/index.js';
import { attention, gaussian, statistics } from './functions.mjs';

const build = (layer, loss = 'mse') => createModel({ input: [3, 4], layers: [layer], loss });
const error = (message, code = 'invalidSpec') => ({ name: 'HomegradError', code, message });
const zeros = (shape) => ({ shape, data: new Float32Array(shape.reduce((a, b) => a * b)) });

describe('tracing refuses', () => {
  let stranger;
  defineLayer((x) => (stranger = x));
  const spin = (x) => {
    while (x.less(1)) x = x.add(1);
    return x;
  };
  const grow = (x) => Array.from({ length: 513 }).reduce((y) => y.exp(), x);
  for (const [what, forward, ...expected] of [
    ['an operator', (x) => x + 1, /operators.*x\.add\(1\)/],
    ['a comparison by operator', (x) => (x > 0 ? x : x.neg()), /operators.*select/],
    ['a branch on a tensor', (x) => (x.greater(0) ? x : x.neg()), /comparison %0 is never used.*select\(a, b\)/],
    ['a loop on a tensor', spin, /comparison is never used.*while/],
    ['a look at the shape', (x) => x.reshape([x.shape[0], -1]), /use size\(axis\)/],
    ['no result', () => {}, /what the function returns must be .* but got Undefined/],
    ['an async function', async (x) => x, /but got Promise/],
    ['NaN', (x) => x.add(NaN), /operand of add must be a finite number .* NaN/],
    ['an array as an operand', (x) => x.mul([1, 2]), /operand of mul .* Array/],
    ['a number as a shape', (x) => x.reshape(12), /sizes of reshape must be an array/],
    ['a flag as options', (x) => x.sum(0, true), /keepAxes: true/],
    ["another function's tensor", (x) => x.add(stranger), /a tensor of this function/],
    ['a tensor kept too long', () => stranger.exp(), /exp was called after the function returned/],
    ['an object', { forward: (x) => x }, /expects a function/],
    ['too many operations', grow, /at most 512 operations/, 'tooLarge'],
  ]) {
    test(what, () => assert.throws(() => defineLayer(forward), error(...expected)));
  }
});

describe('createModel refuses', () => {
  for (const [forward, ...expected] of [
    [
      (x) => x.add(x.sum(1)),
      /^layer 1 \(custom\): operation %1 \(add\): the shapes \[3, 4\] and \[3\] do not broadcast; /,
    ],
    [(x) => x.mean(2), /\[3, 4\] has no axis 2; .*leaving out the batch/],
    [(x) => x.mean(-3), /has no axis -3/],
    [(x) => x.sum().softmax(), /\[\] has no axis -1/],
    [(x) => x.sum([1, -1]), /a list of different axes/],
    [(x) => x.sum(0, { keepDims: true }), /unknown option "keepDims"; .*"keepAxes"/],
    [(x) => x.matmul(x), /cannot multiply \[3, 4\] by \[3, 4\]; axis 0 of the second must have the size 4/],
    [(x) => x.matmul(2), /cannot multiply \[3, 4\] by \[\]/],
    [(x) => x.einsum('bij,bij->b', x), /none to the batch/],
    [(x) => x.einsum('ii,ij->j', x), /a lower-case letter of its own/],
    [(x) => x.einsum('ij,ij->k', x), /does not suit/],
    [(x) => x.reshape([5, -1]), /cannot reshape \[3, 4\] to \[5, -1\]/],
    [(x) => x.reshape([-1, -1]), /at most one size left as -1/],
    [(x) => x.reshape([x.sum()]), /not known until the model runs/],
    [(x) => x.slice(0, x.size(0).div(2)), /start takes a whole number .* but got 1\.5/],
    [(x) => x.slice(1, 2, 5), /cannot take 2 to 5 from axis 1 of \[3, 4\]/],
    [(x) => x.transpose([0, 0]), /name each axis of \[3, 4\] once/],
    [(x) => x.concat(x.transpose()), /cannot join \[3, 4\] and \[4, 3\] along axis 1/],
    [(x) => x.pow(x), /exponent must be a finite number from -64 to 64/],
    [(x) => x.add(1e39), /within ±1e38/],
    [(x) => x.reshape([1, 1, 1, 3, 4]), /more than 4 axes/],
    [(x, { weight }) => weight('w', [1]).add(weight('w', [1])), /"w" is declared twice/],
    [(x, { weight }) => weight('a.b', [1]), /letters, digits and _/],
    [(x, { weight }) => weight('w', [2], 'heUnifrom'), /did you mean "heUniform"/],
    [(x, { weight }) => weight('w', [], 'orthogonal'), /at least 2 axes/],
    [(x, { constant }) => constant(Array(65).fill(1)), /1 to 64 numbers/],
    [(x, { weight }) => weight('w', [1 << 24, 1 << 24, 1 << 24]), /past the limit/, 'tooLarge'],
    [(x) => x.oneHot(1 << 24), /operation %0 \(oneHot\): its result \[3, 4, 16777216\]/, 'tooLarge'],
    [(x) => x.reshape([1, 1, 1, 1, 3, 4]).expandDims(0), /limit of 6 axes/, 'tooLarge'],
  ]) {
    test(String(forward), () => assert.rejects(build(defineLayer(forward)), error(...expected)));
  }

  const written = (operations, rest) => ({ version: 1, operations, result: 'x', ...rest });
  const exp = { op: 'exp', inputs: ['x'] };
  for (const [what, traced, ...expected] of [
    ['an untraced function', (x) => x, /make it with defineLayer/],
    ['a later version', { version: 2, graph: {} }, /version 2, .* update homegrad/, 'unsupportedVersion'],
    ['no version', written([], { version: undefined }), /version is missing/],
    ['an unknown operation', written([{ ...exp, op: 'sqr' }]), /operation %0: unknown op "sqr"; did you mean "sqrt"/],
    ['an unknown attribute', written([{ ...exp, base: 2 }]), /\(exp\): unknown option "base"/],
    ['a reference to itself', written([{ ...exp, inputs: ['%0'] }]), /inputs holds "%0"; .* an earlier operation/],
    ['a missing input', written([{ ...exp, op: 'add' }]), /inputs must be a list of 2/],
    ['a result that is not there', written([exp], { result: '%1' }), /result holds "%1"/],
    ['too many operations', written(Array(513).fill(exp)), /513 operations/, 'tooLarge'],
  ]) {
    test(what, () => assert.rejects(build({ type: 'custom', function: traced }), error(...expected)));
  }

  const subtract = (output, target) => output.sub(target);
  const weighted = { type: 'custom', function: written([{ op: 'weight', name: 'w', shape: [] }], { result: '%0' }) };
  for (const [what, loss, ...expected] of [
    ['a loss of unequal shapes', defineLoss(subtract, { targetShape: [5] }), /^loss \(custom\): operation %0 \(sub\)/],
    ['a shape for labels', defineLoss(subtract, { targets: 'label', targetShape: [1] }), /leave one of them out/],
    ['an unknown kind of target', defineLoss(subtract, { targets: 'labels' }), /did you mean "label"/],
    ['a huge target', defineLoss(subtract, { targetShape: [1 << 24, 2] }), /smaller targets/, 'tooLarge'],
    ['a weight in a loss', weighted, /a loss has no weights/],
  ]) {
    test(what, () => assert.rejects(build({ type: 'flatten' }, loss), error(...expected)));
  }
});

test('a batch is refused if it is too large inside a function', async () => {
  const widen = (x) => x.oneHot(1 << 20).sum(-1);
  const data = { x: zeros([64, 3, 4]), y: zeros([64, 3, 4]) };
  for (const spec of [[defineLayer(widen)], [defineLayer((x) => x), defineLoss(widen)]]) {
    await assert.rejects((await build(...spec)).fit(data, { batchSize: 64 }), { code: 'tooLarge' });
  }
});

test("a model's functions are refused if they are too long together", async () => {
  const long = defineLayer((x) => Array.from({ length: 512 }).reduce((y) => y.tanh(), x));
  const spec = { input: [1], layers: Array(5).fill(long), loss: 'mse' };
  await assert.rejects(createModel(spec), error(/^layer 5 \(custom\): .* 2048 operations in all/, 'tooLarge'));
});

test('the longest function trains', async () => {
  const deep = defineLayer((x, { weight }) =>
    Array.from({ length: 255 }).reduce((y) => y.add(y.tanh()), x.add(weight('bias', [4]))),
  );
  const model = await build(deep);
  assert.equal((await model.fit({ x: zeros([5, 3, 4]), y: zeros([5, 3, 4]) })).history[0].loss, 0);
});

test('a function with one value changed is either refused or trains', async () => {
  let state = 7;
  const pick = (items) => items[(state = (state * 48271) % 2147483647) % items.length];
  const spec = { input: [3, 2], layers: [attention, statistics, { type: 'dense', units: 4 }], loss: gaussian };
  const names = [attention, statistics, gaussian].flatMap((part) => part.function.operations.map(({ op }) => op));
  const values = [0, 1, 2, -1, -2, 0.5, 2 ** 31, 'x', 'target', '%0', '%3', '%7', null, true, [], [0], {}];
  const outcomes = { refused: 0, trained: 0 };
  for (let round = 0; round < 400; round++) {
    const changed = structuredClone(spec);
    let holder = pick(pick([...changed.layers.slice(0, 2), changed.loss]).function.operations);
    let key = pick(Object.keys(holder));
    if (holder[key].length > 0 && Array.isArray(holder[key]))
      [holder, key] = [holder[key], pick([...holder[key].keys()])];
    holder[key] = pick(key === 'op' ? names : values);
    const model = await createModel(changed).catch((cause) => {
      assert.match(cause.code, /^(invalidSpec|tooLarge)$/, `round ${round}: ${cause.message}`);
      outcomes.refused++;
    });
    if (!model) continue;
    await model.fit({ x: zeros([3, 3, 2]), y: zeros([3, 2]) }, { batchSize: 2 });
    await model.dispose();
    outcomes.trained++;
  }
  assert.ok(outcomes.refused > 100 && outcomes.trained > 20, JSON.stringify(outcomes));
});
