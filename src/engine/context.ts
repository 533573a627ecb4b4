// What the calls of one model share, and the ways in which they take turns at it.

import type { Device } from '../backends/device.js';
import { nextTask } from '../backends/tasks.js';
import { HomegradError } from '../base/errors.js';
import type { Engine } from './engine.js';
import { Mutex } from './mutex.js';
import type { ModelMetadata } from './metadata.js';
import { PauseController } from './pause.js';
import type { PrivacyRecord } from './privacy/record.js';
import type { Recovery } from './recovery.js';
import type { CpuCopy } from './selection/cpu-copy.js';
import type { BackendSelector } from './selection/selector.js';

type Work<T> = (engine: Engine) => T | Promise<T>;

export class ModelContext {
  readonly mutex = new Mutex();
  readonly pause = new PauseController();
  /** The kind of fit that is under way, if any. */
  fitting: 'plain' | 'private' | undefined;
  cpuCopy: CpuCopy | undefined;
  /** Dropped on disposal, so that a model that is still referred to holds no memory. */
  private engine: Engine | undefined;
  private lastDevice: Pick<Device, 'target' | 'description'>;
  private disposal: Promise<void> | undefined;

  constructor(
    engine: Engine,
    readonly selector: BackendSelector,
    readonly recovery: Recovery,
    readonly metadata: ModelMetadata,
    readonly privacy: PrivacyRecord,
  ) {
    this.engine = engine;
    this.lastDevice = { target: engine.device.target, description: engine.device.description };
  }

  /** Where the model is, or was when it was disposed of. */
  get device(): Pick<Device, 'target' | 'description'> {
    return this.engine?.device ?? this.lastDevice;
  }

  /** Throws once the model has been disposed of. */
  readonly live = (): Engine => {
    if (this.engine && !this.disposal) return this.engine;
    throw new HomegradError('disposed', 'this model has been disposed of; create or load a new one');
  };

  refuseDuringFit(call: string, cure = 'await or abort that first'): void {
    if (this.fitting) throw new HomegradError('busy', `${call}: the model is already training; ${cure}`);
  }

  /** Any call but fit. During a fit it ends in a later task, or a loop of such calls would starve the training. */
  async inTurn<T>(work: Work<T>): Promise<T> {
    const result = await this.mutex.run(() => work(this.live()));
    if (this.fitting) await nextTask();
    return result;
  }

  /** A call that uses the device. If a GPU fails, `work` is done again once the model is back. */
  onDevice<T>(work: Work<T>): Promise<T> {
    return this.inTurn((engine) => this.recovery.attempt(engine, () => work(engine), { check: this.live }));
  }

  /** A call whose change no rollback may undo. */
  change<T>(work: Work<T>): Promise<T> {
    return this.onDevice(async (engine) => {
      const result = await work(engine);
      await this.recovery.secure(engine);
      return result;
    });
  }

  /** A call that only reads the tensors, and so works even when the GPU is gone for good. */
  read<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
    return this.inTurn((engine) => this.recovery.read(engine, work, this.live));
  }

  dispose(): Promise<void> {
    return (this.disposal ??= this.mutex.run(() => {
      this.lastDevice = { target: this.device.target, description: this.device.description };
      this.cpuCopy?.dispose();
      this.recovery.snapshots.clear();
      this.engine?.device.dispose();
      this.cpuCopy = this.engine = undefined;
      this.pause.wake();
    }));
  }
}
