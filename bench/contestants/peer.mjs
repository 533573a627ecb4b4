// What the peers share: batches that are ready to upload, and a spec's layers paired with their weights.

/**
 * Cuts pixels and labels into float batches and one-hot targets. A network that starts by flattening gets them flat,
 * which spares a peer that copy.
 * @param {import('homegrad').ModelSpec} spec @param {import('homegrad').Dataset} data @param {number} batchSize
 */
export function* floatBatches(spec, { x, y }, batchSize, classes = 10) {
  const width = x.data.length / y.data.length;
  const example = spec.layers[0].type === 'flatten' ? [width] : spec.input;
  for (let first = 0; first < y.data.length; first += batchSize) {
    const pixels = new Float32Array(x.data.subarray(first * width, (first + batchSize) * width)).map((v) => v / 255);
    const oneHot = new Float32Array(batchSize * classes);
    y.data.subarray(first, first + batchSize).forEach((label, row) => (oneHot[row * classes + label] = 1));
    yield {
      x: { shape: [batchSize, ...example], data: pixels },
      y: { shape: [batchSize, classes], data: oneHot },
    };
  }
}

/**
 * What the workloads' layers may have. Convolutions have stride 1, and a pool's stride is its size.
 * @typedef {{ type: string, activation?: string, padding?: 'same' | 'valid', size?: number }} PeerLayer
 */

/**
 * Runs a spec's layers with a peer's table of rules, one for each type of layer.
 * @template T
 * @param {import('homegrad').ModelSpec} spec
 * @param {Record<string, (x: T, weight: (name: string) => T, layer: PeerLayer) => T>} rules
 * @param {Record<string, T>} weights
 * @param {T} input
 */
export function forward(spec, rules, weights, input) {
  /** @type {Record<string, number>} */
  const counts = {};
  return /** @type {PeerLayer[]} */ ([...spec.layers]).reduce((x, layer) => {
    const { type, activation } = layer;
    const prefix = `${type}${(counts[type] = (counts[type] ?? 0) + 1)}`;
    const rule = rules[type];
    if (!rule || (activation && activation !== 'relu')) throw new Error(`this peer has no rule for ${prefix}`);
    return rule(x, (name) => /** @type {T} */ (weights[`${prefix}.${name}`]), layer);
  }, input);
}

/** @template A, B @param {Record<string, A>} record @param {(value: A, key: string) => B} change */
export const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
