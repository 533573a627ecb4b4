// A small model and data that it can learn, for Node and for a page.

export const SPEC = {
  input: [3, 2],
  layers: [{ type: 'flatten' }, { type: 'dense', units: 9, activation: 'relu' }, { type: 'dense', units: 3 }],
  loss: 'crossEntropy',
};

export const ADAM = { type: 'adam', learningRate: 0.02 };

/** Each example's class is the position of the largest of its first three values, which are multiples of 1/255. */
export function makeData(rows) {
  let state = 1;
  const pixels = Uint8Array.from({ length: rows * 6 }, () => (state = (state * 48271) % 2147483647) >> 8);
  const labels = Int32Array.from({ length: rows }, (_, row) => {
    const values = pixels.subarray(6 * row, 6 * row + 3);
    return values.indexOf(Math.max(...values));
  });
  return {
    x: { shape: [rows, 3, 2], data: Float32Array.from(pixels, (value) => value / 255) },
    y: { shape: [rows], data: labels },
    pixels: { shape: [rows, 3, 2], data: pixels },
  };
}

/** Some rows of what `makeData` gave. */
export function rowsOf({ x, y }, begin, end) {
  return {
    x: { shape: [end - begin, 3, 2], data: x.data.slice(6 * begin, 6 * end) },
    y: { shape: [end - begin], data: y.data.slice(begin, end) },
  };
}

/** A model's weights as one plain list. */
export async function weightsOf(model) {
  return Object.values(await model.getWeights()).flatMap(({ data }) => [...data]);
}

/** The largest difference between two lists of numbers; NaN if their lengths differ. */
export function distance(a, b) {
  return a.length === b.length ? Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i]))) : NaN;
}
