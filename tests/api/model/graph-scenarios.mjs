// What must hold of named tensors, lengths, states and losses wherever a model runs. See scenarios.mjs.

import { createModel } from '../../../dist/index.js';
import { ADAM, distance, weightsOf } from './fixtures.mjs';
import { cut, mapValues, sentences, tagger, tensor, towerData, TOWERS, wave } from './graph-problems.mjs';

function checkNear(actual, expected, what, tolerance = 2e-5) {
  const [a, b] = [actual, expected].map((values) => (typeof values === 'number' ? [values] : (values.data ?? values)));
  if (!(distance(a, b) <= tolerance)) throw new Error(`expected ${what} to be ${b.join()}, but got ${a.join()}`);
}

async function readJson(url) {
  if (url.protocol !== 'file:') return (await fetch(url)).json();
  return JSON.parse(await (await import('node:fs/promises')).readFile(url, 'utf8'));
}

export const graphScenarios = {
  async 'trains on tensors by name, and reports each output'(options) {
    const data = towerData(60);
    const model = await createModel(TOWERS, { ...options, seed: 1 });
    const { history } = await model.fit(data, { optimizer: ADAM, epochs: 30, batchSize: 16, validation: 0.2 });
    for (const { loss, accuracy, outputs } of [history[0], history[0].validation, history.at(-1).validation]) {
      checkNear(loss, outputs.stars.loss + 0.3 * outputs.shelf.loss, 'the loss');
      checkNear(accuracy, outputs.shelf.accuracy, 'the accuracy');
    }
    const { stars, shelf } = await model.predict(data.x);
    const { outputs } = await model.evaluate(data, { details: true, perExample: true });
    const errors = stars.data.map((value, i) => (value - data.y.stars.data[i]) ** 2);
    checkNear(outputs.stars.perExample.loss, errors, 'the squared errors');
    const surprises = Array.from(data.y.shelf.data, (label, i) => -Math.log(shelf.data[3 * i + label]));
    checkNear(outputs.shelf.perExample.loss, surprises, 'the cross-entropies');
    checkNear([outputs.stars.r2, outputs.shelf.f1], [1, 1], 'the scores', 0.1);
    await model.dispose();
  },

  async 'gives a padded sequence what it would give alone, whatever the padding holds'(options) {
    const model = await createModel(tagger(5), { ...options, seed: 2 });
    const data = sentences(NaN);
    const predictions = await model.predict(data.x, { lengths: data.lengths });
    const { loss, perExample, confusion } = await model.evaluate(data, { perExample: true, details: true });
    const short = await createModel(tagger(2), { backend: 'wasm', seed: 2 });
    const first = { x: cut(data.x, 0, 1, 2), y: cut(data.y, 0, 1, 2) };
    checkNear(
      cut(predictions, 0, 1),
      [...(await short.predict(first.x)).data, ...Array(12).fill(0)],
      'its predictions',
    );
    const alone = await short.evaluate(first);
    checkNear([perExample.loss.data[0], perExample.accuracy.data[0]], [alone.loss, alone.accuracy], 'its figures');
    checkNear(loss, perExample.loss.data.reduce((sum, each) => sum + each) / 3, 'the mean loss');
    checkNear(
      confusion.flat().reduce((sum, count) => sum + count),
      8,
      'the steps that were counted',
    );

    const twin = await createModel(tagger(5), { ...options, seed: 2 });
    await Promise.all([model.fit(data, { optimizer: ADAM }), twin.fit(sentences(-7), { optimizer: ADAM })]);
    checkNear(await weightsOf(model), await weightsOf(twin), 'the weights', 0);
    await Promise.all([model, short, twin].map((each) => each.dispose()));
  },

  async 'goes on from a state, by any number of steps'(options) {
    const model = await createModel(tagger(5), { ...options, seed: 3 });
    const long = await createModel(tagger(12), { backend: 'wasm', seed: 3 });
    const words = tensor([1, 12], (i) => (5 * i) % 7, Int32Array);
    const pieces = [];
    let state;
    for (const [begin, end] of [
      [0, 1],
      [1, 2],
      [2, 12],
    ]) {
      const x = { shape: [1, end - begin], data: words.data.subarray(begin, end) };
      const answer = await model.predict(x, { initialState: state, returnState: true });
      pieces.push(...answer.predictions.data);
      ({ state } = answer);
    }
    const whole = await long.predict(words, { returnState: true });
    checkNear(pieces, whole.predictions, 'the predictions');
    for (const name of ['first.hidden', 'first.cell', 'second.hidden']) checkNear(state[name], whole.state[name], name);
    await Promise.all([model.dispose(), long.dispose()]);
  },

  async 'runs from a layer, and gives the gradient at an input'(options) {
    const model = await createModel(TOWERS, { ...options, seed: 4 });
    const x = { id: towerData(3).x.id, photo: tensor([3, 3], wave(1)) };
    const whole = await model.predict(x);
    const [what, both] = [await model.predict(x, { layer: 'what' }), await model.predict(x, { layer: 'both' })];
    checkNear((await model.predict(both, { from: 'both' })).shelf, whole.shelf, 'the shelf');
    checkNear((await model.predict({ what, id: x.id }, { from: 'what' })).stars, whole.stars, 'the stars');

    const { photo, ...others } = await model.getInputGradients({ x }, { output: 'shelf', index: 2 });
    checkNear(Object.keys(others).length, 0, 'the gradients of ids');
    const moved = async (by) => {
      const data = x.photo.data.map((value, i) => value + (i % 3 === 1 ? by : 0));
      return (await model.predict({ ...x, photo: { ...x.photo, data } })).shelf.data;
    };
    const [up, down] = [await moved(0.01), await moved(-0.01)];
    const differences = [2, 5, 8].map((i) => (up[i] - down[i]) / 0.02);
    checkNear([photo.data[1], photo.data[4], photo.data[7]], differences, 'the saliency', 2e-4);
    await model.dispose();
  },

  async "takes targets and weights as PyTorch's losses do"(options) {
    const all = await readJson(new URL('../../engine/reference/losses.json', import.meta.url));
    const floats = ({ shape, data }) => ({ shape, data: Float32Array.from(data) });
    for (const [name, { model: spec, weights, data: given, classWeights, expected }] of Object.entries(all)) {
      const model = await createModel(spec, options);
      await model.setWeights(mapValues(weights, floats));
      const data = mapValues(given, floats);
      const { loss, perExample } = await model.evaluate(data, { classWeights, perExample: true });
      checkNear(loss, expected.loss, `the loss of ${name}`);
      checkNear(perExample.loss, expected.perExample, `each loss of ${name}`);
      if (!classWeights) checkNear(await model.getInputGradients(data), expected.inputGradients, `x's part in ${name}`);
      await model.fit(data, { classWeights, optimizer: { type: 'sgd', learningRate: 1 } });
      for (const [weight, { data: values }] of Object.entries(await model.getWeights())) {
        const change = values.map((value, i) => weights[weight].data[i] - value);
        checkNear(change, expected.gradients[weight], `${weight}'s gradient for ${name}`);
      }
      await model.dispose();
    }
  },

  async 'takes any text as a name'(options) {
    const named = (a, b) =>
      Object.fromEntries([
        ['__proto__', a],
        ['data', b],
      ]);
    const layers = [
      { type: 'add', from: ['__proto__', 'data'] },
      { type: 'dense', name: 'constructor', units: 1 },
    ];
    const model = await createModel(
      { inputs: named([2], [2]), layers, outputs: { constructor: { loss: 'mse' } } },
      options,
    );
    const data = {
      x: named(tensor([2, 2], wave(0)), tensor([2, 2], wave(1))),
      y: { constructor: tensor([2], wave(2)) },
    };
    const gradients = new Map(Object.entries(await model.getInputGradients(data)));
    checkNear(gradients.get('__proto__'), gradients.get('data'), "the sum's two gradients");
    const { loss, outputs } = await model.evaluate(data, { perExample: true });
    checkNear(outputs.constructor.loss, loss, 'the loss');
    checkNear((await model.predict(data.x)).constructor.shape, [2, 1], 'the shape');
    await model.dispose();
  },
};
