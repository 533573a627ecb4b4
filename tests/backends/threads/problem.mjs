// A network whose step is large enough for threads, and a watch on the helpers. For Node and for pages.

export const spec = {
  input: [16, 16, 3],
  layers: [
    { type: 'conv2d', filters: 16, kernel: 3, activation: 'relu' },
    { type: 'batchNorm' },
    { type: 'conv2d', filters: 24, kernel: 3, activation: 'relu' },
    { type: 'maxPool2d', size: 2 },
    { type: 'flatten' },
    { type: 'dropout', rate: 0.2 },
    { type: 'dense', units: 64, activation: 'relu' },
    { type: 'dense', units: 5 },
  ],
  loss: 'crossEntropy',
};

const ROWS = 150;
export const data = {
  x: { shape: [ROWS, 16, 16, 3], data: Uint8Array.from({ length: ROWS * 768 }, (_, i) => (i * i) % 251) },
  y: { shape: [ROWS], data: Int32Array.from({ length: ROWS }, (_, i) => i % 5) },
};

export const fit = (model, epochs = 1) => model.fit(data, { epochs, batchSize: 32, optimizer: { type: 'adam' } });

/** Trains for a while, and gives the model's device and a digest of its weights and optimiser's state. */
export async function train({ createModel }, options) {
  const model = await createModel(spec, { backend: 'wasm', seed: 1, ...options });
  // The first pause lets the pool's code arrive, and the second lets its helpers start.
  for (const milliseconds of [200, 600]) {
    await fit(model);
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
  await fit(model, 8);
  const digest = [...new Uint8Array(await crypto.subtle.digest('SHA-256', await model.save()))].join();
  const { device } = model;
  await model.dispose();
  return { device, digest };
}

/** Counts the work items that this thread hands out, and those that it does itself. The helpers do the rest. */
export function countItems() {
  const counts = { offered: 0, own: 0 };
  const { store, sub } = Atomics;
  const FIRST_LANE = 32;
  Atomics.store = (words, index, value) => {
    if (index >= FIRST_LANE) counts.offered += value;
    return store(words, index, value);
  };
  Atomics.sub = (words, index, value) => {
    counts.own += value;
    return sub(words, index, value);
  };
  return counts;
}
