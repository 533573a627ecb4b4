// The default network: a small hourglass that gives each joint a heat map of logits, at a quarter of the input's size.

import { defineLoss, type Layer, type ModelSpec } from '../../index.js';

/** The input's pixels along one side of a heat map's cell. */
export const STRIDE = 4;

const conv = (filters: number, stride = 1, kernel = 3): Layer[] => [
  { type: 'conv2d', filters, kernel, stride, padding: (kernel - 1) / 2, bias: false },
  { type: 'batchNorm', activation: 'relu' },
];

/** Adds what a coarser level sees, which is how a hand is told from a foot and left from right. */
const withContext = (layers: Layer[]): Layer => ({
  type: 'residual',
  layers: [...layers, { type: 'upsample2d', size: 2 }],
});

export function heatMapNetwork(width: number, height: number, joints: number): ModelSpec {
  const coarsest = withContext([...conv(64, 2), ...conv(64), ...conv(48, 1, 1)]);
  return {
    input: [height, width, 3],
    layers: [
      ...conv(16, 2),
      ...conv(32, 2),
      withContext([...conv(48, 2), coarsest, ...conv(32)]),
      ...conv(32),
      { type: 'conv2d', name: 'heatMaps', filters: joints, kernel: 1, bias: false },
    ],
    // Each joint's cross-entropy over the cells. The target of a masked joint is all zeros, so it has no gradient.
    loss: defineLoss((output, target) => {
      const chances = output.reshape([-1, joints]).logSoftmax(0);
      return chances
        .mul(target.reshape([-1, joints]))
        .sum(0)
        .neg();
    }),
  };
}
