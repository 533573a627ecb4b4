// Tables to learn from.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../../tools/files.mjs';

export const PENGUINS = join(root, 'node_modules/vega-datasets/data/penguins.json');
export const penguins = () => JSON.parse(readFileSync(PENGUINS));

/** A function that gives numbers from 0 to 1. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Sales whose price, far from zero, depends on a number, a category and the season. Each of those has gaps. */
export function sales(count) {
  const random = seeded(2);
  const sometimes = (value) => (random() < 0.03 ? null : value);
  return Array.from({ length: count }, (_, i) => {
    const [area, town, day] = [Math.round(400 + 900 * random()) / 10, i % 3, Math.floor(1000 * random())];
    const price = 5e6 + 100 * area + 4000 * town + 3000 * Math.sin((2 * Math.PI * day) / 365.25) + 200 * normal(random);
    return {
      area: sometimes(area),
      town: sometimes(['Ås', 'Bergen', 'Tromsø'][town]),
      sold: sometimes(new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10)),
      noise: Math.round(1000 * random()) / 10,
      price: Math.round(100 * price) / 100,
    };
  });
}
