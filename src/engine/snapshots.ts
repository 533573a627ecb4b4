// A model's last good state, on the host: its tensors here, and its counters and a fit's position in the core.

import type { DeviceBuffer } from '../backends/device.js';
import { HomegradError } from '../base/errors.js';
import type { Engine } from './engine.js';
import { firstNonFinite, type Values } from './state.js';

/** Training goes on for this many times the cost of the last snapshot before the next, which keeps them under 1%. */
const WORK_PER_COST = 150;
/** What a snapshot is taken to cost at least, since a browser's clock is coarse. */
const LEAST_MILLISECONDS = 1;
/** The most data to hold for replay, unless a snapshot is larger still. */
const REPLAY_BYTES = 32 * 2 ** 20;

/** A call that changed the model after the snapshot. */
export type Replay = (engine: Engine) => unknown;

interface Snapshot {
  values: Values;
  /** Where the values came from, and the state's revision then. */
  source: { state: Engine['state']; buffers: Map<string, DeviceBuffer>; revision: number };
}

/** Every method that takes an engine needs a turn. */
export class Snapshots {
  /** Set while a fit is under way. It is told of each snapshot, to note its own part of it, and gives its step. */
  onFitSnapshot: (() => number) | undefined;
  /** The fit's step at the last snapshot. */
  step = 0;
  /** Set while a fit's loss is far above where it began. Its weights are then not good, though they are finite. */
  isWild = false;
  /** A tensor that was found to hold a NaN or an infinity since the last rollback. */
  spoilt: string | undefined;
  /** For the benchmark of their cost. */
  isOff = false;
  /** The snapshot before the last, until a sound loss has shown that the last one's weights are good. */
  earlier: { snapshot: Snapshot; step: number } | undefined;
  private last: Snapshot | undefined;
  private journal: Replay[] = [];
  private cost = { milliseconds: 0, bytes: 0 };
  private since = { milliseconds: 0, bytes: 0 };

  /** Whether the work since the last snapshot has paid for another. */
  get isDue(): boolean {
    const { cost, since } = this;
    const isPaid = since.milliseconds >= WORK_PER_COST * Math.max(cost.milliseconds, LEAST_MILLISECONDS);
    return isPaid || since.bytes > Math.max(REPLAY_BYTES, cost.bytes);
  }

  /** The tensors of a running fit's last snapshot. */
  get ofFit(): Values | undefined {
    return this.onFitSnapshot && this.last?.values;
  }

  /** Counts training that a rollback would have to repeat, and the data that is held for that. */
  count(milliseconds: number, bytes = 0): void {
    this.since.milliseconds += milliseconds;
    this.since.bytes += bytes;
  }

  /** Takes a snapshot. The earlier one stays if a value is not finite, or if it `verifies` and the loss is wild. */
  async take(engine: Engine, { verifies = false } = {}): Promise<void> {
    const { core, state } = engine;
    if (this.isOff || (!this.onFitSnapshot && !canBeLost(engine))) {
      this.clear();
      return;
    }
    const start = performance.now();
    const source = { state, buffers: new Map(state.bindings()), revision: state.revision };
    const known = this.known(source);
    const values = known ?? (await state.read());
    this.spoilt = known ? undefined : firstNonFinite(values);
    const isGood = !this.spoilt && !(verifies && this.isWild);
    const bytes = [...values.values()].reduce((sum, { byteLength }) => sum + byteLength, 0);
    this.cost = { milliseconds: known ? this.cost.milliseconds : performance.now() - start, bytes };
    this.since = { milliseconds: 0, bytes: 0 };
    if (!isGood) return;
    const keepsEarlier = verifies && !this.earlier;
    if (keepsEarlier && this.last) this.earlier = { snapshot: this.last, step: this.step };
    if (!verifies) this.earlier = undefined;
    core.call('keep', { withFit: this.onFitSnapshot !== undefined, keepsEarlier });
    [this.last, this.journal] = [{ values, source }, []];
    this.step = this.onFitSnapshot?.() ?? 0;
  }

  /** Secures a small change that has just been made: by noting how to repeat it, or by a snapshot if one is due. */
  async record(engine: Engine, replay: () => { call: Replay; bytes: number }, milliseconds = 0): Promise<void> {
    if (this.onFitSnapshot) return this.take(engine, { verifies: true });
    if (!canBeLost(engine)) return;
    // Counting each entry as a kilobyte bounds their number too.
    const { call, bytes } = replay();
    this.count(milliseconds, bytes + 1024);
    if (this.isDue) await this.take(engine);
    else this.journal.push(call);
  }

  /** Puts the snapshot, and the changes recorded since, on the engine. During a fit it gives the fit's step then. */
  async rollBack(engine: Engine): Promise<number> {
    if (!this.last) throw new HomegradError('internal', 'there is no snapshot to go back to');
    engine.state.write(this.last.values);
    this.spoilt = undefined;
    engine.core.call('rollBack', { withFit: this.onFitSnapshot !== undefined });
    for (const call of this.journal) await call(engine);
    return this.step;
  }

  /** Makes the earlier snapshot the last one, if it is still held. */
  discardLast({ core }: Engine): void {
    if (!this.earlier) return;
    [this.last, this.step, this.earlier] = [this.earlier.snapshot, this.earlier.step, undefined];
    core.call('rollBack', { discardsLast: true });
  }

  clear(): void {
    this.earlier = undefined;
    [this.last, this.journal] = [undefined, []];
  }

  /** The present values, if nothing has been written since the last snapshot. A new optimiser's state is zeros. */
  private known({ state, buffers, revision }: Snapshot['source']): Values | undefined {
    const { last } = this;
    if (last?.source.state !== state || last.source.revision !== revision) return undefined;
    return new Map(
      Array.from(buffers, ([name, buffer]) => {
        const kept = last.source.buffers.get(name) === buffer ? last.values.get(name) : undefined;
        return [name, kept ?? new Float32Array(buffer.layout.rows * buffer.layout.columns)];
      }),
    );
  }
}

/** A GPU can take its memory away. That of wasm lasts as long as the thread. */
export function canBeLost({ device }: Engine): boolean {
  return device.target.backend !== 'wasm';
}
