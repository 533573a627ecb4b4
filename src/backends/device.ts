// What every executor offers. It makes the browser's calls and does the waiting; it knows nothing about networks.

import type { BufferLayout, Program, Target } from './program.js';

/** A tensor on a device. It starts as zeros. Writes, runs and reads take effect in the order they were called. */
export interface DeviceBuffer {
  /** The layout, with `rows` as allocated. */
  readonly layout: BufferLayout;
  /** The buffers that it is made of, if its layout is in shards. */
  readonly shards?: readonly DeviceBuffer[];
  /** Copies whole rows in, without padding, starting at `firstRow`. Integers become floats in a float32 buffer. */
  write(data: Float32Array | Int32Array | Uint8Array, firstRow?: number): void;
  /**
   * A float32 buffer's values, without padding, as they are after all the work queued before this call. It may fill
   * `spare`, an array that it gave earlier.
   */
  read(spare?: Float32Array<ArrayBuffer>): Promise<Float32Array<ArrayBuffer>>;
  dispose(): void;
}

/** How long some work took: by the device's own clock, or by the host's until the device had finished. */
export interface Timing {
  milliseconds: number;
  method: 'timerQuery' | 'sync';
}

/** A program made ready for one device, with its temporaries. */
export interface Executable {
  /** Queues `steps` steps, at most 64. `buffers` holds each named buffer of the program, and may hold more. */
  run(buffers: ReadonlyMap<string, DeviceBuffer>, steps: number): void;
  /**
   * Makes one call of a first step so many times, and waits for the device. With zero times it only waits. A call in a
   * loop goes from each trip to the next.
   */
  time(buffers: ReadonlyMap<string, DeviceBuffer>, call: number, times: number): Promise<Timing>;
  dispose(): void;
}

export interface Device {
  readonly target: Target;
  /** The driver or engine, for people to read. */
  readonly description: string;
  /**
   * `rows` is for a growable layout. Throws `tooLarge` when the device has no room, and stays usable. WebGPU may learn
   * of that only later: then the work that uses the buffer does nothing, and the next read rejects.
   */
  allocate(layout: BufferLayout, rows?: number): DeviceBuffer;
  load(program: Program): Promise<Executable>;
  /** Frees everything that was made on this device. */
  dispose(): void;
}
