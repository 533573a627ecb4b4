// A small problem that a page can make for itself: which of three inputs is the largest.

export const spec = (units = 16, inputs = 3) => ({
  input: [inputs],
  layers: [
    { type: 'dense', units, activation: 'relu' },
    { type: 'dense', units: 3 },
  ],
  loss: 'crossEntropy',
});

export function examples(count, inputs = 3) {
  let state = 1;
  const x = Float32Array.from({ length: count * inputs }, () => (state = (state * 48271) % 2147483647) / 2 ** 30 - 1);
  const y = Int32Array.from({ length: count }, (_, row) => {
    const three = x.subarray(row * inputs, row * inputs + 3);
    return three.indexOf(Math.max(...three));
  });
  return { x: { shape: [count, inputs], data: x }, y: { shape: [count], data: y } };
}

/** Trains a new model, and gives its back end and accuracy. */
export async function learn({ createModel }, options) {
  const model = await createModel(spec(), { seed: 1, ...options });
  const data = examples(256);
  await model.fit(data, { epochs: 10, optimizer: { type: 'adam', learningRate: 0.03 } });
  const { accuracy } = await model.evaluate(data);
  await model.dispose();
  return { backend: model.backend, accuracy };
}
