// Runs a step on real data and on copies of all that it writes, so that timing it changes nothing in the model.

import type { Device, DeviceBuffer, Executable } from '../../backends/device.js';
import { tripsOf } from '../../backends/loops.js';
import type { Loop } from '../../backends/program.js';
import type { BoundStep } from '../job.js';
import { Stopwatch } from './stopwatch.js';

/** Does a piece of work when its turn comes, and rejects once the whole should stop. */
export type Pacer = <T>(work: () => T | Promise<T>) => Promise<T>;

export class DryRun {
  readonly buffers = new Map<string, DeviceBuffer>();
  private readonly copies: { buffer: DeviceBuffer; values: Float32Array | undefined }[] = [];
  /** Only on wasm does a kernel's time depend on its values, and only there is a wait after each call free. */
  private goesCallByCall = true;
  private trips: number[] = [];
  private loops: readonly Loop[] = [];

  constructor(private readonly pacer: Pacer) {}

  /** A buffer that the model does not have yet, such as the state of a new optimiser, starts as zeros. */
  async prepare(device: Device, { step, bindings }: BoundStep): Promise<void> {
    this.goesCallByCall = device.target.backend === 'wasm';
    this.trips = tripsOf(step.program);
    this.loops = step.program.loops;
    const written = new Set(step.program.calls.flatMap((call) => call.outputs));
    for (const [index, { name, layout, shard }] of step.program.buffers.entries()) {
      if (!name || shard) continue;
      const original = bindings.get(name);
      if (original && !written.has(index) && !step.buffers.has(name)) {
        this.buffers.set(name, original);
        continue;
      }
      await this.pacer(async () => {
        const copy = { buffer: device.allocate(layout), values: undefined as Float32Array | undefined };
        this.copies.push(copy);
        this.buffers.set(name, copy.buffer);
        // WebGPU tells of a lack of memory at the next read, which must not be the model's.
        const zeros = await copy.buffer.read();
        copy.values = (await original?.read()) ?? zeros;
      });
    }
  }

  /** Undoes the updates, whose repetition would carry the weights far from any that training meets. */
  reset(): void {
    for (const { buffer, values } of this.copies) if (values) buffer.write(values);
  }

  stopwatch(executable: Executable, call: number): Stopwatch {
    return new Stopwatch((times) => executable.time(this.buffers, call, times));
  }

  /** Goes through one step, so that the calls have real inputs. Gives a sample for each call with a stopwatch. */
  async sweep(executable: Executable, stopwatches: ReadonlyMap<number, Stopwatch>): Promise<Map<number, number>> {
    const samples = new Map<number, number>();
    await this.pacer(() => {
      this.reset();
      if (!this.goesCallByCall) executable.run(this.buffers, 1);
    });
    const last = Math.max(...stopwatches.keys());
    for (let call = 0; call <= last; call++) {
      if (this.goesCallByCall) await this.enterLoop(executable, call);
      const stopwatch = stopwatches.get(call);
      const trips = this.trips[call] ?? 1;
      if (stopwatch) samples.set(call, await this.pacer(() => stopwatch.sample()));
      if (this.goesCallByCall && (!stopwatch || trips > 1))
        await this.pacer(() => executable.time(this.buffers, call, trips));
    }
    return samples;
  }

  dispose(): void {
    for (const { buffer } of this.copies) buffer.dispose();
  }

  /** If a loop begins at this call, takes its first trip. Its state starts as zeros, which a product would skip. */
  private async enterLoop(executable: Executable, first: number): Promise<void> {
    const end = this.loops.find(({ firstCall }) => firstCall === first)?.endCall ?? first;
    for (let call = first; call < end; call++) await this.pacer(() => executable.time(this.buffers, call, 1));
  }
}
