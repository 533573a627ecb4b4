// The sample: circles, triangles and stars of any colour, size and angle, so that only their shape tells them apart.

import type { WorkOptions } from 'homegrad/data';

import { encode, keep, newCanvas } from '../../camera/copies.js';
import { type PhotoStore, type Item, SIDE } from './photo-store.js';
import { t } from './texts.js';

/** The distances from the middle to the corners, all the way round. */
const OUTLINES = [
  Array<number>(48).fill(0.85),
  [1.1, 1.1, 1.1],
  Array.from({ length: 10 }, (_, corner) => (corner % 2 ? 0.42 : 1.1)),
];
const PHOTOS = 240;

function drawShape(seed: number): Promise<Blob> {
  let draws = 0;
  const between = (low: number, high: number): number =>
    low + (high - low) * (Math.abs(Math.sin(seed * 12.9898 + ++draws * 78.233) * 43758.5453) % 1);
  const context = newCanvas(SIDE, SIDE);
  context.fillStyle = `hsl(${between(0, 360)} 45% ${between(82, 93)}%)`;
  context.fillRect(0, 0, SIDE, SIDE);
  context.translate(SIDE * between(0.4, 0.6), SIDE * between(0.4, 0.6));
  const [outline, size, turn] = [OUTLINES[seed % OUTLINES.length], SIDE * between(0.24, 0.36), between(0, 1)];
  for (const [corner, reach] of outline.entries()) {
    const angle = 2 * Math.PI * (turn + corner / outline.length);
    context.lineTo(size * reach * Math.cos(angle), size * reach * Math.sin(angle));
  }
  context.fillStyle = `hsl(${between(0, 360)} 65% ${between(30, 48)}%)`;
  context.fill();
  return encode(context);
}

export async function addSample(photoStore: PhotoStore, { onProgress }: Required<WorkOptions>): Promise<void> {
  const labels = t.shapes;
  let done = 0;
  const items = Array.from({ length: PHOTOS }, async (_, seed): Promise<Item> => {
    // Each waits for a task of its own, so that drawing them all does not hold the page.
    await new Promise((resolve) => setTimeout(resolve));
    const id = await keep(photoStore.project, await drawShape(seed));
    onProgress({ done: ++done, total: PHOTOS });
    const label = labels[seed % labels.length];
    return { id, label, name: `${label}/${seed + 1}.jpg` };
  });
  photoStore.project.update(photoStore.revised({ classes: labels, photos: await Promise.all(items), drawn: true }));
}

/** Shapes that are not among the sample's. */
export function newShapes(): Promise<File[]> {
  const files = Array.from({ length: 18 }, async (_, i) => new File([await drawShape(1000 + i)], `new-${i + 1}.jpg`));
  return Promise.all(files);
}
