// Models whose weights show what a private step drew. For Node and pages.

import { createModel } from '../../../dist/index.js';

export const SPEC = {
  input: [6],
  layers: [
    { type: 'dense', units: 12, activation: 'tanh' },
    { type: 'dropout', rate: 0.1 },
    { type: 'dense', units: 3 },
  ],
  loss: 'crossEntropy',
};

export { examples, weightsOf } from '../selection/problem.mjs';

const filled = (shape, value) => ({ shape, data: new Float32Array(shape.reduce((a, b) => a * b)).fill(value) });
const linear = (inputs, units) => ({
  input: [inputs],
  layers: [{ type: 'dense', name: 'w', units, bias: false }],
  loss: 'mae',
});

/** What `epochs` of SGD move the weights by when no example has a gradient. The rate undoes the division by 4. */
export async function noiseOf(size, { rows = 4, epochs = 1, ...privacy }, options) {
  const model = await createModel(linear(size, size), { seed: 1, ...options });
  try {
    await model.setWeights({ 'w.weight': filled([size, size], 0) });
    const data = { x: filled([rows, size], 0), y: filled([rows, size], 0) };
    await model.fit(data, { optimizer: { type: 'sgd', learningRate: 4 }, batchSize: 4, epochs, privacy });
    return (await model.getWeights())['w.weight'].data;
  } finally {
    await model.dispose();
  }
}

export function moments(values) {
  const sums = [0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    const square = values[i] * values[i];
    sums[0] += values[i];
    sums[1] += square;
    sums[2] += square * square;
    sums[3] += values[i] * values[(i + 1) % values.length];
  }
  const [mean, variance, fourth, neighbours] = sums.map((sum) => sum / values.length);
  return { mean, variance, kurtosis: fourth / variance ** 2, correlation: neighbours / variance };
}

/** The rows of each step. A row has a weight of its own, which rises by one whenever it is taken. */
export async function batchesOf(rows, { batchSize, epochs, examples }, options) {
  const model = await createModel(linear(rows, 1), { seed: 1, ...options });
  await model.setWeights({ 'w.weight': filled([rows, 1], 0) });
  const x = filled([rows, rows], 0);
  for (let row = 0; row < rows; row++) x.data[row * rows + row] = 1;
  await model.pause();
  const optimizer = { type: 'sgd', learningRate: batchSize };
  const privacy = { noiseMultiplier: 0, clipNorm: 2, examples };
  const fitting = model.fit({ x, y: filled([rows], 1e6) }, { optimizer, batchSize, epochs, privacy });
  const batches = [];
  for (let before = new Float32Array(rows); await model.step();) {
    const { data } = (await model.getWeights())['w.weight'];
    const rises = Array.from(data, (value, row) => value - before[row]);
    if (rises.some((rise) => Math.min(Math.abs(rise), Math.abs(rise - 1)) > 1e-3)) throw new Error(`rises ${rises}`);
    batches.push(rises.flatMap((rise, row) => (rise > 0.5 ? row : [])));
    before = data;
  }
  await fitting;
  await model.dispose();
  return batches;
}

/** How far the sum of clipped gradients moves when `row` joins three others. */
export async function influenceOf(row, options) {
  const layers = [
    { type: 'dense', units: 5, activation: 'relu' },
    { type: 'dense', units: 2 },
  ];
  const weightsAfter = async (values) => {
    const model = await createModel({ input: [2], layers, loss: 'mse' }, { seed: 1, ...options });
    const x = { shape: [values.length / 2, 2], data: Float32Array.from(values) };
    const privacy = { noiseMultiplier: 0, clipNorm: 0.5, examples: 4 };
    await model.fit(
      { x, y: filled(x.shape, 1) },
      { optimizer: { type: 'sgd', learningRate: 4 }, batchSize: 4, privacy },
    );
    const weights = Object.values(await model.getWeights()).flatMap(({ data }) => [...data]);
    await model.dispose();
    return weights;
  };
  const others = [0.5, -1, 2, 0.25, -0.5, 1];
  // It comes first, so the unused rows of a pass repeat it.
  const [without, joined] = [await weightsAfter(others), await weightsAfter([...row, ...others])];
  return Math.hypot(...joined.map((value, i) => value - without[i]));
}

/** How far steps at a rate of zero move the weights, which shows any rounding on their way through the passes. */
export async function driftOf(options) {
  const model = await createModel(linear(4, 4), { seed: 1, ...options });
  const read = async () => (await model.getWeights())['w.weight'].data;
  const before = await read();
  const data = { x: filled([11, 4], 1), y: filled([11, 4], 1) };
  await model.fit(data, { optimizer: { type: 'sgd', learningRate: 0 }, privacy: { noiseMultiplier: 1, examples: 4 } });
  const drift = Math.max(...(await read()).map((value, i) => Math.abs(value - before[i])));
  await model.dispose();
  return drift;
}
