// ConvNetJS, the plain JavaScript baseline. Its own trainer has no Adam, so a flat loop here does the update.

// @ts-expect-error The package has no types.
import convnetjs from 'convnetjs';
import { floatBatches, mean } from './peer.mjs';

/** @typedef {{ w: Float64Array }} Volume */

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** @param {import('homegrad').ModelSpec} spec */
function buildNet({ input: [height, width, depth = 1], layers }) {
  const definitions = /** @type {import('./peer.mjs').PeerLayer[]} */ (layers).flatMap((layer, i) => {
    const { type, activation, units, filters, kernel = 1, size } = layer;
    /** @type {Record<string, object[]>} */
    const rules = {
      flatten: [],
      // Its softmax brings the last dense layer with it.
      dense: [
        i < layers.length - 1
          ? { type: 'fc', num_neurons: units, activation }
          : { type: 'softmax', num_classes: units },
      ],
      conv2d: [{ type: 'conv', sx: kernel, filters, stride: 1, pad: (kernel - 1) / 2, activation }],
      maxPool2d: [{ type: 'pool', sx: size, stride: size }],
    };
    if (!rules[type]) throw new Error(`ConvNetJS has no ${type} layer`);
    return rules[type];
  });
  const net = new convnetjs.Net();
  net.makeLayers([{ type: 'input', out_sx: width, out_sy: height, out_depth: depth }, ...definitions]);
  return net;
}

/**
 * It keeps one volume for each unit or filter, where our weights have these as their last axis.
 * @param {{ layer_type: string, filters?: Volume[], biases: Volume }[]} layers
 * @param {import('../entry.mjs').Setup['weights']} weights
 */
function copyWeights(layers, weights) {
  const counts = { dense: 0, conv2d: 0 };
  for (const { layer_type, filters, biases } of layers) {
    if (!filters) continue;
    const type = layer_type === 'fc' ? 'dense' : 'conv2d';
    const name = `${type}${++counts[type]}`;
    weights[`${name}.weight`].data.forEach((value, i) => {
      filters[i % filters.length].w[Math.floor(i / filters.length)] = value;
    });
    biases.w.set(weights[`${name}.bias`].data);
  }
}

/** @param {{ params: Float64Array, grads: Float64Array }[]} parameters @param {number} learningRate @param {number} batchSize */
function adam(parameters, learningRate, batchSize) {
  const moments = parameters.map(({ params }) => [new Float64Array(params.length), new Float64Array(params.length)]);
  let step = 0;
  return () => {
    step++;
    const [rate, correction] = [learningRate / (1 - BETA1 ** step), 1 / (1 - BETA2 ** step)];
    parameters.forEach(({ params, grads }, index) => {
      const [m, v] = moments[index];
      for (let i = 0; i < params.length; i++) {
        const gradient = grads[i] / batchSize;
        m[i] = BETA1 * m[i] + (1 - BETA1) * gradient;
        v[i] = BETA2 * v[i] + (1 - BETA2) * gradient * gradient;
        params[i] -= (rate * m[i]) / (Math.sqrt(v[i] * correction) + EPSILON);
      }
      grads.fill(0);
    });
  };
}

/** @type {import('../entry.mjs').Framework['start']} */
export async function start({ workload: { spec, batchSize, learningRate }, weights }) {
  const net = buildNet(spec);
  copyWeights(net.layers, weights);
  const update = adam(net.getParamsAndGrads(), learningRate, batchSize);
  const [height, width, depth = 1] = spec.input;

  return {
    async stage(data, passes) {
      const examples = Array.from(floatBatches(spec, data, 1), ({ x }) => {
        const volume = new convnetjs.Vol(width, height, depth, 0);
        volume.w.set(x.data);
        return volume;
      });
      /** @type {number[]} */
      const losses = [];
      return {
        async train() {
          for (let i = 0; i < passes * examples.length; i++) {
            net.forward(examples[i % examples.length], true);
            losses.push(net.backward(data.y.data[i % examples.length]));
            if ((i + 1) % batchSize === 0) update();
          }
        },
        finish: async () => mean(losses),
      };
    },
  };
}
