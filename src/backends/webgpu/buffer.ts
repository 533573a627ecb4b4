// A tensor in a storage buffer.

import type { DeviceBuffer, Executable } from '../device.js';
import {
  bytesOf,
  disposedError,
  type HostArray,
  noRoom,
  paddedParts,
  requireReadable,
  strideOf,
  withoutPadding,
} from '../layout.js';
import type { BufferLayout } from '../program.js';
import { MAP_READ, USAGE } from './flags.js';
import type { Gpu } from './gpu.js';
import { errorOf, type ErrorTracker, type Outcome } from './error-tracker.js';

/** A binding must hold one element, even if the tensor has no rows. */
const SMALLEST_BYTES = 16;

/** One model's share of the GPU. */
export interface Resources {
  gpu: Gpu;
  errorTracker: ErrorTracker;
  buffers: Set<StorageBuffer>;
  executables: Set<Executable>;
  disposed: boolean;
}

export class StorageBuffer implements DeviceBuffer {
  readonly handle: GPUBuffer;
  /** The GPU says only later whether it had room. */
  readonly allocation: Outcome;

  constructor(
    private readonly resources: Resources,
    readonly layout: BufferLayout,
  ) {
    const { gpu } = resources;
    const size = Math.max(bytesOf(layout), SMALLEST_BYTES);
    if (size > gpu.target.maxBufferBytes) throw noRoom(size, 'a webgpu buffer');
    const usage = USAGE.storage | USAGE.copySource | USAGE.copyTarget;
    const { value, fault } = gpu.watch(() => gpu.device.createBuffer({ size, usage }));
    this.handle = value;
    this.allocation = fault.then((found) => found && noRoom(size, 'the GPU', found.message));
    resources.buffers.add(this);
  }

  write(data: HostArray, firstRow = 0): void {
    this.requireLive();
    const { gpu, errorTracker } = this.resources;
    errorTracker.queue([this.allocation], () => {
      for (const { row, padded } of paddedParts(this.layout, data, firstRow)) {
        const offset = row * strideOf(this.layout) * padded.BYTES_PER_ELEMENT;
        gpu.device.queue.writeBuffer(this.handle, offset, padded.buffer, padded.byteOffset, padded.byteLength);
      }
    });
  }

  async read(): Promise<Float32Array<ArrayBuffer>> {
    this.requireLive();
    requireReadable(this.layout);
    const { gpu, errorTracker } = this.resources;
    const bytes = this.handle.size;
    const earlier = errorTracker.settle();
    const { value, fault } = gpu.watch(() => {
      const staging = gpu.staging.take(bytes);
      const encoder = gpu.device.createCommandEncoder();
      encoder.copyBufferToBuffer(this.handle, 0, staging, 0, bytes);
      gpu.device.queue.submit([encoder.finish()]);
      return { staging, mapping: staging.mapAsync(MAP_READ, 0, bytes).then(() => undefined, String) };
    });
    const { staging, mapping } = value;
    void gpu.hasten(mapping);
    try {
      const [failure, shortage, copyFault, refusal] = await Promise.all([earlier, this.allocation, fault, mapping]);
      if (this.resources.disposed) throw disposedError('device');
      gpu.requireAlive();
      const error = failure ?? shortage ?? (copyFault && errorOf(copyFault));
      if (error) throw error;
      // With no error to explain it, the device is lost and has not said so yet.
      if (refusal !== undefined) throw gpu.lose(`a buffer could not be read back (${refusal})`);
      return withoutPadding(this.layout, new Float32Array(staging.getMappedRange(0, bytes)));
    } finally {
      gpu.staging.give(staging);
    }
  }

  dispose(): void {
    if (this.resources.buffers.delete(this)) this.handle.destroy();
  }

  private requireLive(): void {
    if (!this.resources.buffers.has(this)) throw disposedError('buffer');
    this.resources.gpu.requireAlive();
  }
}
