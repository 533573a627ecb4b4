// A tensor above a GPU's limit, which lies in several buffers. To its owner it is one.

import type { DeviceBuffer } from './device.js';
import { groupsPerRow, type HostArray, itemAt, LANES, paddedParts, withoutPadding } from './layout.js';
import type { BufferLayout } from './program.js';

/** Gives a whole buffer from `allocate`, or for a layout in shards, one that is made of several. */
export function allocateInShards(layout: BufferLayout, allocate: (whole: BufferLayout) => DeviceBuffer): DeviceBuffer {
  if (!layout.shards) return allocate(layout);
  const buffer = new ShardedBuffer(layout, layout.shards.layout.rows);
  try {
    while (buffer.shards.length < layout.shards.count) buffer.shards.push(allocate(layout.shards.layout));
    return buffer;
  } catch (error) {
    buffer.dispose();
    throw error;
  }
}

class ShardedBuffer implements DeviceBuffer {
  readonly shards: DeviceBuffer[] = [];

  constructor(
    readonly layout: BufferLayout,
    private readonly shardGroups: number,
  ) {}

  write(data: HostArray, firstRow = 0): void {
    for (const { row, padded } of paddedParts(this.layout, data, firstRow)) {
      const first = row * groupsPerRow(this.layout);
      for (let done = 0; done * LANES < padded.length;) {
        const within = (first + done) % this.shardGroups;
        const part = padded.subarray(done * LANES, (done + this.shardGroups - within) * LANES);
        itemAt(this.shards, Math.floor((first + done) / this.shardGroups)).write(part, within);
        done += part.length / LANES;
      }
    }
  }

  async read(): Promise<Float32Array<ArrayBuffer>> {
    const parts = await Promise.all(this.shards.map((shard) => shard.read()));
    const padded = new Float32Array(parts.length * this.shardGroups * LANES);
    parts.forEach((part, index) => {
      padded.set(part, index * part.length);
    });
    return withoutPadding(this.layout, padded);
  }

  dispose(): void {
    for (const shard of this.shards) shard.dispose();
  }
}
