// A step's nominal FLOPs: two for each multiply-add of the textbook form of its products and convolutions.
// Biases, activations, norms, pools, the loss and the update count for nothing.

/** @typedef {import('./frameworks/peer.mjs').PeerLayer} Layer */

/** @param {number[]} sizes */
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

/** For one example. @param {Layer} layer @param {number[]} shape @returns {{ shape: number[], multiplyAdds: number }} */
function costOf(layer, shape) {
  const { type, units = 0, filters = 0, kernel = 1, stride = 1, groups = 1, size = 1, padding } = layer;
  const [cells, channels] = [shape.slice(0, -1), shape[shape.length - 1]];
  switch (type) {
    case 'dense':
      return { shape: [...cells, units], multiplyAdds: product(shape) * units };
    case 'conv1d':
    case 'conv2d': {
      const added = padding === 'same' ? kernel - 1 : 2 * (padding ?? 0);
      const output = [...cells.map((n) => Math.floor((n + added - kernel) / stride) + 1), filters];
      return { shape: output, multiplyAdds: (product(output) * kernel ** cells.length * channels) / groups };
    }
    case 'lstm':
    case 'gru':
      return { shape: [units], multiplyAdds: cells[0] * (channels + units) * units * (type === 'lstm' ? 4 : 3) };
    case 'selfAttention':
      return { shape, multiplyAdds: product(shape) * (4 * channels + 2 * cells[0]) };
    case 'residual': {
      const main = costOfAll(layer.layers, shape);
      return { ...main, multiplyAdds: main.multiplyAdds + costOfAll(layer.shortcut, shape).multiplyAdds };
    }
    case 'maxPool1d':
    case 'maxPool2d':
      return { shape: [...cells.map((n) => Math.floor(n / size)), channels], multiplyAdds: 0 };
    case 'globalAvgPool':
      return { shape: [channels], multiplyAdds: 0 };
    case 'flatten':
      return { shape: [product(shape)], multiplyAdds: 0 };
    case 'embedding':
      return { shape: [...shape, units], multiplyAdds: 0 };
    case 'batchNorm':
    case 'layerNorm':
    case 'positionEmbedding':
      return { shape, multiplyAdds: 0 };
    default:
      throw new Error(`the FLOPs of a ${type} layer are not known`);
  }
}

/** @param {Layer[] | undefined} layers @param {number[]} shape */
function costOfAll(layers = [], shape) {
  let multiplyAdds = 0;
  for (const layer of layers) {
    const cost = costOf(layer, shape);
    [shape, multiplyAdds] = [cost.shape, multiplyAdds + cost.multiplyAdds];
  }
  return { shape, multiplyAdds };
}

/**
 * Three times the forward pass's. Of a model with frozen layers only those count, and once, since they have no gradients.
 * @param {Pick<import('./workloads.mjs').Workload, 'spec' | 'batchSize'>} workload
 */
export function flopsPerStep({ spec, batchSize }) {
  const layers = /** @type {Layer[]} */ (spec.layers);
  const frozen = layers.filter(({ trainable }) => trainable === false);
  const [counted, passes] = frozen.length > 0 ? [frozen, 1] : [layers, 3];
  return passes * 2 * batchSize * costOfAll(counted, spec.input).multiplyAdds;
}
