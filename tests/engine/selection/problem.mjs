// A small problem with every kind of state that a move must carry: running statistics, dropout's draws and Adam's.

export const SPEC = {
  input: [6],
  layers: [
    { type: 'dense', units: 12, activation: 'tanh' },
    { type: 'batchNorm' },
    { type: 'dropout', rate: 0.1 },
    { type: 'dense', units: 3 },
  ],
  loss: 'crossEntropy',
};

export const FIT = { optimizer: { type: 'adam', learningRate: 0.01 }, batchSize: 8, epochs: 3 };

export function examples(rows, first = 0) {
  const x = Float32Array.from({ length: rows * 6 }, (_, i) => Math.sin((first * 6 + i) ** 1.5));
  const y = Int32Array.from({ length: rows }, (_, row) => (x[row * 6] > 0) + (x[row * 6 + 1] > 0));
  return { x: { shape: [rows, 6], data: x }, y: { shape: [rows], data: y } };
}

/** The largest difference between two lists of numbers. */
export const distance = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

export async function weightsOf(model) {
  return Object.values(await model.getWeights()).flatMap(({ data }) => [...data]);
}
