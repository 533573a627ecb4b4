// Seeded models and data, and comparisons of results. It runs in a page too.

import { createModel } from '../../../dist/index.js';

/** A function that gives numbers from 0 up to 1. */
export function seeded(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  seed = Math.imul(seed, 0x9e3779b1);
  next();
  return next;
}

export const countOf = (shape) => shape.reduce((a, b) => a * b, 1);

export const tensorOf = (shape, value) => ({ shape, data: Float32Array.from({ length: countOf(shape) }, value) });

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** Biases and statistics start at 0 or 1, which would hide a mistake in them. */
export async function shaken(spec, random, backend = 'wasm') {
  const model = await createModel(spec, { backend, seed: 1, threads: 1 });
  const shake = ({ shape, data }) => ({ shape, data: data.map((value) => value + 0.6 * random() - 0.3) });
  await model.setWeights(mapValues(await model.getWeights(), shake));
  return model;
}

/** Throws unless two lists of numbers agree to within float32's rounding in sums of another order. */
export function expectClose(actual, expected, what) {
  if (actual.length !== expected.length) throw new Error(`${what}: ${actual.length} values, not ${expected.length}`);
  const scale = Math.max(1, ...expected.map(Math.abs));
  const at = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= 2e-5 * scale));
  if (at >= 0) throw new Error(`${what}: value ${at} is ${actual[at]}, not ${expected[at]}`);
}

/** The model of a line of cases.jsonl. A dense layer in front of each input shows the gradient at that input. */
export function specOf(line) {
  const inputs = Object.fromEntries(line.in.map((shape, i) => [`x${i}`, shape]));
  const names = Object.keys(inputs);
  if (line.layer.vocabulary) return { inputs, layers: [line.layer], loss: 'mse' };
  const before = names.map((from) => ({ type: 'dense', name: `${from}d`, from, units: inputs[from].at(-1) }));
  return { inputs, layers: [...before, { ...line.layer, from: before.map(({ name }) => name) }], loss: 'mse' };
}

/** Draws a value for an input of the line's model. */
export const valuesOf = ({ layer }, random) =>
  layer.vocabulary ? () => Math.floor(layer.vocabulary * random()) : () => 2 * random() - 1;

/** The lengths of three examples at each input that is a sequence: whole, and short by two and by three steps. */
export const lengthsOf = (line) =>
  Object.fromEntries(
    line.in.flatMap((shape, i) =>
      shape.length > 1 || line.layer.vocabulary ? [[`x${i}`, [0, 3, 2].map((less) => shape[0] - less)]] : [],
    ),
  );

/** Predictions and gradients of a line's model, with padding if it takes any. */
export async function runCase(line, backend) {
  const random = seeded(1);
  const spec = specOf(line);
  const model = await shaken(spec, random, backend);
  const x = mapValues(spec.inputs, (shape) => tensorOf([3, ...shape], valuesOf(line, random)));
  const lengths = line.padded === false ? undefined : lengthsOf(line);
  const gradients = await model.getGradients({ x, y: tensorOf([3, ...line.out], random), lengths });
  const results = { predictions: await model.predict(x, { lengths }), ...gradients };
  await model.dispose();
  return mapValues(results, ({ data }) => [...data]);
}
