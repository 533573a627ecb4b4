// What a user's code does with the library, wherever it runs: learn XOR from IDX files, save, load and predict.

const idx = (sizes, values) =>
  new Uint8Array([0, 0, 8, sizes.length, ...sizes.flatMap((n) => [0, 0, 0, n]), ...values]);

export async function learn({ createModel, loadModel, readIdx }, backend) {
  const x = await readIdx(idx([4, 2], [0, 0, 0, 255, 255, 0, 255, 255]));
  const y = { shape: [4], data: Int32Array.of(0, 1, 1, 0) };
  const layers = [
    { type: 'dense', units: 16, activation: 'tanh' },
    { type: 'dense', units: 2 },
  ];
  const model = await createModel({ input: [2], layers, loss: 'crossEntropy' }, { backend, seed: 1 });
  await model.fit({ x, y }, { optimizer: { type: 'adam', learningRate: 0.05 }, epochs: 60, batchSize: 4 });
  const copy = await loadModel(await model.save(), { backend });
  const { data } = await copy.predict(x);
  const outcome = { backend: copy.backend, classes: [0, 1, 2, 3].map((row) => Math.round(data[2 * row + 1])) };
  await Promise.all([model.dispose(), copy.dispose()]);
  return outcome;
}
