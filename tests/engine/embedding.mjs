// An embedding's gradient against a plain loop. It runs in Node and in a page.

import { createModel } from '../../dist/index.js';

/** The largest relative error, and whether a second call gave the same bits. */
export async function checkGradient({ vocabulary, units, rows, tokens, skew }, options) {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  // A high skew makes one id fill many blocks, as padding does. The last id is always used.
  const ids = Int32Array.from({ length: rows * tokens }, () => vocabulary * random() ** skew).fill(vocabulary - 1, -1);
  const targets = Float32Array.from({ length: ids.length * units }, () => 1 + random());
  const data = { x: { shape: [rows, tokens], data: ids }, y: { shape: [rows, tokens, units], data: targets } };
  const spec = { input: [tokens], layers: [{ type: 'embedding', name: 'e', vocabulary, units }], loss: 'mse' };
  const model = await createModel(spec, { seed: 1, ...options });
  try {
    const table = (await model.getWeights())['e.weight'].data;
    const expected = new Float64Array(table.length);
    targets.forEach((target, i) => {
      const at = ids[Math.floor(i / units)] * units + (i % units);
      expected[at] += (2 * (table[at] - target)) / targets.length;
    });
    const [first, second] = [await model.getGradients(data), await model.getGradients(data)].map(
      (g) => g['e.weight'].data,
    );
    const error = expected.reduce(
      (most, value, i) => Math.max(most, Math.abs(first[i] - value) / (Math.abs(value) || 1e-30)),
      0,
    );
    return { error, repeats: first.every((value, i) => value === second[i]) };
  } finally {
    await model.dispose();
  }
}
