// What the peers share: batches that are ready to upload, and a spec's layers paired with their weights.

import { classesOf, vocabularyOf } from '../workloads.mjs';

export const NORM_EPSILON = 1e-5;

/** @param {import('homegrad').Tensor['data']} ids @param {number} size */
function oneHot(ids, size) {
  const values = new Float32Array(ids.length * size);
  ids.forEach((id, i) => (values[i * size + id] = 1));
  return values;
}

/**
 * Cuts data into float batches and one-hot targets, off the clock. A network that starts by flattening gets its
 * examples flat. Tokens come one-hot, so an embedding is a small product that every back end can differentiate.
 * @param {import('homegrad').ModelSpec} spec @param {import('homegrad').Dataset} data @param {number} batchSize
 */
export function* floatBatches(spec, { x, y }, batchSize) {
  const [width, classes, { type }] = [x.data.length / y.data.length, classesOf(spec), spec.layers[0]];
  const example = type === 'flatten' ? [width] : type === 'embedding' ? [width, vocabularyOf(spec)] : spec.input;
  const scale = x.data instanceof Uint8Array ? 255 : 1;
  for (let first = 0; first < y.data.length; first += batchSize) {
    const values = x.data.subarray(first * width, (first + batchSize) * width);
    const data =
      type === 'embedding' ? oneHot(values, vocabularyOf(spec)) : new Float32Array(values).map((v) => v / scale);
    yield {
      x: { shape: [batchSize, ...example], data },
      y: { shape: [batchSize, classes], data: oneHot(y.data.subarray(first, first + batchSize), classes) },
    };
  }
}

/**
 * What the workloads' layers may have. A pool's stride is its size, and groups make a convolution depthwise.
 * @typedef {Partial<Record<'units' | 'filters' | 'kernel' | 'stride' | 'groups' | 'size' | 'heads', number>> & { padding?: 'same' | number }} Sizes
 * @typedef {{ layers?: PeerLayer[], shortcut?: PeerLayer[] }} Block
 * @typedef {{ type: string, activation?: string, bias?: boolean, trainable?: boolean } & Sizes & Block} PeerLayer
 */

/**
 * A peer's rule for each type of layer. A rule applies the activation itself, so that it can fuse it.
 * @template T
 * @typedef {Record<string, (x: T, weight: (name: string) => T, layer: PeerLayer, run: Run<T>) => T>} Rules
 */

/** @template T @typedef {(layers: PeerLayer[] | undefined, x: T) => T} Run */

/** Gives layers their default names, when called on each in order. */
function namer() {
  /** @type {Record<string, number>} */
  const counts = {};
  return (/** @type {PeerLayer} */ { type }) => `${type}${(counts[type] = (counts[type] ?? 0) + 1)}`;
}

/**
 * @template T
 * @param {import('homegrad').ModelSpec} spec @param {Rules<T>} rules @param {(name: string) => T} weight @param {T} input
 */
export function forward(spec, rules, weight, input) {
  const nameOf = namer();
  /** @type {Run<T>} */
  const run = (layers = [], first) =>
    layers.reduce((x, layer) => {
      const [prefix, rule] = [nameOf(layer), rules[layer.type]];
      if (!rule) throw new Error(`this peer has no rule for ${prefix}`);
      return rule(x, (name) => weight(`${prefix}.${name}`), layer, run);
    }, first);
  return run(/** @type {PeerLayer[]} */ (spec.layers), input);
}

/**
 * Parts the weights that train from those of frozen top-level layers. The peers keep no running statistics.
 * @param {import('homegrad').ModelSpec} spec @param {import('../entry.mjs').Setup['weights']} weights
 */
export function partWeights(spec, weights) {
  const nameOf = namer();
  const frozen = /** @type {PeerLayer[]} */ (spec.layers).flatMap((layer) => {
    const name = nameOf(layer);
    return layer.trainable === false ? [name] : [];
  });
  const entries = Object.entries(weights).filter(([name]) => !name.includes('.running'));
  const those = (/** @type {boolean} */ isFrozen) =>
    Object.fromEntries(entries.filter(([name]) => frozen.includes(name.split('.')[0]) === isFrozen));
  return { trained: those(false), frozen: those(true) };
}

/** @template T @param {T[]} items @param {number} times @returns {T[]} */
export const repeat = (items, times) => Array(times).fill(items).flat();

/** @template A, B @param {Record<string, A>} record @param {(value: A, key: string) => B} change */
export const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
