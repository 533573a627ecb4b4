// The buffers through which values come back from the GPU. Small ones are reused, so a run allocates nothing.

import { USAGE } from './flags.js';

const SMALLEST_BYTES = 256;
const POOL_BYTES = 16 * 2 ** 20;

export class StagingPool {
  private readonly idle: GPUBuffer[] = [];
  private idleBytes = 0;

  constructor(private readonly device: GPUDevice) {}

  take(bytes: number): GPUBuffer {
    const size = bytes > POOL_BYTES ? bytes : 2 ** Math.ceil(Math.log2(Math.max(bytes, SMALLEST_BYTES)));
    const index = this.idle.findIndex((buffer) => buffer.size === size);
    const [found] = index < 0 ? [] : this.idle.splice(index, 1);
    this.idleBytes -= found?.size ?? 0;
    return found ?? this.device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
  }

  /** Takes a buffer back. One that failed to map may be invalid, and is not kept. */
  give(buffer: GPUBuffer): void {
    if (buffer.mapState !== 'mapped' || buffer.size > POOL_BYTES) {
      buffer.destroy();
      return;
    }
    buffer.unmap();
    this.idle.push(buffer);
    this.idleBytes += buffer.size;
    while (this.idleBytes > POOL_BYTES) {
      const oldest = this.idle.shift();
      this.idleBytes -= oldest?.size ?? 0;
      oldest?.destroy();
    }
  }
}
