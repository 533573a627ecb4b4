// Times a compute pass: by its timestamps where the device has them, and otherwise by waiting for it.

import type { Timing } from '../device.js';
import { type Resources, StorageBuffer } from './buffer.js';
import { USAGE } from './flags.js';

/** Two 64-bit counts of nanoseconds. */
const STAMP_BYTES = 16;

/** Submits a pass, and then whatever `after` encodes. */
export type Submit = (descriptor?: GPUComputePassDescriptor, after?: (encoder: GPUCommandEncoder) => void) => void;

export class PassTimer {
  /** Takes the timestamps, if there are any. Reading it waits for the pass either way. */
  private readonly result: StorageBuffer;
  private readonly stamps: { querySet: GPUQuerySet; resolved: GPUBuffer } | undefined;

  constructor(resources: Resources) {
    const { device } = resources.gpu;
    const layout = { type: 'float32', rows: 1, columns: 4, width: 0, height: 0, growable: false } as const;
    this.result = new StorageBuffer(resources, layout);
    if (!device.features.has('timestamp-query')) return;
    this.stamps = {
      querySet: device.createQuerySet({ type: 'timestamp', count: 2 }),
      resolved: device.createBuffer({ size: STAMP_BYTES, usage: USAGE.queryResolve | USAGE.copySource }),
    };
  }

  /** An empty pass is timed by the wait alone, since that is what it is there to measure. */
  async time(submit: Submit, isEmpty: boolean): Promise<Timing> {
    const stamps = isEmpty ? undefined : this.stamps;
    const start = performance.now();
    if (stamps) {
      const { querySet, resolved } = stamps;
      submit({ timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 } }, (encoder) => {
        encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, this.result.handle, 0, STAMP_BYTES);
      });
    } else {
      submit();
    }
    // A copy between arrays of one type keeps every bit, also of what would be a NaN.
    const [begin = 0n, end = 0n] = new BigUint64Array((await this.result.read()).buffer);
    const waited = performance.now() - start;
    // Browsers round timestamps, so a short pass may seem to take no time, and a GPU may reset its counter.
    if (!stamps || end <= begin) return { milliseconds: waited, method: 'sync' };
    return { milliseconds: Number(end - begin) / 1e6, method: 'timerQuery' };
  }

  dispose(): void {
    this.result.dispose();
    this.stamps?.querySet.destroy();
    this.stamps?.resolved.destroy();
  }
}
