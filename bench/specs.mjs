// The benchmark's architectures, each as a function of its sizes. All are classifiers that end in a dense layer.

/** @typedef {import('homegrad').Layer} Layer */

const CLASSES = 10;

/** @param {number[]} input @param {Layer[]} layers @returns {import('homegrad').ModelSpec} */
export const classifier = (input, layers) => ({ input, layers, loss: 'crossEntropy' });
/** @param {number} units @param {'relu' | 'gelu'} activation @returns {Layer} */
export const hidden = (units, activation = 'relu') => ({ type: 'dense', units, activation });
/** @param {number} units @returns {Layer} */
export const linear = (units) => ({ type: 'dense', units });

/** @type {Layer[]} */
const POOLED_HEAD = [{ type: 'globalAvgPool' }, linear(CLASSES)];
/** @type {Layer[]} */
const FLAT_HEAD = [{ type: 'flatten' }, linear(CLASSES)];

/**
 * @param {number} filters
 * @param {{ kernel?: number, stride?: number, groups?: number, padding?: 'same' | number, activation?: 'relu' | 'relu6' }} options
 * @returns {Layer[]}
 */
function convAndNorm(filters, { kernel = 3, stride = 1, groups = 1, padding = 'same', ...last } = {}) {
  return [
    { type: 'conv2d', filters, kernel, stride, groups, padding, bias: false },
    { type: 'batchNorm', ...last },
  ];
}

/** A stem and two residual blocks, of which the second halves the maps. @param {number} side @param {number} width */
export function resNet(side, width) {
  /** @param {number} filters @param {number} stride @returns {Layer} */
  const block = (filters, stride) => ({
    type: 'residual',
    layers: [...convAndNorm(filters, { stride, activation: 'relu' }), ...convAndNorm(filters)],
    shortcut: stride === 1 ? [] : convAndNorm(filters, { kernel: 1, stride }),
    activation: 'relu',
  });
  const stem = convAndNorm(width, { activation: 'relu' });
  return classifier([side, side, 3], [...stem, block(width, 1), block(2 * width, 2), ...POOLED_HEAD]);
}

/** For each width, two 3x3 convolutions with batch norm, and a max-pool. @param {number} side @param {number[]} widths */
export function vgg(side, widths) {
  /** @param {number} filters @returns {Layer[]} */
  const stage = (filters) => [
    ...convAndNorm(filters, { activation: 'relu' }),
    ...convAndNorm(filters, { activation: 'relu' }),
    { type: 'maxPool2d', size: 2 },
  ];
  return classifier([side, side, 3], [...widths.flatMap(stage), ...FLAT_HEAD]);
}

/** Convolutions that each halve the maps. @param {number} side @param {[filters: number, kernel: number][]} stages */
export function strided(side, stages) {
  /** @type {Layer[]} */
  const layers = stages.map(([filters, kernel]) => {
    return { type: 'conv2d', filters, kernel, stride: 2, padding: (kernel - 1) >> 1, activation: 'relu' };
  });
  return classifier([side, side, 3], [...layers, ...FLAT_HEAD]);
}

/**
 * A stem and three of MobileNetV2's blocks, of which the second halves the maps.
 * @param {number} side @param {[number, number]} widths @param {number} expansion
 */
export function invertedResiduals(side, [narrow, wide], expansion) {
  /** @param {number} inputs @param {number} outputs @param {number} stride @returns {Layer[]} */
  function block(inputs, outputs, stride) {
    const inner = expansion * inputs;
    const layers = [
      ...convAndNorm(inner, { kernel: 1, activation: 'relu6' }),
      ...convAndNorm(inner, { stride, groups: inner, padding: 1, activation: 'relu6' }),
      ...convAndNorm(outputs, { kernel: 1 }),
    ];
    return stride === 1 ? [{ type: 'residual', layers }] : layers;
  }
  const blocks = [...block(narrow, narrow, 1), ...block(narrow, wide, 2), ...block(wide, wide, 1)];
  return classifier([side, side, 3], [...convAndNorm(narrow, { activation: 'relu6' }), ...blocks, ...POOLED_HEAD]);
}

/**
 * Two convolutions over time, a max-pool, and one of twice the width.
 * @param {number[]} input @param {number} width @param {[number, number, number]} kernels
 */
export function temporal(input, width, [first, second, third]) {
  /** @param {number} filters @param {number} kernel @returns {Layer} */
  const conv = (filters, kernel) => ({ type: 'conv1d', filters, kernel, padding: 'same', activation: 'relu' });
  return classifier(input, [
    conv(width, first),
    conv(width, second),
    { type: 'maxPool1d', size: 2 },
    conv(2 * width, third),
    ...POOLED_HEAD,
  ]);
}

/** @param {'lstm' | 'gru'} type @param {number[]} input @param {number} units */
export const recurrent = (type, input, units) => classifier(input, [{ type, units }, linear(CLASSES)]);

/**
 * Pre-norm encoder blocks over learned positions.
 * @param {Record<'tokens' | 'vocabulary' | 'width' | 'heads' | 'blocks', number> & { feedForward: Layer }} sizes
 */
export function transformer({ tokens, vocabulary, width, heads, blocks, feedForward }) {
  /** @type {Layer[]} */
  const block = [
    { type: 'residual', layers: [{ type: 'layerNorm' }, { type: 'selfAttention', heads }] },
    { type: 'residual', layers: [{ type: 'layerNorm' }, feedForward, linear(width)] },
  ];
  return classifier(
    [tokens],
    [
      { type: 'embedding', vocabulary, units: width },
      { type: 'positionEmbedding' },
      ...Array(blocks).fill(block).flat(),
      ...POOLED_HEAD,
    ],
  );
}

/** Three hidden layers. @param {number} inputs @param {number} width */
export const geluMlp = (inputs, width) =>
  classifier([inputs], [...Array(3).fill(hidden(width, 'gelu')), linear(CLASSES)]);

/**
 * A chain of frozen square products under a tiny trained head, whose loss shows that the products were right.
 * @param {number} size @param {number} products
 */
export function productChain(size, products) {
  /** @type {Layer} */
  const product = { type: 'dense', units: size, bias: false, trainable: false };
  return classifier([size], [...Array(products).fill(product), linear(2)]);
}
