// A tensor above a GPU's limit, which lies in several buffers. To its owner it is one.

import type { DeviceBuffer } from './device.js';
import { groupsPerRow, type HostArray, itemAt, LANES, paddedParts, withoutPadding } from './layout.js';
import type { Layout } from './program.js';

/** Gives a whole buffer from `allocate`, or for a layout in pieces, one that is made of several. */
export function allocateInPieces(layout: Layout, allocate: (whole: Layout) => DeviceBuffer): DeviceBuffer {
  if (!layout.pieces) return allocate(layout);
  const buffer = new PiecedBuffer(layout, layout.pieces.layout.rows);
  try {
    while (buffer.pieces.length < layout.pieces.count) buffer.pieces.push(allocate(layout.pieces.layout));
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}

class PiecedBuffer implements DeviceBuffer {
  readonly pieces: DeviceBuffer[] = [];

  constructor(
    readonly layout: Layout,
    private readonly pieceGroups: number,
  ) {}

  write(data: HostArray, firstRow = 0): void {
    for (const { row, padded } of paddedParts(this.layout, data, firstRow)) {
      const first = row * groupsPerRow(this.layout);
      for (let done = 0; done * LANES < padded.length;) {
        const within = (first + done) % this.pieceGroups;
        const part = padded.subarray(done * LANES, (done + this.pieceGroups - within) * LANES);
        itemAt(this.pieces, Math.floor((first + done) / this.pieceGroups)).write(part, within);
        done += part.length / LANES;
      }
    }
  }

  async read(): Promise<Float32Array<ArrayBuffer>> {
    const parts = await Promise.all(this.pieces.map((piece) => piece.read()));
    const padded = new Float32Array(parts.length * this.pieceGroups * LANES);
    parts.forEach((part, index) => {
      padded.set(part, index * part.length);
    });
    return withoutPadding(this.layout, padded);
  }

  dispose(): void {
    for (const piece of this.pieces) piece.dispose();
  }
}
