// Turns pen strokes into an image made as MNIST's were: scaled to fit 20 by 20, with its centre of mass in the middle.

import { context2d } from '../../ui/index.js';
import { SIDE } from './images.js';

export interface Point {
  x: number;
  y: number;
}
export type Stroke = Point[];

const BOX = 20;
/** MNIST's usual line, in its pixels. The strokes are traced anew with it, so a drawing's size does not matter. */
const PEN_WIDTH = 2.5;
/** MNIST's centre of mass is on the pixel at index 14, whose middle is here. */
const CENTRE = 14.5;

export function trace(context: CanvasRenderingContext2D, strokes: Stroke[], lineWidth: number): void {
  Object.assign(context, { lineWidth, lineCap: 'round', lineJoin: 'round' });
  context.beginPath();
  for (const stroke of strokes) {
    // A tap leaves a dot only if its line has some length.
    context.moveTo(stroke[0].x - 0.01, stroke[0].y);
    for (const { x, y } of stroke) context.lineTo(x, y);
  }
  context.stroke();
}

function extent(values: number[]): { middle: number; length: number } {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  return { middle: (least + most) / 2, length: most - least };
}

function centreOfMass(pixels: Uint8Array): Point {
  const sum = { x: 0, y: 0, ink: 0 };
  pixels.forEach((ink, i) => {
    sum.x += ink * ((i % SIDE) + 0.5);
    sum.y += ink * (Math.floor(i / SIDE) + 0.5);
    sum.ink += ink;
  });
  return { x: sum.x / sum.ink, y: sum.y / sum.ink };
}

/** The 28 by 28 pixels of at least one stroke, with 255 for ink. */
export function toMnist(strokes: Stroke[]): Uint8Array {
  const across = extent(strokes.flat().map(({ x }) => x));
  const down = extent(strokes.flat().map(({ y }) => y));
  const scale = (BOX - PEN_WIDTH) / Math.max(across.length, down.length, 1);

  const render = (middle: Point): Uint8Array => {
    const place = ({ x, y }: Point): Point => ({
      x: middle.x + (x - across.middle) * scale,
      y: middle.y + (y - down.middle) * scale,
    });
    const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE });
    const context = context2d(canvas, { willReadFrequently: true });
    trace(
      context,
      strokes.map((stroke) => stroke.map(place)),
      PEN_WIDTH,
    );
    const { data } = context.getImageData(0, 0, SIDE, SIDE);
    return Uint8Array.from({ length: SIDE * SIDE }, (_, i) => data[4 * i + 3]);
  };

  const mass = centreOfMass(render({ x: CENTRE, y: CENTRE }));
  return render({ x: 2 * CENTRE - mass.x, y: 2 * CENTRE - mass.y });
}
