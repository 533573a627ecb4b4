// What the whole runs learn from: two files of vega-datasets, and photos that a canvas draws.

import { existsSync, linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../tools/files.mjs';

/**
 * @typedef {{ kind: string, path: string, target?: string, horizon?: number, backbone?: string }} Input
 * @typedef {import('../harness.mjs').Harness} Harness
 */

const VEGA = join(root, 'node_modules/vega-datasets/data');
const FOLDER = join(root, 'build/bench/runs');
const [PHOTOS, DRAWN, CLASSES] = [500, 50, 5];

/**
 * Runs in a page. Discs in the class's hue, under a grain that makes the file as large as a phone's.
 * @param {{ seed: number, hue: number }} picture @returns {Promise<string>} A JPEG file, as a data URL.
 */
async function drawPhoto({ seed, hue }) {
  let state = seed + 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const contextOf = (/** @type {number} */ width, /** @type {number} */ height) =>
    /** @type {OffscreenCanvasRenderingContext2D} */ (
      new globalThis.OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })
    );
  const [photo, grain] = [contextOf(4032, 3024), contextOf(251, 251)];
  for (let disc = 0; disc < 40; disc++) {
    photo.fillStyle = `hsl(${hue + 120 * random()} 50% ${20 + 60 * random()}%)`;
    photo.beginPath();
    photo.arc(4032 * random(), 3024 * random(), disc === 0 ? 6000 : 500 * random(), 0, 2 * Math.PI);
    photo.fill();
  }
  const specks = grain.createImageData(251, 251);
  for (let i = 3; i < specks.data.length; i += 4) specks.data[i] = 22 * random();
  grain.putImageData(specks, 0, 0);
  photo.fillStyle = /** @type {CanvasPattern} */ (photo.createPattern(grain.canvas, 'repeat'));
  photo.fillRect(0, 0, 4032, 3024);
  const reader = new globalThis.FileReader();
  reader.readAsDataURL(await photo.canvas.convertToBlob({ type: 'image/jpeg', quality: 0.92 }));
  return new Promise((resolve) => (reader.onload = () => resolve(String(reader.result))));
}

/** They are kept for the next run. @param {Harness} harness */
async function photoFolder(harness) {
  const [folder, unfinished] = [join(FOLDER, 'photos'), join(FOLDER, 'unfinished')];
  if (existsSync(folder)) return folder;
  rmSync(unfinished, { recursive: true, force: true });
  const page = await harness.blankPage();
  const pathOf = (/** @type {number} */ i) => join(unfinished, `class ${i % CLASSES}`, `${i}.jpg`);
  for (let i = 0; i < DRAWN; i++) {
    const url = await page.evaluate(drawPhoto, { seed: 7919 * i, hue: (360 * (i % CLASSES)) / CLASSES });
    mkdirSync(join(pathOf(i), '..'), { recursive: true });
    writeFileSync(pathOf(i), Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
  }
  for (let i = DRAWN; i < PHOTOS; i++) linkSync(pathOf(i % DRAWN), pathOf(i));
  renameSync(unfinished, folder);
  return folder;
}

async function backboneFile() {
  /** @type {{ BACKBONES: string[], madeUpWeights: (name: string) => Blob }} */
  const { BACKBONES, madeUpWeights } = await import(
    new URL('../../tests/data/photos/support.mjs', import.meta.url).href
  );
  const path = join(FOLDER, 'backbone.safetensors');
  writeFileSync(path, new Uint8Array(await madeUpWeights(BACKBONES[0]).arrayBuffer()));
  return path;
}

/** @type {Record<string, (harness: Harness) => Input | Promise<Input>>} */
export const INPUTS = {
  'A table': () => ({ kind: 'table', path: join(VEGA, 'birdstrikes.csv'), target: 'Effect Amount of damage' }),
  'A series': () => ({
    kind: 'series',
    path: join(VEGA, 'seattle-weather-hourly-normals.csv'),
    target: 'temperature',
    horizon: 24,
  }),
  '500 photos': async (harness) => ({ kind: 'photos', path: await photoFolder(harness) }),
  '500 photos and a backbone': async (harness) => ({
    kind: 'photos',
    path: await photoFolder(harness),
    backbone: await backboneFile(),
  }),
};
