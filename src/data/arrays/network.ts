// Tells what an example is from its shape, and gives a network that suits it.

import { HomegradError, type Layer, type Tensor } from '../../index.js';

/** The shortest side that convolutions are used on by default. */
const LEAST_SIDE = 8;

export interface InputLayout {
  /** One example as the network takes it, channels last. */
  input: number[];
  /** The length of each channel where they come first in the array, and otherwise 1. */
  plane: number;
  /** Bytes that the device scales itself. */
  pixels: boolean;
}

export function layoutOf({ shape, data }: Tensor): InputLayout {
  const example = shape.slice(1);
  const [first, second, third] = example;
  const bytes = data instanceof Uint8Array;
  if (example.length > 4)
    throw new HomegradError('tooLarge', `an example has ${example.length} axes, and may have 4; reshape the inputs`);
  if (example.length < 2) return { input: [first ?? 1], plane: 1, pixels: false };
  if (example.length === 2) {
    const isImage = Math.min(first, second) >= LEAST_SIDE && (bytes || first === second);
    return { input: isImage ? [first, second, 1] : example, plane: 1, pixels: bytes && isImage };
  }
  if (example.length === 3 && first <= 4 && third > 4) {
    return { input: [second, third, first], plane: second * third, pixels: bytes && first === 1 };
  }
  return { input: example, plane: 1, pixels: bytes };
}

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
