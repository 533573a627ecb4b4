// Takes a fit's snapshots, and stops the fit when one shows a NaN or an infinity, which the loss need not.

import type { Diagnostics } from './diagnostics.js';
import type { Engine } from '../../engine.js';
import { canBeLost, type Snapshots } from '../../snapshots.js';
import { firstNonFinite } from '../../state.js';
import type { Callback, TurnOutcome } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';
import type { StreamSource } from './stream.js';

export class SnapshotCallback implements Callback {
  private readonly snapshots: Snapshots;
  /** Whether the fit has had a snapshot of its own. */
  private isSecured = false;
  /** Whether the tensors are known to be finite, or are as the fit found them. */
  private isSound = true;
  private runBegan: number | undefined;

  constructor(
    private readonly context: FitContext,
    private readonly diagnostics: Diagnostics,
    private readonly stream: StreamSource | undefined,
  ) {
    this.snapshots = context.model.recovery.snapshots;
  }

  /** The first snapshot waits until the optimiser is the fit's. Before that, a rollback starts the fit afresh. */
  async onStart(job: FitJob): Promise<void> {
    if (this.isSecured || job.next === 'data') return;
    this.snapshots.onFitSnapshot = () => {
      this.isSecured = this.context.continues = true;
      this.stream?.onSnapshot();
    };
    try {
      await this.snapshots.take(job.engine);
    } catch (error) {
      this.snapshots.onFitSnapshot = undefined;
      throw error;
    }
  }

  onRunBegin(): void {
    this.isSound = false;
    this.runBegan = performance.now();
  }

  async onTurnEnd(job: FitJob, { progress, isSingle, isChunk }: TurnOutcome): Promise<void> {
    const { snapshots } = this;
    snapshots.isWild = job.isWild;
    if (progress && !job.isWild) snapshots.earlier = undefined;
    if (this.runBegan !== undefined) snapshots.count(performance.now() - this.runBegan);
    this.runBegan = undefined;
    if (isChunk) await this.onStart(job);
    // What the caller sees of a paused model must not be rolled back.
    if (isSingle && canBeLost(job.engine)) await snapshots.take(job.engine, { verifies: true });
  }

  async betweenTurns(job: FitJob): Promise<void> {
    if (this.isSecured && this.snapshots.isDue) {
      await this.context.onDevice((engine) => this.snapshots.take(engine, { verifies: true }));
      this.context.failures.noteProgress();
    }
    await this.stopIfSpoilt(job);
  }

  /** Checks what training has left, and has it outlast the GPU. */
  async onEnd(job: FitJob): Promise<void> {
    const take = (): Promise<void> => this.context.onDevice((engine) => this.snapshots.take(engine, { endsFit: true }));
    await take();
    await this.stopIfSpoilt(job);
    if (this.context.hasStopped) await take();
    this.isSound = true;
  }

  close(): void {
    const { model } = this.context;
    this.snapshots.onFitSnapshot = undefined;
    this.snapshots.isWild = false;
    // If the GPU is lost by now, the next call finds out.
    model.mutex.run(() => this.settle(model.live())).catch(() => undefined);
  }

  private async stopIfSpoilt(job: FitJob): Promise<void> {
    const tensor = job.spoilt ?? this.snapshots.spoilt;
    if (!tensor || this.snapshots.isOff) return;
    await this.context.onDevice(() => {
      if (job.isWild) this.snapshots.discardLast();
      return this.diagnostics.stopAtTensor(job, tensor);
    });
  }

  /** After an abort or an error, keeps the steps of the fit unless they have left a NaN or an infinity. */
  private async settle(engine: Engine): Promise<void> {
    const isSpoilt = !this.isSound && this.isSecured && firstNonFinite(await engine.state.read());
    if (isSpoilt) await this.snapshots.rollBack(engine);
    await this.context.model.recovery.secure(engine);
  }
}
