// A tensor in the wasm device's memory.

import type { DeviceBuffer } from '../device.js';
import {
  bytesOf,
  disposedError,
  type HostArray,
  padRows,
  requireReadable,
  rowsToWrite,
  strideOf,
  withoutPadding,
} from '../layout.js';
import type { BufferLayout } from '../program.js';
import type { Block, Heap } from './heap.js';

export class WasmBuffer implements DeviceBuffer {
  readonly block: Block;

  constructor(
    private readonly heap: Heap,
    private readonly live: Set<WasmBuffer>,
    readonly layout: BufferLayout,
  ) {
    this.block = heap.allocate(bytesOf(layout));
    live.add(this);
  }

  write(data: HostArray, firstRow = 0): void {
    rowsToWrite(this.layout, data, firstRow);
    padRows(this.layout, data, this.view().subarray(firstRow * strideOf(this.layout)));
  }

  read(): Promise<Float32Array<ArrayBuffer>> {
    return new Promise((resolve) => {
      requireReadable(this.layout);
      resolve(withoutPadding(this.layout, this.view() as Float32Array));
    });
  }

  dispose(): void {
    if (this.live.delete(this)) this.heap.free(this.block);
  }

  /** Made afresh for each use, since growing the memory detaches the old views. */
  private view(): Float32Array | Uint8Array {
    if (!this.live.has(this)) throw disposedError('buffer');
    const View = this.layout.type === 'uint8' ? Uint8Array : Float32Array;
    return new View(this.heap.memory.buffer, this.block.address, this.layout.rows * strideOf(this.layout));
  }
}
