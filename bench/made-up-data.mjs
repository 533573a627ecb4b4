// Seeded examples that are the same everywhere.

import { classesOf, vocabularyOf } from './workloads.mjs';

/** The share of made-up labels that are wrong, so that the loss and its gradients never vanish. */
const LABEL_NOISE = 0.3;
/** The share of a made-up value that comes from its class. */
const SIGNAL = 0.25;

/** Marsaglia's xorshift, between 0 and 1. */
function seededRandom(state = 2463534242) {
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/**
 * Noise around one pattern for each class. The values are dense: there are no zeros to skip.
 * @param {import('homegrad').ModelSpec} spec @param {'floats' | 'pixels' | 'tokens'} values @param {number} rows
 * @returns {import('homegrad').Dataset}
 */
export function madeUpData(spec, values, rows) {
  const random = seededRandom();
  const [classes, width] = [classesOf(spec), spec.input.reduce((a, b) => a * b)];
  const patterns = Float32Array.from({ length: classes * width }, random);
  const { Values, low, high } = {
    floats: { Values: Float32Array, low: -2, high: 2 },
    pixels: { Values: Uint8Array, low: 1, high: 256 },
    tokens: { Values: Int32Array, low: 0, high: vocabularyOf(spec) },
  }[values];
  const [x, y] = [new Values(rows * width), new Int32Array(rows)];
  for (let row = 0; row < rows; row++) {
    const label = Math.floor(random() * classes);
    y[row] = random() < LABEL_NOISE ? Math.floor(random() * classes) : label;
    for (let i = 0; i < width; i++) {
      x[row * width + i] = low + (high - low) * (SIGNAL * patterns[label * width + i] + (1 - SIGNAL) * random());
    }
  }
  return { x: { shape: [rows, ...spec.input], data: x }, y: { shape: [rows], data: y } };
}
