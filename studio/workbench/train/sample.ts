// A few examples from all over a data set, for calls that would otherwise copy the whole of it to the worker.

import type { Dataset, Tensor } from 'homegrad';

const MOST_VALUES = 1 << 20;

export function sampleOf({ x, y }: Dataset, wanted: number, least = 8): Dataset {
  const [rows] = x.shape;
  const count = Math.min(rows, Math.max(least, Math.min(wanted, Math.floor((MOST_VALUES * rows) / x.data.length))));
  const pick = ({ shape, data }: Tensor): Tensor => {
    const width = data.length / rows;
    const picked = data.slice(0, count * width);
    for (let i = 0; i < count; i++) {
      const start = Math.floor((i * rows) / count) * width;
      picked.set(data.subarray(start, start + width), i * width);
    }
    return { shape: [count, ...shape.slice(1)], data: picked };
  };
  return { x: pick(x), y: pick(y) };
}
