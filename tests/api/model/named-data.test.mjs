// Tensors by name, lengths, states and the weights of a loss: what they mean in each call, and how each is refused.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createModel, defineLayer, defineLoss, loadModel } from '../../../dist/index.js';
import { ADAM, distance, weightsOf } from './fixtures.mjs';
import { cut, mapValues, sentences, tagger, tensor, towerData, TOWERS, wave } from './graph-problems.mjs';

const make = (spec) => createModel(spec, { backend: 'wasm', seed: 1 });
const near = (actual, expected) => assert.ok(distance(actual, expected) < 1e-5, `${actual} is not ${expected}`);
const linear = (input, units, loss) => ({ input, layers: [{ type: 'dense', name: 'd', units }], loss });
const list = (...values) => tensor([values.length], (i) => values[i]);
const rowsOf = ({ x, y }, begin, end) => {
  const [someX, someY] = [x, y].map((named) => mapValues(named, (each) => cut(each, begin, end)));
  return { x: someX, y: someY };
};

test('a stream of named chunks trains as the whole data does, with validation by name', async () => {
  const data = towerData(32);
  const [whole, streamed] = [await make(TOWERS), await make(TOWERS)];
  const options = { optimizer: ADAM, batchSize: 8, shuffle: false, validation: towerData(7) };
  const { history } = await whole.fit(data, options);
  assert.deepEqual((await streamed.fit(() => [rowsOf(data, 0, 16), rowsOf(data, 16, 32)], options)).history, history);
  assert.deepEqual(history[0].validation, await whole.evaluate(options.validation));
});

test('sample weights and class weights apply to the output that they name, and are saved', async () => {
  const data = towerData(10);
  const model = await make(TOWERS);
  const firstHalf = tensor([10], (i) => (i < 5 ? 1 : 0));
  const [all, half] = [await model.evaluate(data), await model.evaluate(rowsOf(data, 0, 5))];
  const { outputs } = await model.evaluate({ ...data, sampleWeights: { stars: firstHalf } });
  near([outputs.stars.loss, outputs.shelf.loss], [half.outputs.stars.loss, all.outputs.shelf.loss]);
  near([(await model.evaluate({ ...data, sampleWeights: firstHalf })).loss], [half.loss]);

  const shelf = tensor([10], (i) => [1, 0, 3][data.y.shelf.data[i]]);
  const classWeights = { shelf: [1, 0, 3] };
  const bySample = await model.evaluate({ ...data, sampleWeights: { shelf } });
  assert.deepEqual(await model.evaluate(data, { classWeights }), bySample);
  assert.deepEqual(await model.evaluate(data, { classWeights: [1, 0, 3] }), bySample);
  await model.fit(data, { classWeights });
  const loaded = await loadModel(await model.save(), { backend: 'wasm' });
  const expected = await model.evaluate(data, { classWeights });
  near([(await loaded.learn(data)).loss], [expected.loss]);
  assert.ok((await loaded.evaluate(data, { classWeights })).loss < expected.loss);
});

test("the gradient is the weighted sum of the outputs' own", async () => {
  const data = towerData(6);
  const gradientWith = async (stars, shelf) => {
    const outputs = { stars: { loss: 'mse', weight: stars }, shelf: { loss: 'crossEntropy', weight: shelf } };
    return (await (await make({ ...TOWERS, outputs })).getGradients(data))['what.weight'].data;
  };
  const [first, second] = [await gradientWith(1, 0), await gradientWith(0, 1)];
  near(
    await gradientWith(2, 0.3),
    first.map((value, i) => 2 * value + 0.3 * second[i]),
  );
});

test('what a layer adds joins the loss, in a model with no targets too', async () => {
  const costly = defineLayer((x, { addLoss }) => (addLoss(x.mul(x).sum(0)), x));
  const layers = [
    { type: 'dense', name: 'd', units: 2 },
    { ...costly, name: 'z' },
  ];
  const model = await make({ input: [3], layers, outputs: { z: {} } });
  const x = tensor([5, 3], wave(0));
  const { z } = await model.predict(x);
  const costs = [0, 2, 4, 6, 8].map((i) => z.data[i] ** 2 + z.data[i + 1] ** 2);
  const { loss, addedLoss, perExample } = await model.evaluate({ x }, { perExample: true });
  near([loss, addedLoss, ...perExample.loss.data], [costs.reduce((a, b) => a + b) / 5, loss, ...costs]);
  near([(await model.evaluate({ x, sampleWeights: list(0, 3, 0, 0, 0) })).loss], [costs[1]]);
  const { history } = await model.fit({ x }, { optimizer: ADAM, epochs: 100 });
  assert.ok(history.at(-1).loss < loss / 100);
});

test('an ignored label counts in no metric, and a split holds out its share of the others', async () => {
  const model = await make(linear([2], 3, { type: 'crossEntropy', ignore: -100 }));
  const data = { x: tensor([40, 2], wave(0)), y: tensor([40], (i) => (i < 6 ? i % 3 : -100), Int32Array) };
  const labelled = mapValues(data, (each) => cut(each, 0, 6));
  const [{ loss, ...counts }, { loss: expected, ...rest }] = [
    await model.evaluate(data, { details: true }),
    await model.evaluate(labelled, { details: true }),
  ];
  near([loss], [expected]);
  assert.deepEqual(counts, rest);

  // With the weights at rest, the held-out loss shows which rows it is the mean of: one of each class.
  const own = (await model.evaluate(labelled, { perExample: true })).perExample.loss.data;
  const [{ validation }] = (await model.fit(data, { validation: 0.5, optimizer: { type: 'sgd', learningRate: 0 } }))
    .history;
  const means = [0, 3].flatMap((a) => [1, 4].flatMap((b) => [2, 5].map((c) => (own[a] + own[b] + own[c]) / 3)));
  assert.ok(means.some((mean) => Math.abs(mean - validation.loss) < 1e-6));
});

test('one-hot soft labels give all that class indices give', async () => {
  const x = tensor([12, 2], wave(0));
  const forms = [
    tensor([12], (i) => i % 3),
    tensor([12, 3], (i) => Number(Math.floor(i / 3) % 3 === i % 3), Uint8Array),
  ];
  const [hard, soft] = await Promise.all(
    forms.map(async (y) => {
      const model = await make(linear([2], 3, 'crossEntropy'));
      await model.fit({ x, y }, { optimizer: ADAM, validation: 0.25, classWeights: [1, 2, 3] });
      return { weights: await weightsOf(model), ...(await model.evaluate({ x, y }, { details: true })) };
    }),
  );
  near([soft.loss, soft.accuracy, ...soft.weights], [hard.loss, hard.accuracy, ...hard.weights]);
  assert.deepEqual(soft.confusion, hard.confusion);
});

test("a regression's details leave out padding and masked values", async () => {
  const [x, y] = [tensor([2, 3, 1], wave(0)), tensor([2, 3, 1], wave(1))];
  const real = (each) => ({ shape: [4, 1], data: each.data.filter((_, i) => i < 1 || i > 2) });
  const flat = await (await make(linear([1], 1, 'mse'))).evaluate({ x: real(x), y: real(y) }, { details: true });
  const model = await make(linear([3, 1], 1, 'mse'));
  const padded = await model.evaluate({ x, y, lengths: Int32Array.of(1, 3) }, { details: true });
  const sampleWeights = tensor([2, 3], (i) => Number(i < 1 || i > 2));
  const masked = await model.evaluate({ x, y, sampleWeights }, { details: true });
  near([padded.mae, padded.r2, masked.mae, masked.loss], [flat.mae, flat.r2, flat.mae, flat.loss]);
});

test('a custom loss need not be finite in the padding', async () => {
  const loss = defineLoss((output, target) => output.mul(output).log().sub(target).abs());
  const [x, y] = [tensor([1, 3, 2], wave(1)), tensor([1, 3, 1], wave(2))];
  const padded = await (await make(linear([3, 2], 1, loss))).getGradients({ x, y, lengths: [2] });
  const alone = await (await make(linear([2, 2], 1, loss))).getGradients({ x: cut(x, 0, 1, 2), y: cut(y, 0, 1, 2) });
  near(padded['d.weight'].data, alone['d.weight'].data);
});

test("an input's gradient is that of the whole loss, however many batches it takes", async () => {
  const model = await make(linear([1], 1, 'mse'));
  await model.setWeights({ 'd.weight': { shape: [1, 1], data: Float32Array.of(3) }, 'd.bias': list(0) });
  const [x, y] = [tensor([600, 1], wave(0)), tensor([600], wave(1))];
  const { shape, data } = await model.getInputGradients({ x, y });
  assert.deepEqual(shape, [600, 1]);
  near(
    data.map((value) => 100 * value),
    x.data.map((value, i) => 3 * value - y.data[i]),
  );
  near((await model.getInputGradients({ x })).data, Array(600).fill(3));
});

test('a state that lengths cut short is the one after the last real step', async () => {
  const model = await make(tagger(5));
  const { x, lengths } = sentences(0);
  const { state } = await model.predict(x, { lengths, returnState: true });
  const alone = await model.predict(cut(x, 0, 1, 2), { returnState: true });
  near(cut(state['first.cell'], 0, 1).data, alone.state['first.cell'].data);
});

test('a decoder fed its own state gives what the whole target does, since its encoder starts afresh', async () => {
  const model = await make({
    inputs: { source: [4, 2], target: [3, 2] },
    layers: [
      { type: 'lstm', from: 'source', units: 2, sequence: true },
      { type: 'dense', name: 'encoded', units: 2 },
      { type: 'gru', name: 'decoder', from: 'target', units: 2, sequence: true },
      { type: 'crossAttention', from: ['decoder', 'encoded'], heads: 1 },
    ],
    loss: 'mse',
  });
  const [source, target] = [tensor([1, 4, 2], wave(0)), tensor([1, 3, 2], wave(1))];
  const whole = await model.predict({ source, target });
  let state;
  for (let step = 0; step < 3; step++) {
    const x = { source, target: tensor([1, 1, 2], (i) => target.data[2 * step + i]) };
    const answer = await model.predict(x, { initialState: state, returnState: true });
    near(answer.predictions.data, whole.data.slice(2 * step, 2 * step + 2));
    state = answer.state;
  }
  assert.deepEqual(Object.keys(state), ['decoder.hidden']);
  const encoder = await model.predict({ source }, { layer: 'encoded', returnState: true });
  assert.deepEqual(Object.keys(encoder.state).sort(), ['lstm1.cell', 'lstm1.hidden']);
});

test('labels name the classes of the first output that has any', async () => {
  const labels = ['top', 'middle', 'bottom'];
  const model = await createModel(TOWERS, { backend: 'wasm', labels });
  assert.deepEqual((await loadModel(await model.save())).labels, labels);
});

test('a call that runs a part of a model, or other steps, answers alike whatever call came before', async () => {
  const { x } = sentences(0);
  const calls = [
    (model) => model.predict(cut(x, 0, 1, 1), { returnState: true }),
    (model) => model.predict(cut(x, 0, 1, 2), { returnState: true }),
    (model) => model.predict(cut(x, 0, 1, 2), { returnState: true, layer: 'first' }),
    (model) => model.predict(cut(x, 0, 1, 2), { layer: 'first' }).catch(({ message }) => message),
    (model) => model.predict(x, { returnState: true }),
    (model) => model.predict(x, { layer: 'first' }),
  ];
  const used = await make(tagger(5));
  for (const call of calls) {
    const expected = await call(await make(tagger(5)));
    assert.deepEqual([await call(used), await call(used)], [expected, expected]);
  }
});

const [towers, words] = [await make(TOWERS), await make(tagger(5))];
const classifier = await make(linear([2], 3, 'crossEntropy'));
const { x, y } = towerData(4);
const text = sentences(0);
const points = tensor([2, 2], wave(0));
const onPoints = (data) => classifier.evaluate({ x: points, y: list(0, 1), ...data });

for (const [call, code, message] of [
  [() => towers.predict(x.id), 'Data', /^x: expects a tensor for each input by name, as in \{ id, photo \}/],
  [() => towers.predict({ id: x.id }), 'Data', /^x: the input "photo" is missing/],
  [() => towers.predict({ ...x, foto: x.photo }), 'Data', /^x: the model has no input "foto"; did you mean "photo"/],
  [() => towers.predict({ ...x, photo: cut(x.photo, 0, 3) }), 'Data', /^x.photo: has 3 examples, but x.id has 4/],
  [() => towers.predict({ ...x, photo: [1, 2, 3] }), 'Data', /^x.photo: expects a tensor.* got Array/],
  [() => towers.predict({ ...x, id: list(0, 1, 5, 1) }), 'Data', /^x.id: row 2 has the id 5/],
  [() => towers.fit({ x, y: { stars: y.stars } }), 'Data', /^y: the output with a loss "shelf" is missing/],
  [() => towers.fit({ x, y: { ...y, stars: list(1) } }), 'Data', /^y.stars: expects shape \[4, 1\] but got \[1\]/],
  [() => towers.fit({ x, y, sampleWeights: { star: y.stars } }), 'Data', /^sampleWeights: .* did you mean "stars"/],
  [() => towers.fit({ x, y }, { classWeights: { shelve: [1] } }), 'Option', /no output "shelve"; did you mean "shelf"/],
  [() => towers.fit({ x, y }, { classWeights: { stars: [1] } }), 'Option', /classWeights.stars needs crossEntropy/],
  [() => towers.predict(x, { lengths: [1, 1, 1, 1] }), 'Data', /^lengths: expects a tensor for each input by name/],
  [() => towers.predict(x, { from: 'nowhere' }), 'Option', /the model has no layer "nowhere"/],
  [() => towers.predict(x, { returnState: true }), 'Option', /returnState needs a gru or lstm layer/],
  [() => towers.getInputGradients({ x }), 'Option', /output must name one of the model's outputs/],
  [() => towers.getInputGradients({ x }, { output: 'shelf' }), 'Option', /index must pick .* from 0 to 2/],
  [() => towers.getInputGradients({ x, y }, { output: 'shelf' }), 'Option', /with y, the gradient is that of the loss/],
  [() => words.getInputGradients(text), 'Option', /token ids have no gradient/],
  [() => words.predict({ words: text.x }), 'Data', /^x: expects a tensor.* this model's input has no name/],
  [() => words.predict(cut(text.x, 0, 1, 2)), 'Data', /^x: expects shape \[n, 5\].* pad each sequence .* lengths/],
  [() => words.predict(text), 'Data', /^x: got a whole data set; give its x alone/],
  [() => words.evaluate({ ...text, lengths: [2, 5] }), 'Data', /^lengths: expects shape \[3\] but got \[2\]/],
  [() => words.evaluate({ ...text, lengths: [2, 6, 1] }), 'Data', /^lengths: row 1 is 6; use .* from 1 to .* 5 steps/],
  [() => words.evaluate({ ...text, lengths: [2, 5, 0] }), 'Data', /^lengths: row 2 is 0; .* an empty sequence/],
  [() => words.evaluate({ ...text, lengths: [2, '5', 1] }), 'Data', /^lengths: row 1 is NaN/],
  [() => words.evaluate({ ...sentences(9), lengths: [3, 5, 1] }), 'Data', /^y: row 0, column 2 has the label 9/],
  [() => words.evaluate({ x: text.x, y: text.y, lenghts: [2, 5, 1] }), 'Data', /did you mean "lengths"/],
  [() => words.evaluate({ ...text, classWeights: [1, 2] }), 'Data', /classWeights is an option/],
  [() => words.predict(text.x, { initialState: { first: points } }), 'Data', /no state "first"/],
  [
    () => words.predict(text.x, { initialState: { 'first.cell': points } }),
    'Data',
    /first.cell: expects shape \[3, 4\]/,
  ],
  [() => onPoints({ y: list(0, -100) }), 'Data', /^y: row 1 has the label -100, .* give the loss ignore: -100/],
  [() => onPoints({ y: tensor([2, 3], () => 1) }), 'Data', /^y: row 0, column 0 begins a soft label that sums to 3/],
  [() => onPoints({ y: tensor([2, 3], (i) => (i % 3) - 1) }), 'Data', /give probabilities, not logits/],
  [() => onPoints({ sampleWeights: list(1, -1) }), 'Data', /^sampleWeights: row 1 is -1; .* normalize: false/],
  [() => onPoints({ sampleWeights: tensor([2, 3], () => 1) }), 'Data', /^sampleWeights: expects shape \[2\] but got/],
]) {
  test(`refuses ${message}`, () => assert.rejects(call(), { code: `invalid${code}`, message }));
}
