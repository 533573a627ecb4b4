// Replays one of PyTorch's runs through the public API. It runs in Node and in a page.

import { createModel } from '../../../dist/index.js';

const tensor = ({ shape, data }, Type = Float32Array) => ({ shape, data: Type.from(data) });

/** The first value that is further from PyTorch's than float32 explains, as a list of at most one sentence. */
function compare(what, actual, expected) {
  if (actual.length !== expected.length) return [`${what} has ${actual.length} values, not ${expected.length}`];
  const i = expected.findIndex((value, j) => !(Math.abs(actual[j] - value) <= 1e-4 + 1e-3 * Math.abs(value)));
  return i < 0 ? [] : [`${what}[${i}] is ${actual[i]}, not ${expected[i]}`];
}

function compareTensors(what, actual, expected) {
  return [...compare(`${what}.shape`, actual.shape, expected.shape), ...compare(what, actual.data, expected.data)];
}

/** The back end that ran, and the ways in which it differed from PyTorch. The rest of `options` is for the model. */
export async function replay({ model: spec, fit, weights, x, y, sampleWeights, expected }, backend, options = {}) {
  const { onCreated, onResults, ...modelOptions } = options;
  const model = await createModel(spec, { backend, seed: 1, ...modelOptions });
  try {
    onCreated?.();
    await model.setWeights(Object.fromEntries(Object.entries(weights).map(([name, value]) => [name, tensor(value)])));
    const data = {
      x: tensor(x, spec.layers[0].type === 'embedding' ? Int32Array : Float32Array),
      y: tensor(y, spec.loss === 'crossEntropy' ? Int32Array : Float32Array),
    };
    const losses = (
      await model.fit({ ...data, sampleWeights: sampleWeights && tensor(sampleWeights) }, fit)
    ).history.map(({ loss }) => loss);
    const trained = await model.getWeights();
    const predictions = await model.predict(data.x);
    onResults?.([...Object.values(trained), predictions]);
    const differences = [
      ...compare('loss', losses, expected.loss),
      ...Object.keys({ ...trained, ...weights }).flatMap((name) =>
        compareTensors(name, trained[name], expected.weights[name]),
      ),
      ...compareTensors('predictions', predictions, expected.predictions),
    ];
    return { backend: model.backend, differences };
  } finally {
    await model.dispose();
  }
}
