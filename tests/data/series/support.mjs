// Series to learn from.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../../tools/files.mjs';

export const vega = (name) => readFileSync(join(root, 'node_modules/vega-datasets/data', name));

/** Seeded numbers from -1 to 1. */
export function noise(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;
}

/** A 50 Hz accelerometer with a jittery clock. Activities differ in pace, not in mean, so a linear model is lost. */
export function sensorLog({ subjects = 6, bouts = 6, seed = 1 } = {}) {
  const random = noise(seed);
  const paces = { still: 0, walk: 0.45, run: 1.1 };
  return Array.from({ length: subjects }, (_, subject) => {
    let phase = 0;
    return Array.from({ length: 100 * bouts }, (_, i) => {
      const activity = Object.keys(paces)[(Math.floor(i / 100) + subject) % 3];
      phase += paces[activity] * (1 + subject / 50);
      const swing = activity === 'still' ? 0 : 1;
      const [time, x, y] = [
        0.02 * i + 0.002 * random(),
        swing * Math.sin(phase) + 0.2 * random(),
        9.8 + swing * Math.cos(phase) + 0.2 * random(),
      ];
      return { subject: `person ${subject}`, time: +time.toFixed(4), x: +x.toFixed(3), y: +y.toFixed(3), activity };
    });
  }).flat();
}
