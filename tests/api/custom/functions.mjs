// Layers and losses that between them use every operation. tests/engine/reference/custom_cases.py has their twins in PyTorch.

import { defineLayer, defineLoss } from '../../../dist/index.js';

/** Causal attention with a learned first step and a bias for distance: `[steps, features]` to `[steps + 1, 6]`. */
export const attention = defineLayer((x, { weight, range }) => {
  const steps = weight('start', [1, x.size(1)]).concat(x, 0);
  const heads = steps.matmul(weight('in', [x.size(1), 12])).reshape([steps.size(0), 2, -1]);
  const half = heads.size(-1).div(2);
  const [keys, values] = [heads.slice(2, 0, half), heads.slice(-1, half)];
  const position = range(steps.size(0));
  const distance = position.expandDims(1).sub(position);
  const scores = keys.einsum('qhd,khd->hqk', values).div(half.sqrt());
  const biased = scores.sub(distance.mul(weight('decay', [2, 1, 1])));
  const mixed = distance
    .less(0)
    .select(-1e9, biased)
    .softmax()
    .matmul(values.transpose([1, 0, 2]));
  return mixed.transpose([1, 0, 2]).reshape([-1, 6]);
});

/** Statistics of each column: `[steps, features]` to `[5 * features]`. */
export const statistics = defineLayer((x, { weight }) => {
  const change = x.sub(x.pad(0, 1, 0).slice(0, 0, -1));
  const centred = x.sub(x.mean(0, { keepAxes: true }).stopGradient());
  const spread = centred.square().sum(0).add(1).pow(-0.5);
  const trend = x
    .transpose()
    .matmul(weight('taps', [x.size(0)]))
    .clamp(-0.3, 0.4);
  const range = [x.max(0).tanh(), x.min(0).sigmoid().pow(3)];
  return change
    .abs()
    .mean(0)
    .concat([spread, trend, ...range])
    .mul(weight('gain', []).exp());
});

export const focal = defineLoss(
  (output, target) => {
    const picked = output
      .logSoftmax()
      .mul(target.oneHot(output.size(-1)))
      .sum(-1);
    return picked.exp().neg().add(1).pow(1.5).mul(picked).neg();
  },
  { targets: 'label' },
);

/** A mean and a spread for each of two targets, which count unequally, and not at all from 1 to 2. */
export const gaussian = defineLoss(
  (output, target, { constant }) => {
    const spread = output.slice(0, 2).softplus().add(0.1);
    const each = target
      .sub(output.slice(0, 0, 2))
      .div(spread)
      .square()
      .div(2)
      .add(spread.log());
    return target
      .floor()
      .equal(1)
      .select(0, each.mul(constant([1, 0.25])));
  },
  { targetShape: [2] },
);
