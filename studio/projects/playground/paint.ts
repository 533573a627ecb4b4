// Paints values and points on canvases: one colour for what is above zero, and another for what is below.

import { computed } from '@preact/signals';

import { context2d, theme, themeColor } from '../../ui/index.js';
import { type Point, REACH } from './setup.js';

const palette = computed(() => ({
  theme: theme.value,
  above: themeColor('series-3').trim(),
  below: themeColor('series-2').trim(),
  card: themeColor('card'),
  text: themeColor('text'),
}));

/** The theme's colours are written as #rrggbb. */
const channels = (hex: string): number[] => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** Fills the canvas with a square of values, one to a pixel. Values past 1 in size are scaled down together. */
export function paintField(canvas: HTMLCanvasElement, values: Float32Array | undefined, opacity: number): void {
  const [above, below] = [channels(palette.value.above), channels(palette.value.below)];
  const side = values ? Math.sqrt(values.length) : 1;
  if (canvas.width !== side) canvas.width = canvas.height = side;
  const image = new ImageData(side, side);
  const peak = values?.reduce((most, value) => Math.max(most, Math.abs(value)), 1) ?? 1;
  values?.forEach((value, i) => {
    image.data.set(value > 0 ? above : below, 4 * i);
    image.data[4 * i + 3] = (255 * opacity * Math.abs(value)) / peak;
  });
  context2d(canvas).putImageData(image, 0, 0);
}

/** Draws where a square of values crosses zero, by marching squares. */
export function paintBoundary(context: CanvasRenderingContext2D, values: Float32Array): void {
  const side = Math.sqrt(values.length);
  const cell = context.canvas.width / side;
  const corners = [0, 1, side + 1, side, 0];
  context.beginPath();
  for (let at = 0; at < side * (side - 1); at++) {
    if (at % side === side - 1) continue;
    let crossings = 0;
    for (let edge = 0; edge < 4; edge++) {
      const [from, to] = [at + corners[edge], at + corners[edge + 1]];
      if (values[from] > 0 === values[to] > 0) continue;
      const share = values[from] / (values[from] - values[to]);
      const along = (a: number, b: number): number => cell * (0.5 + a + share * (b - a));
      const [x, y] = [along(from % side, to % side), along(Math.floor(from / side), Math.floor(to / side))];
      context[crossings++ % 2 ? 'lineTo' : 'moveTo'](x, y);
    }
  }
  Object.assign(context, { strokeStyle: palette.value.text, lineWidth: cell / 5, lineCap: 'round' });
  context.stroke();
}

/** The classes differ in shape as well as colour. `size` is a share of the canvas. */
export function paintPoints(
  context: CanvasRenderingContext2D,
  points: readonly Point[],
  { size, hollow = false }: { size: number; hollow?: boolean },
): void {
  const { above, below, card } = palette.value;
  const { width } = context.canvas;
  for (const point of points) {
    const [x, y] = [width * (0.5 + point.x / (2 * REACH)), width * (0.5 - point.y / (2 * REACH))];
    const radius = size * width * (0.4 + 0.6 * Math.abs(point.value));
    const colour = point.value > 0 ? above : below;
    context.beginPath();
    if (point.value > 0) context.arc(x, y, radius, 0, 2 * Math.PI);
    else context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    context.fillStyle = hollow ? card : colour;
    context.strokeStyle = hollow ? colour : card;
    context.lineWidth = radius / (hollow ? 2.5 : 4);
    context.fill();
    context.stroke();
  }
}
