// Writes drawn figures as PNG files with a CSV of their joints: node examples/data/write-figures.mjs FOLDER [COUNT] [SEED]

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { PNG } from 'pngjs';

import { drawFigure } from './figures.mjs';

const [folder = 'figures', count = '200', seed = '0'] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
const lines = ['image,joint,x,y'];
for (let i = Number(seed); i < Number(seed) + Number(count); i++) {
  const { image, points } = drawFigure(i);
  const png = new PNG({ width: image.width, height: image.height });
  png.data.set(image.data);
  writeFileSync(join(folder, `${i}.png`), PNG.sync.write(png));
  for (const [joint, { x, y }] of Object.entries(points))
    lines.push(`${i}.png,${joint},${x.toFixed(1)},${y.toFixed(1)}`);
}
writeFileSync(join(folder, 'points.csv'), `${lines.join('\n')}\n`);
