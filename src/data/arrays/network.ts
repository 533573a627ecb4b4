// Gives a network that suits the shape of an example.

import { HomegradError, type Layer } from '../../index.js';

/** The shortest side that convolutions are used on by default. */
const LEAST_SIDE = 8;

/** The layers before the output. Dropout's noise would blur a regression's values, so only a classifier has it. */
export function bodyFor(input: readonly number[], network: 'mlp' | 'cnn' | undefined, classifies: boolean): Layer[] {
  let side = input.length === 2 || input.length === 3 ? Math.min(...input.slice(0, -1)) : 0;
  const dense = (units: number): Layer[] => [
    { type: 'dense', units, activation: 'relu' },
    ...(classifies ? [{ type: 'dropout', rate: 0.1 } as const] : []),
  ];
  if (network === 'mlp' || (network === undefined && side < LEAST_SIDE))
    return [{ type: 'flatten' }, ...dense(64), ...dense(64)];
  if (side < 2) {
    throw new HomegradError(
      'invalidOption',
      `a cnn needs images or sequences but an example is [${input.join(', ')}]; use mlp`,
    );
  }
  const layers: Layer[] = [];
  for (let filters = 16; layers.length === 0 || side >= LEAST_SIDE; filters = Math.min(64, 2 * filters), side >>= 1) {
    const convolution = { filters, padding: 'same', activation: 'relu' } as const;
    if (input.length === 3) layers.push({ type: 'conv2d', kernel: 3, ...convolution }, { type: 'maxPool2d', size: 2 });
    else layers.push({ type: 'conv1d', kernel: 5, ...convolution }, { type: 'maxPool1d', size: 2 });
  }
  return [...layers, { type: 'flatten' }, ...dense(64)];
}
