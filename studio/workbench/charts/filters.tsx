// A first layer's weights as pictures, one for each filter or unit.

import type { FloatTensor } from 'homegrad';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { context2d } from '../../ui/index.js';

const MOST_TILES = 32;
const MOST_SIDE = 256;
/** Green and orange, which show on a light card and on a dark one. */
const POSITIVE = [22, 150, 125];
const NEGATIVE = [222, 115, 35];

/** Values channels last. Three channels are shown as colours, and others by their mean's sign. */
interface Tile {
  height: number;
  width: number;
  channels: number;
  at: (index: number) => number;
}

function tilesOf({ shape, data }: FloatTensor, input: readonly number[]): Tile[] {
  const units = shape.at(-1) ?? 1;
  const each = (height: number, width: number, channels: number, at = (index: number) => index): Tile[] =>
    Array.from({ length: Math.min(units, MOST_TILES) }, (_, unit) => ({
      ...{ height, width, channels },
      at: (index) => data[at(index) * units + unit],
    }));
  if (shape.length === 4) return each(shape[0], shape[1], shape[2]);
  // Time runs across, with a row for each input.
  if (shape.length === 3)
    return each(shape[1], shape[0], 1, (i) => (i % shape[0]) * shape[1] + Math.floor(i / shape[0]));
  const isImage = input.length === 3 && shape[0] === input[0] * input[1] * input[2];
  if (isImage) return each(input[0], input[1], input[2]);
  const [height, width] = [Math.min(data.length / units, MOST_SIDE), Math.min(units, MOST_SIDE)];
  return [{ height, width, channels: 1, at: (i) => data[Math.floor(i / width) * units + (i % width)] }];
}

function paint({ height, width, channels, at }: Tile): ImageData {
  const depth = channels === 3 ? 3 : 1;
  const values = new Float32Array(height * width * depth);
  for (let i = 0; i < height * width * channels; i++) values[depth === 3 ? i : Math.floor(i / channels)] += at(i);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-30);
  const image = new ImageData(width, height);
  for (let i = 0; i < height * width; i++) {
    const value = values[i] / largest;
    const color = (c: number): number => 128 + (127 * values[3 * i + c]) / largest;
    const signed = [...(value > 0 ? POSITIVE : NEGATIVE), 255 * Math.abs(value)];
    image.data.set(depth === 3 ? [color(0), color(1), color(2), 255] : signed, 4 * i);
  }
  return image;
}

function TileView({ tile }: { tile: Tile }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => void (canvas.current && context2d(canvas.current).putImageData(paint(tile), 0, 0)), [tile]);
  return <canvas ref={canvas} width={tile.width} height={tile.height} />;
}

interface Props {
  label: string;
  weight: FloatTensor;
  /** The model's input shape. */
  input: readonly number[];
}

export function Filters({ label, weight, input }: Props): JSX.Element {
  return (
    <div class="wb-filters" role="img" aria-label={label}>
      {tilesOf(weight, input).map((tile) => (
        <TileView tile={tile} />
      ))}
    </div>
  );
}
