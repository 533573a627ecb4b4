// A GRU or an LSTM against a plain loop in double precision. It runs in Node and in a page.

import { createModel } from '../../dist/index.js';

const FEATURES = 3;
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** One sequence by PyTorch's equations: the hidden state at each step, and the last state. */
function recur({ type, units, reverse }, weights, steps, [hidden, cell]) {
  const affine = (x, matrix, bias) =>
    Array.from(weights[bias], (b, j) =>
      x.reduce((sum, v, i) => sum + v * weights[matrix][i * weights[bias].length + j], b),
    );
  const sequence = [];
  for (const time of reverse ? [...steps.keys()].reverse() : steps.keys()) {
    const [a, b] = [affine(steps[time], 'r.weight', 'r.bias'), affine(hidden, 'r.recurrentWeight', 'r.recurrentBias')];
    const gate = (g, u) => a[g * units + u] + b[g * units + u];
    if (type === 'lstm')
      cell = cell.map((c, u) => sigmoid(gate(1, u)) * c + sigmoid(gate(0, u)) * Math.tanh(gate(2, u)));
    const next = (h, u) => {
      if (type === 'lstm') return sigmoid(gate(3, u)) * Math.tanh(cell[u]);
      const fresh = Math.tanh(a[2 * units + u] + sigmoid(gate(0, u)) * b[2 * units + u]);
      return fresh + sigmoid(gate(1, u)) * (h - fresh);
    };
    sequence[time] = hidden = hidden.map(next);
  }
  return { sequence, hidden, cell };
}

/** The predictions, with zeros for padding, and the mean over examples of each one's own mean squared error. */
function reference(layer, lengths, steps, targets, values) {
  const { units } = layer;
  const run = (array, row, size) => [...array.slice(row * size, (row + 1) * size)];
  const predictions = [];
  let loss = 0;
  lengths.forEach((length, row) => {
    const x = Array.from({ length }, (_, time) => run(values.x, row * steps + time, FEATURES));
    const start = ['h', 'c'].map((name) => run(values[name] ?? [], row, units));
    const { sequence, hidden } = recur(layer, values, x, start);
    const own = layer.sequence ? sequence.flat() : hidden;
    const first = predictions.length;
    loss += own.reduce((sum, value, i) => sum + (value - targets[first + i]) ** 2, 0) / own.length / lengths.length;
    predictions.push(...own, ...Array(layer.sequence ? (steps - length) * units : 0).fill(0));
  });
  return { predictions, loss };
}

/**
 * Sequences that are padded with NaN and start from given states. Gives the largest error of a prediction, the largest
 * relative error of a gradient along itself, and whether a second call gave the same bits.
 */
export async function checkRecurrence({ steps, lengths, ...layer }, options) {
  const { type, units, sequence } = layer;
  const rows = lengths.length;
  const wave = (shape, rate) => ({
    shape,
    data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => Math.sin(1 + i * rate)),
  });
  const x = { x: wave([rows, steps, FEATURES], 0.37), h: wave([rows, units], 1.3) };
  if (type === 'lstm') x.c = wave([rows, units], 2.1);
  lengths.forEach((length, row) => x.x.data.fill(NaN, (row * steps + length) * FEATURES, (row + 1) * steps * FEATURES));
  const y = wave(sequence ? [rows, steps, units] : [rows, units], 0.011);
  const data = { x, y, lengths: { x: { shape: [rows], data: Int32Array.from(lengths) } } };
  const inputs = Object.fromEntries(Object.entries(x).map(([name, { shape }]) => [name, shape.slice(1)]));
  const model = await createModel(
    { inputs, layers: [{ ...layer, name: 'r', from: Object.keys(x) }], loss: 'mse' },
    { seed: 1, ...options },
  );
  try {
    const tensors = Object.entries({ ...(await model.getWeights()), ...x });
    const values = Object.fromEntries(tensors.map(([name, tensor]) => [name, [...tensor.data]]));
    const given = (changed) => reference(layer, lengths, steps, y.data, { ...values, ...changed });
    const expected = given().predictions;
    const predictions = await model.predict(x, { lengths: data.lengths });
    const slopes = await model.getGradients(data);
    const gradients = Object.entries({ ...slopes, ...(await model.getInputGradients(data)) });
    // Along its own direction, the loss changes at the rate of the gradient's norm. Along another, by their product.
    const errors = gradients.flatMap(([name, { data: gradient }]) => {
      const norm = Math.sqrt(gradient.reduce((sum, value) => sum + value * value, 0));
      return [(i) => gradient[i] / norm, (i) => Math.cos(i * i) / Math.sqrt(gradient.length)].map((direction) => {
        const at = (size) => given({ [name]: values[name].map((value, i) => value + size * direction(i)) }).loss;
        const product = gradient.reduce((sum, value, i) => sum + value * direction(i), 0);
        return Math.abs((at(1e-4) - at(-1e-4)) / 2e-4 - product) / norm;
      });
    });
    const again = await model.getGradients(data);
    return {
      predictionError: expected.reduce((most, value, i) => Math.max(most, Math.abs(predictions.data[i] - value)), 0),
      gradientError: Math.max(...errors),
      repeats: Object.keys(slopes).every((name) =>
        slopes[name].data.every((value, i) => value === again[name].data[i]),
      ),
    };
  } finally {
    await model.dispose();
  }
}
