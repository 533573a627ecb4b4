// Replays one of PyTorch's runs through the public API. It runs in Node and in a page.

import { createModel, loadModel } from '../../../dist/index.js';

const tensor = ({ shape, data }, Type = Float32Array) => ({ shape, data: Type.from(data) });

/** The first value that is further from PyTorch's than float32 explains, as a list of at most one sentence. */
function compare(what, actual, expected) {
  if (actual.length !== expected.length) return [`${what} has ${actual.length} values, not ${expected.length}`];
  const i = expected.findIndex((value, j) => !(Math.abs(actual[j] - value) <= 1e-4 + 1e-3 * Math.abs(value)));
  return i < 0 ? [] : [`${what}[${i}] is ${actual[i]}, not ${expected[i]}`];
}

const mapValues = (named, change) =>
  named && Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value)]));

function compareTensors(what, actual, expected) {
  return [...compare(`${what}.shape`, actual.shape, expected.shape), ...compare(what, actual.data, expected.data)];
}

const compareWeights = (actual, expected) =>
  Object.keys({ ...actual, ...expected }).flatMap((name) => compareTensors(name, actual[name], expected[name]));

/** The back end that ran, and the ways in which it differed from PyTorch. The rest of `options` is for the model. */
export const replay = (run, ...rest) => (run.model.inputs ? replayGraph : replayPlain)(run, ...rest);

async function replayPlain({ model: spec, fit, weights, x, y, sampleWeights, expected }, backend, options = {}) {
  const { onCreated, onResults, ...modelOptions } = options;
  const model = await createModel(spec, { backend, seed: 1, ...modelOptions });
  try {
    onCreated?.();
    await model.setWeights(mapValues(weights, tensor));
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
      ...compareWeights(trained, expected.weights),
      ...compareTensors('predictions', predictions, expected.predictions),
    ];
    return { backend: model.backend, differences };
  } finally {
    await model.dispose();
  }
}

/** A graph model's predictions are listed by example, without padding. They come from its file. */
async function replayGraph({ model: spec, fit, weights, x, y, lengths, expected }, backend) {
  const typed = (value) => tensor(value, value.data.every(Number.isInteger) ? Int32Array : Float32Array);
  const data = { x: mapValues(x, typed), y: mapValues(y, typed), lengths: mapValues(lengths, typed) };
  const model = await createModel(spec, { backend, seed: 1 });
  let loaded;
  try {
    await model.setWeights(mapValues(weights, tensor));
    const losses = (await model.fit(data, fit)).history.map(({ loss }) => loss);
    loaded = await loadModel(await model.save(), { backend });
    const predictions = await loaded.predict(data.x, { lengths: data.lengths });
    const differences = [
      ...compare('loss', losses, expected.loss),
      ...compareWeights(await loaded.getWeights(), expected.weights),
      ...Object.entries(expected.predictions).flatMap(([name, rows]) => {
        const width = predictions[name].data.length / rows.length;
        const real = (row, i) => predictions[name].data.subarray(i * width, i * width + row.length);
        return rows.flatMap((row, i) => compare(`${name}[${i}]`, real(row, i), row));
      }),
    ];
    return { backend: model.backend, differences };
  } finally {
    await Promise.all([model.dispose(), loaded?.dispose()]);
  }
}
