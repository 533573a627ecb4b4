// Digits as MNIST has them: 28 by 28 bytes, with 255 for ink.

import type { Dataset, Tensor } from 'homegrad';

import type { Random } from '../random.js';

export const SIDE = 28;
const AREA = SIDE * SIDE;

export interface Example {
  pixels: Uint8Array;
  label: number;
}

export const exampleAt = ({ x, y }: Dataset, row: number): Example => ({
  pixels: new Uint8Array(x.data.subarray(row * AREA, (row + 1) * AREA)),
  label: y.data[row],
});

export const randomExample = (data: Dataset, random: Random = Math.random): Example =>
  exampleAt(data, Math.floor(random() * data.y.data.length));

export function tensorOf(images: readonly Uint8Array[]): Tensor {
  const data = new Uint8Array(images.length * AREA);
  images.forEach((pixels, i) => data.set(pixels, i * AREA));
  return { shape: [images.length, SIDE, SIDE], data };
}

export const datasetOf = (examples: readonly Example[]): Dataset => ({
  x: tensorOf(examples.map(({ pixels }) => pixels)),
  y: { shape: [examples.length], data: Int32Array.from(examples, ({ label }) => label) },
});

/** The digit as the same hand might write it another time: a little stretched, slanted, turned and moved. */
export function varied({ pixels, label }: Example, random: Random): Example {
  const within = (limit: number): number => limit * (2 * random() - 1);
  const [xx, xy, yx, yy] = [1 + within(0.12), within(0.2), within(0.12), 1 + within(0.12)];
  const [middleX, middleY] = [SIDE / 2 + within(1), SIDE / 2 + within(1)];
  const ink = (x: number, y: number): number => (x >= 0 && x < SIDE ? (pixels[y * SIDE + x] ?? 0) : 0);
  const moved = pixels.map((_, i) => {
    const [across, down] = [(i % SIDE) - SIDE / 2, Math.floor(i / SIDE) - SIDE / 2];
    const [x, y] = [middleX + xx * across + xy * down, middleY + yx * across + yy * down];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const row = (at: number): number => ink(left, at) * (left + 1 - x) + ink(left + 1, at) * (x - left);
    return row(top) * (top + 1 - y) + row(top + 1) * (y - top);
  });
  return { pixels: moved, label };
}

/** An example as plain JSON: its pixels in base 64. */
export interface StoredExample {
  pixels: string;
  label: number;
}

export const stored = ({ pixels, label }: Example): StoredExample => ({
  pixels: btoa(String.fromCharCode(...pixels)),
  label,
});

export const restored = ({ pixels, label }: StoredExample): Example => ({
  pixels: Uint8Array.from(atob(pixels), (character) => character.charCodeAt(0)),
  label,
});
