// Mends a split of images, so that each joint is both trained on and scored. Unlike a class, joints share their images.

import type { KeypointImage } from './types.js';

/** The positions to hold out, starting from those `drawn`. A joint that only one image shows is trained on. */
export function coverJoints(images: readonly KeypointImage[], drawn: Iterable<number>): Set<number> {
  const held = new Set(drawn);
  const showing = images[0].points.map((_, joint) => [...images.keys()].filter((row) => images[row].points[joint]));
  const canSpare = (row: number): boolean =>
    showing.every(
      (rows, joint) => !images[row].points[joint] || rows.some((other) => other !== row && !held.has(other)),
    );
  for (const rows of showing) if (rows.every((row) => held.has(row))) held.delete(rows[0]);
  for (const rows of showing) {
    const spared = rows.some((row) => held.has(row)) ? undefined : rows.findLast(canSpare);
    if (spared !== undefined) held.add(spared);
  }
  return held;
}
