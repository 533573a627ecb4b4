// The promise of `lengths`: a padded batch gives what its sequences give one by one, to models made for their lengths.

import assert from 'node:assert/strict';

import { createModel } from '../../../dist/index.js';
import { countOf, expectClose, mapValues, shaken, tensorOf } from './support.mjs';

/** One example as a batch of its own, cut to a shape whose first axis may be shorter. */
function cut({ shape, data }, row, example) {
  const start = row * countOf(shape.slice(1));
  return { shape: [1, ...example], data: data.slice(start, start + countOf(example)) };
}

/** Fills what follows the first `count` values of a row with what would wreck any sum that it reached. */
function spoil({ shape, data }, row, count) {
  const size = countOf(shape.slice(1));
  for (let i = count; i < size; i++) data[row * size + i] = [NaN, 3e38, -Infinity][i % 3];
}

/** A model for one sequence, with the padded model's weights. Those for positions are cut to its length. */
async function modelAlone(spec, inputs, weights) {
  const model = await createModel({ ...spec, inputs }, { backend: 'wasm', seed: 1, threads: 1 });
  const fitted = ({ shape }, name) => ({ shape, data: weights[name].data.slice(0, countOf(shape)) });
  await model.setWeights(mapValues(await model.getWeights(), fitted));
  return model;
}

/**
 * Compares predictions, losses and gradients. The spec has `inputs` and a loss on values, and `lengths` has a list for
 * some of the inputs. Training compares equal only if nothing in it depends on the row or on the other examples, so
 * give a model with random layers or batch norm a single example.
 *
 * @returns Whether the sequences can be given alone at all. If not, the padded batch must be refused too.
 */
export async function assertAsAlone(spec, lengths, random, value = () => 2 * random() - 1) {
  const rows = Object.values(lengths)[0].length;
  const model = await shaken(spec, random);
  const weights = await model.getWeights();
  const x = mapValues(spec.inputs, (shape) => tensorOf([rows, ...shape], value));
  const y = tensorOf((await model.predict(x)).shape, random);

  const expected = { predictions: new Float32Array(y.data.length), loss: 0 };
  const gradients = mapValues(weights, ({ data }) => new Float64Array(data.length));
  for (let row = 0; row < rows; row++) {
    const inputs = mapValues(spec.inputs, ([steps, ...rest], name) => [lengths[name]?.[row] ?? steps, ...rest]);
    const alone = await modelAlone(spec, inputs, weights).catch((error) => assert.equal(error.code, 'invalidSpec'));
    if (!alone) {
      await assert.rejects(model.predict(x, { lengths }), { code: 'invalidData', message: /^lengths: example \d/ });
      return false;
    }
    const own = mapValues(x, (tensor, name) => cut(tensor, row, inputs[name]));
    const { shape, data } = await alone.predict(own);
    const example = { x: own, y: cut(y, row, shape.slice(1)) };
    expected.predictions.set(data, row * countOf(y.shape.slice(1)));
    expected.loss += (await alone.evaluate(example)).loss / rows;
    for (const [name, gradient] of Object.entries(await alone.getGradients(example))) {
      gradient.data.forEach((part, i) => (gradients[name][i] += part / rows));
    }
    await alone.dispose();
    for (const name of Object.keys(x)) spoil(x[name], row, own[name].data.length);
    spoil(y, row, data.length);
  }

  expectClose((await model.predict(x, { lengths })).data, expected.predictions, 'predictions');
  expectClose([(await model.evaluate({ x, y, lengths })).loss], [expected.loss], 'loss');
  for (const [name, { data }] of Object.entries(await model.getGradients({ x, y, lengths }))) {
    expectClose(data, gradients[name], `gradient of ${name}`);
  }
  await model.dispose();
  return true;
}
