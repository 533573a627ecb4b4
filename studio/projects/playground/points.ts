// The points of a set-up, and the tensors that a network gets for them.

import type { Dataset, Tensor } from 'homegrad';

import { type Random, randomFrom } from '../random.js';
import { type Feature, isRegression, type Point, REACH, type Setup, type Shape } from './setup.js';

type Place = Pick<Point, 'x' | 'y'>;

const between = (random: Random, low: number, high: number): number => low + (high - low) * random();
const normal = (random: Random): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const polar = (radius: number, angle: number): Place => ({ x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
export const withinReach = (value: number): number => Math.min(Math.max(value, -REACH), REACH);

/** Each gives a point of the class `side`, which is 1 or -1. Links depend on them, so they never change. */
const MAKERS: Record<Exclude<Shape, 'drawn'>, (random: Random, side: number) => Place & { value?: number }> = {
  circle: (random, side) =>
    polar(side > 0 ? 1.25 * Math.sqrt(random()) : between(random, 1.9, 2.6), 2 * Math.PI * random()),
  xor(random, side) {
    const sign = random() < 0.5 ? 1 : -1;
    return { x: sign * between(random, 0.2, 2.6), y: sign * side * between(random, 0.2, 2.6) };
  },
  spiral(random, side) {
    const along = Math.sqrt(between(random, 0.01, 1));
    return polar(2.7 * side * along, 3.2 * Math.PI * along);
  },
  moons(random, side) {
    const { x, y } = polar(1.7, Math.PI * random());
    return { x: side * (x - 0.85), y: side * (y - 0.4) };
  },
  blobs: (random, side) => ({ x: 1.2 * side + 0.5 * normal(random), y: 1.2 * side + 0.5 * normal(random) }),
  hills(random) {
    const [x, y] = [between(random, -2.8, 2.8), between(random, -2.8, 2.8)];
    return { x, y, value: Math.sin(x) * Math.cos(0.8 * y) };
  },
};

export function generate({ shape, count, noise, seed, drawn }: Setup): readonly Point[] {
  if (shape === 'drawn') return drawn;
  const random = randomFrom(seed);
  const scatter = (value: number): number => withinReach(value + (noise / 100) * normal(random));
  return Array.from({ length: count }, (_, i) => {
    const side = i % 2 ? 1 : -1;
    const { x, y, value = side } = MAKERS[shape](random, side);
    return { x: scatter(x), y: scatter(y), value };
  });
}

export interface Points {
  train: Point[];
  test: Point[];
}

/** A point's lot depends on its position in the list alone, so drawing more moves none of the others. */
export function pointsOf(setup: Setup): Points {
  const random = randomFrom(setup.seed + 1_000_000);
  const points: Points = { train: [], test: [] };
  for (const point of generate(setup)) {
    const [part, spoil, any] = [100 * random(), 100 * random(), between(random, -1, 1)];
    const value = spoil >= setup.mislabelled ? point.value : isRegression(setup) ? any : Math.sign(any);
    points[part < setup.heldOut ? 'test' : 'train'].push({ ...point, value });
  }
  return points;
}

/** `code` is the same formula, for the exported snippet. */
export const FORMULAS: Record<Feature, { label: string; code: string; of: (place: Place) => number }> = {
  x: { label: 'x', code: 'x', of: ({ x }) => x },
  y: { label: 'y', code: 'y', of: ({ y }) => y },
  xx: { label: 'x²', code: '(x * x) / 3', of: ({ x }) => (x * x) / 3 },
  yy: { label: 'y²', code: '(y * y) / 3', of: ({ y }) => (y * y) / 3 },
  xy: { label: 'xy', code: '(x * y) / 3', of: ({ x, y }) => (x * y) / 3 },
  sinx: { label: 'sin 2x', code: 'Math.sin(2 * x)', of: ({ x }) => Math.sin(2 * x) },
  siny: { label: 'sin 2y', code: 'Math.sin(2 * y)', of: ({ y }) => Math.sin(2 * y) },
};

export const inputsOf = (places: readonly Place[], { features, scale }: Setup): Tensor => ({
  shape: [places.length, features.length],
  data: Float32Array.from(places.flatMap((place) => features.map((name) => scale * FORMULAS[name].of(place)))),
});

export const datasetOf = (points: readonly Point[], setup: Setup): Dataset => ({
  x: inputsOf(points, setup),
  y: {
    shape: [points.length],
    data: Float32Array.from(points, ({ value }) => (isRegression(setup) ? value : (value + 1) / 2)),
  },
});

/** The middles of a square grid's cells, in the order of an image's pixels. */
export const gridOf = (side: number): Place[] =>
  Array.from({ length: side * side }, (_, i) => ({
    x: REACH * ((2 * (i % side) + 1) / side - 1),
    y: REACH * (1 - (2 * Math.floor(i / side) + 1) / side),
  }));
