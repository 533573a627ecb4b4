// One fit in progress: it keeps the run's record, reports at a pace that a page can draw, and saves checkpoints.

import { type Dataset, type FitOptions, HomegradError, type Model, type Progress } from 'homegrad';
import { type Run, withEpoch, withFinding, withProgress } from '../../runs/run.js';

const REPORT_MILLISECONDS = 120;
const SAVE_MILLISECONDS = 3000;
/** A slow save stretches the interval to this many times its own length. */
const TRAINING_PER_SAVE = 9;

/** All that a run needs to go on after a reload. Before the first save it has no `model`. */
export interface Checkpoint {
  run: Run;
  progress?: Progress;
  paused?: boolean;
  model?: Uint8Array;
}

export interface FitListener {
  report: (run: Run, progress: Progress | undefined) => void;
  store: (checkpoint: Checkpoint) => Promise<void>;
  /** A checkpoint could not be stored. Training goes on. */
  warn: (error: unknown) => void;
}

export class Fit {
  run: Run;
  progress: Progress | undefined;
  private paused: boolean;
  private clock = performance.now();
  private reportDue = 0;
  private saveDue = performance.now() + SAVE_MILLISECONDS;
  private saving: Promise<void> = Promise.resolve();
  private running = false;

  constructor(
    private readonly model: Model,
    private readonly from: Checkpoint,
    private readonly listener: FitListener,
  ) {
    this.run = from.run;
    this.progress = from.progress;
    this.paused = from.paused ?? false;
  }

  /** Resolves when the fit ends or `signal` is aborted, with no save under way. */
  async train(data: Dataset, options: FitOptions, signal: AbortSignal): Promise<void> {
    const onHidden = (): void => void (document.hidden && this.save());
    document.addEventListener('visibilitychange', onHidden);
    this.running = true;
    this.report();
    try {
      if (this.paused) await this.model.pause();
      await this.model.fit(data, {
        ...options,
        signal,
        resume: this.from.model !== undefined,
        onProgress: (progress) => this.advance(progress, options.epochs ?? 1),
        onEpoch: (metrics) => void (this.run = withEpoch(this.run, metrics)),
        onFinding: (finding) => void (this.run = withFinding(this.run, finding)),
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.running = false;
      document.removeEventListener('visibilitychange', onHidden);
      await this.saving;
    }
    // A pause that came too late would hold back the model's next fit.
    if (this.paused) await this.model.resume();
    this.report();
  }

  pause(): Promise<void> {
    return this.hold(() => this.model.pause());
  }

  step(): Promise<void> {
    return this.hold(() => this.model.step());
  }

  async resume(): Promise<void> {
    this.paused = false;
    this.clock = performance.now();
    await this.model.resume();
    await this.save();
  }

  save(): Promise<void> {
    this.saveDue = Infinity;
    return (this.saving = this.saving.then(async () => {
      const began = performance.now();
      try {
        if (!this.running) return;
        const model = this.progress && (await this.model.save({ resumable: true }));
        await this.listener.store({ run: this.run, progress: this.progress, paused: this.paused, model });
      } catch (error) {
        // Weights that are not finite are the doctor's to report.
        if (!(error instanceof HomegradError && error.code === 'invalidWeights')) this.listener.warn(error);
      } finally {
        const now = performance.now();
        this.saveDue = now + Math.max(SAVE_MILLISECONDS, TRAINING_PER_SAVE * (now - began));
      }
    }));
  }

  /** It reports once the checkpoint is stored, so a reload comes back to the step that the page showed. */
  private async hold(call: () => Promise<unknown>): Promise<void> {
    if (!this.running) return;
    this.paused = true;
    await call();
    await this.save();
    if (this.running) this.report();
  }

  private advance(progress: Progress, epochs: number): void {
    const now = performance.now();
    const seconds = this.run.seconds + (this.paused ? progress.msPerStep : now - this.clock) / 1000;
    this.clock = now;
    this.progress = progress;
    this.run = { ...withProgress(this.run, progress, epochs), seconds };
    if (now >= this.reportDue && !this.paused) this.report();
    if (now >= this.saveDue) void this.save();
  }

  private report(): void {
    this.reportDue = performance.now() + REPORT_MILLISECONDS;
    const { backend, device, backendReason: reason, backendTimings: timings } = this.model;
    this.run = { ...this.run, choice: { backend, device, reason, timings } };
    this.listener.report(this.run, this.progress);
  }
}
