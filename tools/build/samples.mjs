// Writes the studio's sample data, from the npm packages that carry it.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

import { mnistFolder } from '../datasets.mjs';
import { replaceFile } from '../files.mjs';

const VEGA = 'node_modules/vega-datasets/data';

function penguins() {
  /** @type {Record<string, string | number | null>[]} */
  const birds = JSON.parse(readFileSync(`${VEGA}/penguins.json`, 'utf8'));
  // One bird's sex is given as a full stop.
  const cell = (/** @type {unknown} */ value) => (value === 'MALE' || value === 'FEMALE' ? value.toLowerCase() : value);
  const rows = birds.map((bird) => Object.values(bird).map((value) => (value === '.' ? '' : cell(value))));
  return ['species,island,bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g,sex', ...rows, ''].join('\n');
}

/**
 * Gives the paths of the files.
 * @param {string} folder
 */
export async function writeSamples(folder) {
  const tables = { 'penguins.csv': penguins(), 'weather.csv': readFileSync(`${VEGA}/seattle-weather.csv`) };
  for (const [name, contents] of Object.entries(tables)) replaceFile(`${folder}/${name}`, contents);
  const digits = readdirSync(mnistFolder()).map(async (name) => {
    const path = `${folder}/${name}.gz`;
    if (!existsSync(path)) replaceFile(path, await promisify(gzip)(readFileSync(join(mnistFolder(), name))));
    return path;
  });
  return [...Object.keys(tables).map((name) => `${folder}/${name}`), ...(await Promise.all(digits))];
}
