// Seeded data and small specs for the doctor's tests, in Node and on a page.

export function randomFrom(seed) {
  let state = 1 + seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Six inputs from -1 to 1, times `scale`, with the targets that `answer` gives for the unscaled ones. */
export function examples(rows, answer, { seed = 1, scale = 1 } = {}) {
  const random = randomFrom(seed);
  const inputs = Array.from({ length: rows }, () => Array.from({ length: 6 }, () => 2 * random() - 1));
  const targets = inputs.map((row) => answer(row, random));
  return {
    x: { shape: [rows, 6], data: Float32Array.from(inputs.flat(), (value) => value * scale) },
    y: {
      shape: Array.isArray(targets[0]) ? [rows, targets[0].length] : [rows],
      data: Float32Array.from(targets.flat()),
    },
  };
}

/** One of three classes, or with the chance `noise` any of them. */
export const largest =
  (noise = 0) =>
  (row, random) =>
    random() < noise ? Math.floor(3 * random()) : row.indexOf(Math.max(...row.slice(0, 3)));
export const curve = ([a, b, c]) => Math.sin(2 * a) + b * c;

export const dense = (units, activation, more) => ({ type: 'dense', units, activation, ...more });
export const classifier = (...hidden) => ({ input: [6], layers: [...hidden, dense(3)], loss: 'crossEntropy' });
export const regressor = (...hidden) => ({ input: [6], layers: [...hidden, dense(1)], loss: 'mse' });
export const adam = (learningRate) => ({ type: 'adam', learningRate });
export const sgd = (learningRate, more) => ({ type: 'sgd', learningRate, ...more });

/** The data as a stream of chunks. */
export const chunked = ({ x, y }, size) =>
  async function* () {
    for (let row = 0; row + size <= x.shape[0]; row += size) {
      yield {
        x: { shape: [size, 6], data: x.data.slice(6 * row, 6 * (row + size)) },
        y: { shape: [size], data: y.data.slice(row, row + size) },
      };
    }
  };
