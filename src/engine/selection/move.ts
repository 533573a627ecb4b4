// Moves a model, and the job that it is in the middle of, to another device.

import type { Device } from '../../backends/device.js';
import { disposedError } from '../../backends/layout.js';
import { type Engine, engineOn } from '../engine.js';
import type { Job } from '../job.js';
import type { Values } from '../state.js';

/**
 * A copy of a model on a device, which it owns. It ends with `commit` or `abandon`, and until `commit` the model is
 * untouched and may serve other calls; only the job must stand still. It never reads the old device, which may be lost.
 */
export class Move {
  private copy: { engine: Engine; job: Job | undefined } | undefined;
  private abandoned = false;

  constructor(
    private readonly engine: Engine,
    private readonly device: Device,
    private readonly job?: Job,
  ) {}

  /** Allocates the state, uploads the job's data again and loads its programs. It needs no turn. */
  async prepare(): Promise<void> {
    // A driver cannot be interrupted, so this may wake up long after it was abandoned.
    const guard = (): void => {
      if (this.abandoned) throw disposedError('device');
    };
    const engine = engineOn(this.device, this.engine.core, guard);
    this.copy = { engine, job: await this.job?.copyTo(engine) };
  }

  /** The milliseconds that the job's step takes there, starting from `values`. */
  async dryRun(values: Values): Promise<number> {
    if (!this.copy?.job) throw disposedError('device');
    this.copy.engine.state.write(values);
    return this.copy.job.dryRun();
  }

  /**
   * Makes the copy the model, with `values` as its weights and its optimiser's state, and frees the old device. It needs
   * a turn. If it throws, the move may still be abandoned.
   */
  commit(values: Values): void {
    const { engine, job, copy } = this;
    if (!copy) throw disposedError('device');
    copy.engine.state.write(values);
    engine.device.dispose();
    Object.assign(engine, copy.engine);
    if (copy.job) job?.takeOver(copy.job);
  }

  /** Frees the copy, at any point before `commit`. */
  abandon(): void {
    this.abandoned = true;
    this.device.dispose();
    this.job?.relocate();
  }
}
