// What an arrays model keeps when its scaling was not fitted: it is declared, or a federation agreed on it.

import type { Spread } from '../declared.js';
import { blankBaselines } from '../score/baselines.js';
import type { ArraysPreprocessing } from './encode.js';
import type { InputLayout } from './network.js';
import type { Scaling } from './scaling.js';

const scalingOf = (spreads: Spread[], plane: number): Scaling => ({
  means: spreads.map(({ mean }) => mean),
  scales: spreads.map(({ deviation }) => deviation || 1),
  plane,
});

/** `x` has a spread for each channel, and none for pixels. `y` is the number of classes, or a spread for each output. */
export function preprocessingFor(
  shape: number[],
  { input, plane }: InputLayout,
  x: Spread[],
  y: Spread[] | number,
): ArraysPreprocessing {
  return {
    kind: 'arrays',
    version: 1,
    shape,
    input,
    ...(x.length > 0 && { x: scalingOf(x, plane) }),
    ...(typeof y !== 'number' && { y: scalingOf(y, 1) }),
    baselines: typeof y === 'number' ? blankBaselines('classes', y) : blankBaselines('values', y.length),
  };
}
