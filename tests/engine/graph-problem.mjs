// A small model with two inputs, two outputs, shared weights and ragged sequences, for Node and for a page.

export const STEPS = 5;

export const GRAPH = {
  inputs: { signal: [STEPS, 2], extras: [3] },
  layers: [
    { type: 'dense', name: 'lift', from: 'signal', units: 6, activation: 'tanh' },
    { type: 'gru', name: 'memory', units: 6 },
    { type: 'dense', name: 'side', from: 'extras', units: 6, activation: 'relu' },
    { type: 'dense', name: 'left', from: 'memory', units: 6, activation: 'tanh' },
    { type: 'dense', name: 'right', from: 'side', units: 6, activation: 'tanh', shares: 'left' },
    { type: 'concat', name: 'both', from: ['left', 'right'] },
    { type: 'dense', name: 'kind', from: 'both', units: 2 },
    { type: 'dense', name: 'size', from: 'both', units: 1 },
  ],
  outputs: { kind: { loss: 'crossEntropy' }, size: { loss: 'mse', weight: 0.3 } },
};

/** The same with dropout, whose draws must be repeated. */
export const NOISY_GRAPH = {
  ...GRAPH,
  layers: GRAPH.layers.toSpliced(3, 0, { type: 'dropout', name: 'thinned', rate: 0.1 }).map((layer) => {
    return layer.name === 'right' ? { ...layer, from: 'thinned' } : layer;
  }),
};

/** `kind` is the sign of a sequence's last real value, and `size` follows from the extras. */
export function graphExamples(rows, { first = 0, padding = 0, scale = 1 } = {}) {
  const wave = (i) => Math.sin((first * 10 + i) ** 1.5);
  const lengths = Int32Array.from({ length: rows }, (_, row) => 1 + ((first + row) % STEPS));
  const isReal = (i) => (i % (2 * STEPS)) >> 1 < lengths[Math.floor(i / (2 * STEPS))];
  const signal = Float32Array.from({ length: rows * STEPS * 2 }, (_, i) => (isReal(i) ? wave(i) : padding));
  const extras = Float32Array.from({ length: rows * 3 }, (_, i) => wave(7 * i + 3));
  const kind = lengths.map((length, row) => signal[2 * (row * STEPS + length - 1)] > 0);
  const size = Float32Array.from(lengths, (_, row) => 2 + extras[3 * row] - extras[3 * row + 1]);
  return {
    x: {
      signal: { shape: [rows, STEPS, 2], data: signal },
      extras: { shape: [rows, 3], data: extras.map((value) => value * scale) },
    },
    y: { kind: { shape: [rows], data: kind }, size: { shape: [rows, 1], data: size } },
    lengths: { signal: { shape: [rows], data: lengths } },
  };
}

/** Three chunks an epoch, in arrays that it reuses. */
export function* graphStream(epoch) {
  const chunk = graphExamples(24);
  for (let i = 0; i < 3; i++) {
    for (const [member, tensors] of Object.entries(graphExamples(24, { first: 100 * epoch + 24 * i }))) {
      for (const [name, { data }] of Object.entries(tensors)) chunk[member][name].data.set(data);
    }
    yield chunk;
  }
}
