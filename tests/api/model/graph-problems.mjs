// Small models with several inputs or with sequences, and data for them, for Node and for a page.

/** A tensor whose values are a function of their position. */
export function tensor(shape, valueAt, Type = Float32Array) {
  const length = shape.reduce((product, size) => product * size, 1);
  return { shape, data: Type.from({ length }, (_, i) => valueAt(i)) };
}

export const wave = (phase) => (i) => Math.sin(1.7 * i * i + phase);

/** Some rows of a tensor, and of a sequence only its first steps. */
export function cut({ shape, data }, begin, end, steps = shape[1]) {
  const row = data.length / shape[0];
  if (steps === shape[1]) return { shape: [end - begin, ...shape.slice(1)], data: data.slice(begin * row, end * row) };
  return {
    shape: [1, steps, ...shape.slice(2)],
    data: data.slice(begin * row, (begin + steps / shape[1]) * row + 0.5),
  };
}

export const mapValues = (named, change) =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value)]));

export const TOWERS = {
  inputs: { id: [1], photo: [3] },
  layers: [
    { type: 'embedding', from: 'id', vocabulary: 5, units: 4 },
    { type: 'flatten', name: 'who' },
    { type: 'dense', name: 'what', from: 'photo', units: 4, activation: 'tanh' },
    { type: 'concat', name: 'both', from: ['who', 'what'] },
    { type: 'dense', name: 'stars', units: 1 },
    { type: 'dense', name: 'shelf', from: 'both', units: 3 },
  ],
  outputs: { stars: { loss: 'mse' }, shelf: { loss: 'crossEntropy', weight: 0.3 } },
};

/** The stars follow from the photo's pixels, and the shelf from the id. */
export function towerData(rows) {
  const photo = tensor([rows, 3], (i) => 128 + 127 * wave(0)(i), Uint8Array);
  return {
    x: { id: tensor([rows], (i) => i % 5, Int32Array), photo },
    y: {
      stars: tensor([rows], (i) => photo.data[3 * i] / 255),
      shelf: tensor([rows], (i) => (i % 5) % 3, Int32Array),
    },
  };
}

export const tagger = (steps) => ({
  input: [steps],
  layers: [
    { type: 'embedding', name: 'words', vocabulary: 7, units: 3 },
    { type: 'lstm', name: 'first', units: 4, sequence: true },
    { type: 'gru', name: 'second', units: 3, sequence: true },
    { type: 'dense', name: 'tags', units: 4 },
  ],
  loss: 'crossEntropy',
});

/** Three sentences of at most 5 words. `padding` fills the rest of both the words and their tags. */
export function sentences(padding) {
  const lengths = [2, 5, 1];
  const padded = (valueAt) => tensor([3, 5], (i) => (i % 5 < lengths[Math.floor(i / 5)] ? valueAt(i) : padding));
  return { x: padded((i) => (3 * i) % 7), y: padded((i) => (i * i) % 4), lengths };
}
