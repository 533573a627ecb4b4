// Keeps account of one model's queued work. WebGPU reports errors late, so a read gives no values until all the work
// before it is known to have happened.

import { HomegradError } from '../../base/errors.js';
import { OutOfMemory } from '../refusal.js';
import type { Fault, Gpu } from './gpu.js';

export type Outcome = Promise<HomegradError | undefined>;

export function errorOf({ kind, message }: Fault): HomegradError {
  if (kind !== 'out-of-memory') return new HomegradError('internal', `webgpu refused a command: ${message.trim()}`);
  return new OutOfMemory('the GPU ran out of memory; use less data, a smaller batch or a smaller model');
}

export class ErrorTracker {
  /** The first failure since the latest read. */
  private unreported: Outcome = Promise.resolve(undefined);
  /** Set once work has failed for an unknown reason, after which none of the model's buffers can be trusted. */
  private damage: HomegradError | undefined;

  constructor(private readonly gpu: Gpu) {}

  /**
   * Queues `work`, whose buffers were allocated with the outcomes `needs`. If one of them found no room, the work is
   * dropped as a whole and harms nothing: the next read rejects with `tooLarge`, and the model goes on.
   */
  queue(needs: readonly Outcome[], work: () => void): void {
    const { fault } = this.gpu.watch(work);
    const outcome = fault.then(async (found) => {
      if (!found) return undefined;
      return (await Promise.all(needs)).find(Boolean) ?? (this.damage ??= errorOf(found));
    });
    this.unreported = Promise.all([this.unreported, outcome]).then(([earlier, latest]) => earlier ?? latest);
  }

  /** The outcome of all the work that was queued since the last call. */
  async settle(): Outcome {
    const { unreported } = this;
    this.unreported = unreported.then(() => undefined);
    return (await unreported) ?? this.damage;
  }
}
