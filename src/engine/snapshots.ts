// A model's last good state, on the host, and when to take the next.

import type { TrainState } from '../base/core/commands.js';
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

/** All of a model that training changes. It suits any device. */
export interface Snapshot {
  state: TrainState;
  tensors: Values;
  bestWeights: Values | undefined;
}

/** A call that changed the model after the snapshot. */
export type Replay = (engine: Engine) => unknown;

/** Where a snapshot's tensors came from, and their revision then. */
interface Source {
  state: Engine['state'];
  buffers: Map<string, DeviceBuffer>;
  revision: number;
}

/** Puts a snapshot on the engine. The job of a fit that is under way goes back with it. */
export function restore(engine: Engine, { state, tensors, bestWeights }: Snapshot): void {
  engine.state.replaceSlots(engine.core.call('setState', { state, keepsJob: true }), true);
  engine.state.write(tensors);
  engine.bestWeights = bestWeights;
}

/** Every method that takes an engine needs a turn. */
export class Snapshots {
  /** Set while a fit is under way, which is told of each snapshot. */
  onFitSnapshot: (() => void) | undefined;
  /** Set while a fit's loss is far above where it began. Its weights are then not good, though they are finite. */
  isWild = false;
  /** A tensor that was found to hold a NaN or an infinity since the last rollback. */
  spoilt: string | undefined;
  /** For the benchmark of their cost. */
  isOff = false;
  /** The snapshot before the last, until a sound loss has shown that the last one's weights are good. */
  earlier: (Snapshot & { source: Source }) | undefined;
  private latest: (Snapshot & { source: Source }) | undefined;
  private journal: Replay[] = [];
  private cost = { milliseconds: 0, bytes: 0 };
  private since = { milliseconds: 0, bytes: 0 };

  get last(): Snapshot {
    if (this.latest) return this.latest;
    throw new HomegradError('internal', 'there is no snapshot to go back to');
  }

  /** The last snapshot of the fit that is under way. */
  get ofFit(): Snapshot | undefined {
    return this.onFitSnapshot && this.latest;
  }

  /** That fit's step then. */
  get step(): number {
    return this.ofFit?.state.fit?.progress.steps ?? 0;
  }

  /** Whether the work since the last snapshot has paid for another. */
  get isDue(): boolean {
    const { cost, since } = this;
    const isPaid = since.milliseconds >= WORK_PER_COST * Math.max(cost.milliseconds, LEAST_MILLISECONDS);
    return isPaid || since.bytes > Math.max(REPLAY_BYTES, cost.bytes);
  }

  /** Counts training that a rollback would have to repeat, and the data that is held for that. */
  count(milliseconds: number, bytes = 0): void {
    this.since.milliseconds += milliseconds;
    this.since.bytes += bytes;
  }

  /**
   * Takes a snapshot. The earlier one stays if a value is not finite, or if it `verifies` and the loss is wild. One
   * that `endsFit` on a device that cannot be lost is never gone back to, so it only checks the values.
   */
  async take(engine: Engine, { verifies = false, endsFit = false } = {}): Promise<void> {
    const { core, state, bestWeights } = engine;
    if (this.isOff || (!this.onFitSnapshot && !canBeLost(engine))) {
      this.clear();
      return;
    }
    const start = performance.now();
    const source = { state, buffers: new Map(state.bindings()), revision: state.revision };
    const known = this.known(source);
    const read = known ?? (await state.read(state.hasBlankSlots ? 'weights' : 'all'));
    this.spoilt = known ? undefined : firstNonFinite(read);
    const inOrder = Array.from(source.buffers, ([name, buffer]) => [name, read.get(name) ?? zerosOf(buffer)] as const);
    const tensors = new Map([...inOrder, ...read]);
    const isGood = !this.spoilt && !(verifies && this.isWild);
    const bytes = [...tensors.values()].reduce((sum, { byteLength }) => sum + byteLength, 0);
    this.cost = { milliseconds: known ? this.cost.milliseconds : performance.now() - start, bytes };
    this.since = { milliseconds: 0, bytes: 0 };
    if (!isGood || (endsFit && !canBeLost(engine))) return;
    this.earlier = verifies ? (this.earlier ?? this.latest) : undefined;
    this.latest = { state: core.call('getState', {}), tensors, bestWeights, source };
    this.journal = [];
    this.onFitSnapshot?.();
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

  /** A rollback within a fit repeats steps, but keeps a rate that the caller has set. */
  keepLearningRate(learningRate: number): void {
    for (const snapshot of [this.latest, this.earlier]) {
      if (snapshot?.state.optimizer) snapshot.state.optimizer.learningRate = learningRate;
    }
  }

  /** Puts the last snapshot, and the changes recorded since, on the engine. */
  async rollBack(engine: Engine): Promise<void> {
    restore(engine, this.last);
    this.spoilt = undefined;
    for (const call of this.journal) await call(engine);
  }

  /** Makes the earlier snapshot the last one, if it is still held. */
  discardLast(): void {
    [this.latest, this.earlier] = [this.earlier ?? this.latest, undefined];
  }

  clear(): void {
    [this.latest, this.earlier, this.journal] = [undefined, undefined, []];
  }

  /** The present tensors but for a new optimiser's, if nothing has been written since the last snapshot. */
  private known({ state, buffers, revision }: Source): Values | undefined {
    const { latest } = this;
    if (latest?.source.state !== state || latest.source.revision !== revision) return undefined;
    return new Map([...latest.tensors].filter(([name]) => latest.source.buffers.get(name) === buffers.get(name)));
  }
}

function zerosOf({ layout }: DeviceBuffer): Float32Array {
  return new Float32Array(layout.rows * layout.columns);
}

/** A GPU can take its memory away. That of wasm lasts as long as the thread. */
export function canBeLost({ device }: Engine): boolean {
  return device.target.backend !== 'wasm';
}
