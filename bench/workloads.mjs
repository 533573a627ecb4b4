// What the benchmark times, where, and the ratio that homegrad must reach. Both Node and the page read these tables.

/**
 * @typedef {import('homegrad').Layer} Layer
 *
 * @typedef {object} Workload
 * @property {string} title
 * @property {import('homegrad').ModelSpec} spec It ends in a dense layer, and its loss is cross-entropy.
 * @property {'mnist' | 'fashion' | { values: 'floats' | 'pixels' | 'tokens', batches: number }} data See data.mjs.
 * @property {number} batchSize
 * @property {number} learningRate Adam's; its other settings are the defaults.
 * @property {import('homegrad').PrivacyOptions} [privacy] For homegrad alone.
 * @property {number} checkSteps The steps in each of the first rounds, whose losses must fall alike for all.
 * @property {boolean} [isNativeOnly] The browser peers take tokens as one-hot rows, which would be too large.
 * @property {Record<string, number>} targets By back end: the faster peer's step time over ours.
 */

export const BACKENDS = ['wasm', 'webgl2', 'webgl1', 'webgpu'];

/** @type {Record<string, string>} */
export const BACKEND_TITLES = { wasm: 'wasm', webgl2: 'WebGL 2', webgl1: 'WebGL 1', webgpu: 'WebGPU' };

/** @param {number[]} input @param {Layer[]} layers @returns {import('homegrad').ModelSpec} */
const classifier = (input, layers) => ({ input, layers, loss: 'crossEntropy' });
/** @param {number} units @returns {Layer} */
const hidden = (units) => ({ type: 'dense', units, activation: 'relu' });
/** @param {number} units @returns {Layer} */
const linear = (units) => ({ type: 'dense', units });

/** @param {number} filters @param {{ kernel?: number, stride?: number, activation?: 'relu' }} options @returns {Layer[]} */
const convAndNorm = (filters, { kernel = 3, stride = 1, ...last } = {}) => [
  { type: 'conv2d', filters, kernel, stride, padding: 'same', bias: false },
  { type: 'batchNorm', ...last },
];

/** @param {number} filters @param {number} stride @returns {Layer} */
const resNetBlock = (filters, stride) => ({
  type: 'residual',
  layers: [...convAndNorm(filters, { stride, activation: 'relu' }), ...convAndNorm(filters)],
  shortcut: stride === 1 ? [] : convAndNorm(filters, { kernel: 1, stride }),
  activation: 'relu',
});

const MLP = {
  spec: classifier([28, 28], [{ type: 'flatten' }, hidden(128), linear(10)]),
  batchSize: 64,
  learningRate: 1e-3,
  checkSteps: 3,
};

const UNTUNED = { learningRate: 1e-3, checkSteps: 1, targets: { wasm: 2, webgl2: 2, webgl1: 2, webgpu: 2 } };

/**
 * A chain of frozen square products under a tiny trained head, whose loss shows that the products were right.
 * @param {number} size @param {number} products @returns {Workload}
 */
function productChain(size, products) {
  /** @type {Layer} */
  const product = { type: 'dense', units: size, bias: false, trainable: false };
  return {
    title: `Matmul ${size}`,
    spec: classifier([size], [...Array(products).fill(product), linear(2)]),
    data: { values: 'floats', batches: 1 },
    batchSize: size,
    learningRate: 1e-3,
    checkSteps: 1,
    targets: { webgl2: 1, webgl1: 1, webgpu: 1 },
  };
}

/** @type {Record<string, Workload>} */
export const WORKLOADS = {
  mlp: { ...MLP, title: 'MLP', data: 'mnist', targets: { wasm: 12, webgl2: 4, webgpu: 2.5 } },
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
  matmul256: productChain(256, 8),
  matmul1024: productChain(1024, 2),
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
    spec: classifier(
      [32, 32, 3],
      [
        ...convAndNorm(16, { activation: 'relu' }),
        resNetBlock(16, 1),
        resNetBlock(32, 2),
        { type: 'globalAvgPool' },
        linear(10),
      ],
    ),
    data: { values: 'pixels', batches: 128 },
    batchSize: 8,
  },
  gru: {
    ...UNTUNED,
    title: 'GRU',
    spec: classifier([12, 16], [{ type: 'gru', units: 64 }, linear(10)]),
    data: { values: 'floats', batches: 256 },
    batchSize: 32,
  },
  transformer: {
    ...UNTUNED,
    title: 'Transformer',
    spec: classifier(
      [32],
      [
        { type: 'embedding', vocabulary: 64, units: 64 },
        { type: 'positionEmbedding' },
        { type: 'residual', layers: [{ type: 'layerNorm' }, { type: 'selfAttention', heads: 4 }] },
        { type: 'residual', layers: [{ type: 'layerNorm' }, hidden(128), linear(64)] },
        { type: 'globalAvgPool' },
        linear(10),
      ],
    ),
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
};

/** @param {string} model */
export function workloadOf(model) {
  if (Object.hasOwn(WORKLOADS, model)) return WORKLOADS[model];
  throw new Error(`no workload is called ${model}; choose one of ${Object.keys(WORKLOADS).join(', ')}`);
}

/** @param {import('homegrad').ModelSpec} spec */
export const classesOf = ({ layers }) => /** @type {{ units: number }} */ (layers.at(-1)).units;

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

/** Those who take part in a run, homegrad first. @param {string} model @param {string} backend */
export const frameworksFor = (model, backend) =>
  Object.entries(FRAMEWORKS)
    .filter(([, { backends, models }]) => backends.includes(backend) && (models?.includes(model) ?? true))
    .map(([name]) => name);
