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

/** Later rows for a model of `sales`: plain, with gaps, a little past the range, far outside it, and wild. */
export const LATER_SALES = [
  { area: 80, town: 'Bergen', sold: '2021-04-01', noise: 12, price: 5_012_000 },
  { area: null, town: null, sold: null, noise: null, price: null },
  { area: 150, town: 'Oslo', sold: '2023-02-11', noise: 50, price: 5_030_000 },
  { area: 280, town: 'Ås', sold: '1960-05-17', noise: -150, price: 4_950_000 },
  { area: 1e9, town: 'Tromsø', sold: '2021-12-24', noise: -9e8, price: 0 },
];

/** The options under which samples/record.mjs prepares `sales`. */
export const STORED_PROBLEMS = {
  values: { target: 'price' },
  classes: { target: 'town' },
  declared: {
    target: 'price',
    columns: [
      { name: 'area', type: 'number', range: [40, 130] },
      { name: 'town', type: 'category', levels: ['Ås', 'Bergen', 'Tromsø'] },
      { name: 'sold', type: 'date', range: ['2020-01-01', '2022-12-31'] },
      { name: 'price', type: 'number', range: [5e6, 5.03e6] },
    ],
  },
};

/** A network for a problem that takes little room in a file. */
export const smallSpec = ({ spec, labels }) => ({
  ...spec,
  layers: [
    { type: 'dense', units: 4, activation: 'relu' },
    { type: 'dense', units: labels?.length ?? 1 },
  ],
});

/** Runs a table model's ONNX file on rows. `ort` is ONNX Runtime. */
export async function runOnnx(ort, bytes, { inputs }, rows) {
  const session = await ort.InferenceSession.create(bytes);
  const feeds = inputs.map(({ name, type }) => {
    const cells = rows.map((row) => row[name]);
    const words = cells.map((cell) => cell ?? '');
    const numbers = Float64Array.from(cells, (cell) => (type === 'date' ? Date.parse(cell) : (cell ?? Number.NaN)));
    return [name, type === 'category' ? new ort.Tensor('string', words) : new ort.Tensor('float64', numbers)];
  });
  return session.run(Object.fromEntries(feeds)).finally(() => session.release());
}
