// The memory that wasm kernels work in, and its allocator.

import { noMoreMemories } from '../../base/core/memories.js';
import { noRoom } from '../layout.js';

const PAGE_BYTES = 65536;
/** Blocks start on a cache line. */
export const ALIGNMENT = 64;
/** A kernel may load whole vectors past the end of a buffer. */
const SLACK = 64;

export interface Block {
  readonly address: number;
  readonly size: number;
}

export class Heap {
  /** The free blocks below `top`, by address. No two touch, and none touches `top`. */
  private readonly holes: Block[] = [];
  /** The end of the last block in use. */
  private top = ALIGNMENT;
  /** Memory from here on has never been handed out, so it is zero and may not be resident yet. */
  private untouched = ALIGNMENT;

  constructor(readonly memory = newMemory()) {}

  /** A block of zeros. It may grow the memory, which detaches every view of it, or leaves it short. */
  allocate(bytes: number): Block {
    const size = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT + SLACK;
    const address = this.takeHole(size) ?? this.extend(size);
    // A shared memory is filled one element at a time, so the elements are wide.
    new Float64Array(this.memory.buffer, address, Math.min(size, this.untouched - address) / 8).fill(0);
    this.untouched = Math.max(this.untouched, address + size);
    return { address, size };
  }

  free(block: Block): void {
    let start = block.address;
    let end = start + block.size;
    let index = this.holes.findIndex((hole) => hole.address > start);
    if (index < 0) index = this.holes.length;
    const [before, after] = [this.holes[index - 1], this.holes[index]];
    if (after?.address === end) {
      end += after.size;
      this.holes.splice(index, 1);
    }
    if (before && before.address + before.size === start) {
      start = before.address;
      this.holes.splice(--index, 1);
    }
    if (end === this.top) this.top = start;
    else this.holes.splice(index, 0, { address: start, size: end - start });
  }

  /** Takes the smallest hole that fits, so that a data set's hole is kept for the next data set. */
  private takeHole(size: number): number | undefined {
    let best: Block | undefined;
    for (const hole of this.holes) if (hole.size >= size && (!best || hole.size < best.size)) best = hole;
    if (!best) return undefined;
    const rest = best.size > size ? [{ address: best.address + size, size: best.size - size }] : [];
    this.holes.splice(this.holes.indexOf(best), 1, ...rest);
    return best.address;
  }

  private extend(size: number): number {
    const missing = this.top + size - this.memory.buffer.byteLength;
    try {
      if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE_BYTES));
    } catch (cause) {
      throw noRoom(size, 'WebAssembly memory', cause);
    }
    this.top += size;
    return this.top - size;
  }
}

function newMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1 });
  } catch (cause) {
    throw noMoreMemories(cause);
  }
}
