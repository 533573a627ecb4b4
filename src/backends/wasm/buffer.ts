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
  private values: Float32Array | Uint8Array | undefined;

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
    const view = this.view();
    padRows(this.layout, data, firstRow === 0 ? view : view.subarray(firstRow * strideOf(this.layout)));
  }

  read(spare?: Float32Array<ArrayBuffer>): Promise<Float32Array<ArrayBuffer>> {
    return new Promise((resolve) => {
      requireReadable(this.layout);
      resolve(withoutPadding(this.layout, this.view() as Float32Array, spare));
    });
  }

  dispose(): void {
    if (this.live.delete(this)) this.heap.free(this.block);
  }

  /** Growing the memory detaches the old view, which is then empty. */
  private view(): Float32Array | Uint8Array {
    if (!this.live.has(this)) throw disposedError('buffer');
    if (this.values?.length) return this.values;
    const View = this.layout.type === 'uint8' ? Uint8Array : Float32Array;
    return (this.values = new View(
      this.heap.memory.buffer,
      this.block.address,
      this.layout.rows * strideOf(this.layout),
    ));
  }
}
