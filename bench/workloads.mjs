// What the benchmark times, where, and the ratio that homegrad must reach. Both Node and the page read these tables.

import * as specs from './specs.mjs';

const { classifier, hidden, linear } = specs;

/**
 * @typedef {object} Workload
 * @property {string} title
 * @property {import('homegrad').ModelSpec} spec It ends in a dense layer, and its loss is cross-entropy.
 * @property {'mnist' | 'fashion' | { values: 'floats' | 'pixels' | 'tokens', batches: number }} data See data.mjs.
 * @property {number} batchSize
 * @property {number} learningRate Adam's; its other settings are the defaults.
 * @property {import('homegrad').PrivacyOptions} [privacy] For homegrad alone.
 * @property {number} checkSteps The steps in each of the first rounds, whose losses must fall alike for all.
 * @property {boolean} [isNativeOnly] The browser peers lack its layers, or its tokens would be too large as one-hot rows.
 * @property {Record<string, number | Record<string, number>>} targets By back end: the faster peer's step time over ours,
 *   or each peer's by its name.
 * @property {number} [shareOfPeak] On one wasm thread: the least that its nominal FLOPs a second may be, over the peak's.
 */

export const BACKENDS = ['wasm', 'webgl2', 'webgl1', 'webgpu'];

/** @type {Record<string, string>} */
export const BACKEND_TITLES = { wasm: 'wasm', webgl2: 'WebGL 2', webgl1: 'WebGL 1', webgpu: 'WebGPU' };

const MLP = {
  spec: classifier([28, 28], [{ type: 'flatten' }, hidden(128), linear(10)]),
  batchSize: 64,
  learningRate: 1e-3,
  checkSteps: 3,
};

const UNTUNED = { learningRate: 1e-3, checkSteps: 1, targets: { wasm: 2, webgl2: 2, webgl1: 2, webgpu: 2 } };

/** @param {number} size @param {number} products @returns {Workload} */
const matmul = (size, products) => ({
  title: `Matmul ${size}`,
  spec: specs.productChain(size, products),
  data: { values: 'floats', batches: 1 },
  batchSize: size,
  learningRate: 1e-3,
  checkSteps: 1,
  targets: { webgl2: 1, webgl1: 1, webgpu: 1 },
  shareOfPeak: 0.85,
});

/**
 * @param {string} title @param {number} shareOfPeak @param {number} batchSize @param {import('homegrad').ModelSpec} spec
 * @returns {Workload}
 */
function ordinary(title, shareOfPeak, batchSize, spec) {
  const values = spec.layers[0].type === 'embedding' ? 'tokens' : 'floats';
  const data = /** @type {const} */ ({ values, batches: 16 });
  return { title, spec, data, batchSize, learningRate: 1e-4, checkSteps: 1, targets: {}, shareOfPeak };
}

/** Two blocks over bytes. @param {number} tokens @param {number} width @param {number} heads */
const encoder = (tokens, width, heads) =>
  specs.transformer({ tokens, vocabulary: 256, width, heads, blocks: 2, feedForward: hidden(4 * width, 'gelu') });

/**
 * The kinds of model that people train, each at a size in powers of two and at another. The number is the first width.
 * @type {Record<string, Workload>}
 */
// prettier-ignore
export const ORDINARY_MODELS = {
  vgg32: ordinary('VGG 32', 1.8, 32, specs.vgg(32, [32, 64, 128])),
  vgg40: ordinary('VGG 40', 1.8, 25, specs.vgg(28, [40, 72, 120])),
  strided32: ordinary('Strided CNN 32', 0.85, 32, specs.strided(64, [[32, 3], [64, 3], [128, 3], [128, 3]])),
  strided24: ordinary('Strided CNN 24', 0.85, 40, specs.strided(60, [[24, 5], [48, 4], [96, 3]])),
  inverted32: ordinary('Inverted residuals 32', 0.65, 16, specs.invertedResiduals(32, [32, 64], 4)),
  inverted24: ordinary('Inverted residuals 24', 0.65, 20, specs.invertedResiduals(28, [24, 40], 6)),
  temporal64: ordinary('1-D CNN 64', 0.9, 32, specs.temporal([512, 8], 64, [5, 5, 3])),
  temporal48: ordinary('1-D CNN 48', 0.9, 50, specs.temporal([300, 6], 48, [9, 7, 5])),
  lstm128: ordinary('LSTM 128', 0.8, 32, specs.recurrent('lstm', [128, 32], 128)),
  lstm100: ordinary('LSTM 100', 0.8, 50, specs.recurrent('lstm', [100, 20], 100)),
  gru128: ordinary('GRU 128', 0.8, 32, specs.recurrent('gru', [128, 32], 128)),
  gru100: ordinary('GRU 100', 0.8, 50, specs.recurrent('gru', [100, 20], 100)),
  transformer128: ordinary('Transformer 128', 0.75, 8, encoder(128, 128, 4)),
  transformer120: ordinary('Transformer 120', 0.75, 10, encoder(100, 120, 5)),
  gelu256: ordinary('GELU MLP 256', 0.85, 256, specs.geluMlp(256, 256)),
  gelu300: ordinary('GELU MLP 300', 0.85, 250, specs.geluMlp(100, 300)),
  matmul1024: matmul(1024, 2),
  matmul1000: matmul(1000, 2),
};

/** @type {Record<string, Workload>} */
export const WORKLOADS = {
  mlp: { ...MLP, title: 'MLP', data: 'mnist', targets: { wasm: { tfjs: 12, jax: 10 }, webgl2: 4, webgpu: 2.5 } },
  fashion: { ...MLP, title: 'MLP, Fashion-MNIST', data: 'fashion', targets: {} },
  cnn: {
    title: 'CNN',
    spec: classifier(
      [28, 28, 1],
      [
        { type: 'conv2d', filters: 16, kernel: 3, padding: 'same', activation: 'relu' },
        { type: 'maxPool2d', size: 2 },
        { type: 'conv2d', filters: 32, kernel: 3, padding: 'same', activation: 'relu' },
        { type: 'maxPool2d', size: 2 },
        { type: 'flatten' },
        hidden(128),
        linear(10),
      ],
    ),
    data: 'mnist',
    batchSize: 64,
    learningRate: 1e-3,
    checkSteps: 1,
    targets: { wasm: 50, webgl2: 4, webgpu: 3 },
  },
  tanhCnn: {
    title: 'Strided tanh CNN',
    spec: classifier(
      [28, 28, 1],
      [
        { type: 'conv2d', filters: 16, kernel: 8, stride: 2, padding: 2, activation: 'tanh' },
        { type: 'maxPool2d', size: 2, stride: 1 },
        { type: 'conv2d', filters: 32, kernel: 4, stride: 2, activation: 'tanh' },
        { type: 'maxPool2d', size: 2, stride: 1 },
        { type: 'flatten' },
        { type: 'dense', units: 32, activation: 'tanh' },
        { type: 'dense', units: 10 },
      ],
    ),
    data: 'mnist',
    batchSize: 256,
    learningRate: 1e-3,
    checkSteps: 1,
    targets: {},
    isNativeOnly: true,
  },
  matmul256: { ...matmul(256, 8), shareOfPeak: 0.75 },
  table: {
    ...UNTUNED,
    title: 'Table MLP',
    spec: classifier([12], [hidden(32), hidden(16), linear(3)]),
    data: { values: 'floats', batches: 512 },
    batchSize: 32,
    checkSteps: 5,
  },
  resnet: {
    ...UNTUNED,
    title: 'ResNet',
    spec: specs.resNet(32, 16),
    data: { values: 'pixels', batches: 128 },
    batchSize: 8,
  },
  gru: {
    ...UNTUNED,
    title: 'GRU',
    spec: specs.recurrent('gru', [12, 16], 64),
    data: { values: 'floats', batches: 256 },
    batchSize: 32,
  },
  transformer: {
    ...UNTUNED,
    title: 'Transformer',
    spec: specs.transformer({ tokens: 32, vocabulary: 64, width: 64, heads: 4, blocks: 1, feedForward: hidden(128) }),
    data: { values: 'tokens', batches: 256 },
    batchSize: 16,
  },
  words: {
    title: 'Bag of words',
    spec: classifier(
      [120],
      [{ type: 'embedding', vocabulary: 30000, units: 64 }, { type: 'globalAvgPool' }, linear(10)],
    ),
    data: { values: 'tokens', batches: 64 },
    batchSize: 32,
    learningRate: 1e-3,
    checkSteps: 3,
    targets: {},
    isNativeOnly: true,
  },
  wide: {
    ...UNTUNED,
    title: '5M-parameter MLP',
    spec: classifier([1024], [hidden(1792), hidden(1792), linear(10)]),
    data: { values: 'floats', batches: 128 },
    batchSize: 16,
    learningRate: 1e-5,
  },
  ...ORDINARY_MODELS,
};

/** @param {string} model */
export function workloadOf(model) {
  if (Object.hasOwn(WORKLOADS, model)) return WORKLOADS[model];
  throw new Error(`no workload is called ${model}; choose one of ${Object.keys(WORKLOADS).join(', ')}`);
}

/** @param {import('homegrad').ModelSpec} spec */
export const classesOf = ({ layers }) => /** @type {{ units: number }} */ (layers.at(-1)).units;

/** With those inside blocks. @param {readonly import('homegrad').Layer[]} layers @returns {import('homegrad').Layer[]} */
export const allLayers = (layers) =>
  layers.flatMap((layer) => {
    if (layer.type === 'residual') return [layer, ...allLayers([...layer.layers, ...(layer.shortcut ?? [])])];
    return layer.type === 'parallel' ? [layer, ...allLayers(layer.branches.flat())] : [layer];
  });

/** Zero unless the model reads tokens. @param {import('homegrad').ModelSpec} spec */
export const vocabularyOf = ({ layers: [first] }) => (first.type === 'embedding' ? first.vocabulary : 0);

/**
 * Each key names a file in frameworks/. A `baseline` is shown, but no ratio is taken against it.
 * @type {Record<string, { title: string, package?: string, backends: string[], models?: string[], baseline?: boolean }>}
 */
export const FRAMEWORKS = {
  homegrad: { title: 'homegrad', backends: BACKENDS },
  tfjs: { title: 'TensorFlow.js', package: '@tensorflow/tfjs', backends: BACKENDS },
  jax: { title: 'jax-js', package: '@jax-js/jax', backends: ['wasm', 'webgl2', 'webgpu'] },
  convnet: {
    title: 'ConvNetJS',
    package: 'convnetjs',
    backends: ['wasm'],
    models: ['mlp', 'fashion', 'cnn'],
    baseline: true,
  },
};

/** The titles of the peers that only some suites have. @type {Record<string, string>} */
export const OTHER_PEERS = { pytorch: 'PyTorch', ort: 'ONNX Runtime Web' };

/** Those who take part in a run, homegrad first. @param {string} model @param {string} backend */
export const frameworksFor = (model, backend) =>
  Object.entries(FRAMEWORKS)
    .filter(([, { backends, models }]) => backends.includes(backend) && (models?.includes(model) ?? true))
    .map(([name]) => name);
