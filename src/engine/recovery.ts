// Brings a model back from its snapshot after its GPU was lost or ran out of memory, on that back end or the next.

import type { ModelEvent } from '../base/types/results.js';
import type { Backend } from '../base/types/model.js';
import type { Device } from '../backends/device.js';
import { type DeviceOptions, gpusHere, openDevice, openRival } from '../backends/open.js';
import { GpuRefusal, OutOfMemory } from '../backends/refusal.js';
import { HomegradError } from '../base/errors.js';
import type { BackendSelector } from './selection/selector.js';
import { type Engine, engineOn } from './engine.js';
import { canBeLost, Snapshots } from './snapshots.js';

/** The failures in a row after which a call gives a back end up. A lack of memory is less likely to pass. */
const MOST_FAILURES = { deviceLost: 4, outOfMemory: 3 };
/** Failures no longer count as in a row once a fit has secured progress this long after the last. */
const CALM_MILLISECONDS = 60_000;
/** A browser needs a moment to restart its GPU process, or to restore a context. */
const REOPENING = { tries: 12, milliseconds: 250 };
const MOST_EVENTS = 32;

/** One call's failures on its present back end. */
export class Failures {
  count = 0;
  private latest = 0;

  add(): void {
    this.count++;
    this.latest = performance.now();
  }

  noteProgress(): void {
    if (performance.now() - this.latest > CALM_MILLISECONDS) this.count = 0;
  }
}

interface Terms {
  /** Throws once the call should stop. */
  check: () => void;
  failures?: Failures;
  retries?: () => void;
}

/** Every method needs a turn. */
export class Recovery {
  readonly snapshots = new Snapshots();
  events: readonly ModelEvent[] = [];
  /** Rises whenever the model has been rolled back, which ends every job that was on its device. */
  rollbacks = 0;
  onEvent: ((event: ModelEvent) => void) | undefined;
  /** The failure that the model has not come back from. Until it has, its engine must not be used. */
  private outage: { error: HomegradError; backend: Backend } | undefined;

  constructor(
    private readonly selector: BackendSelector,
    private readonly options: DeviceOptions,
  ) {}

  /** Does `work`, and again after each recovery unless `retries` throws. */
  async attempt<T>(
    engine: Engine,
    work: () => T | Promise<T>,
    { check, failures = new Failures(), retries = check }: Terms,
  ): Promise<T> {
    for (;;) {
      try {
        if (this.outage) throw this.outage.error;
        return await work();
      } catch (error) {
        await this.recover(engine, error, check, failures);
        retries();
      }
    }
  }

  /** Takes a snapshot, unless the model has no device. */
  async secure(engine: Engine): Promise<void> {
    if (!this.outage) await this.snapshots.take(engine);
  }

  /** Does `work`, which only reads the state. If the GPU will not serve, it reads the snapshot, on wasm. */
  async read<T>(engine: Engine, work: (on: Engine) => Promise<T>, check: () => void): Promise<T> {
    try {
      return await this.attempt(engine, () => work(engine), { check });
    } catch (error) {
      if (!isFailure(error)) throw error;
    }
    const device = await openRival('wasm', { threads: 1 });
    try {
      return await work(await this.restoreOn(device, engine));
    } finally {
      device.dispose();
    }
  }

  /** Resolves once the model is back. It throws any `error` that is not its GPU's, and when it gives up. */
  private async recover(engine: Engine, error: unknown, check: () => void, failures: Failures): Promise<void> {
    if (!isFailure(error) || !(this.outage || canBeLost(engine))) throw error;
    const tries = this.outage ? 1 : REOPENING.tries;
    const { backend: from } = (this.outage ??= { error, backend: engine.device.target.backend });
    this.rollbacks++;
    failures.add();
    // WebGL gives its whole context up when a draw finds no memory.
    const cause =
      error instanceof OutOfMemory || error.message.includes('out of memory') ? 'outOfMemory' : 'deviceLost';
    const isHopeless = failures.count >= MOST_FAILURES[cause];
    let problem = `${problemOf(error)}${isHopeless ? `, ${failures.count} times in a row` : ''}`;

    const isAuto = this.selector.options !== undefined;
    const order: Backend[] = isAuto ? [...gpusHere(), 'wasm'] : [from];
    for (const to of order.slice(order.indexOf(from) + Number(isAuto && isHopeless))) {
      const obstacle = await this.reopen(engine, to, to === from ? tries : 1, check);
      if (obstacle) {
        problem += `, and then ${obstacle}`;
        continue;
      }
      if (to !== from) {
        failures.count = 0;
        this.selector.giveUp(from, `${to} took over after ${problem}`);
      }
      this.announce({ cause, from, to }, problem);
      if (to !== from || !isHopeless) return;
      break;
    }
    const cure =
      cause === 'outOfMemory' ? "use less data, a smaller batch or backend 'auto'" : "load it with backend 'auto'";
    const message = `${problem}; the model is at its last snapshot, which save() still gives; ${cure}`;
    throw cause === 'outOfMemory' ? new OutOfMemory(message) : new HomegradError('deviceLost', message);
  }

  /** Puts the model on a new device of that back end, or says what stood in the way. */
  private async reopen(
    engine: Engine,
    backend: Backend,
    tries: number,
    check: () => void,
  ): Promise<string | undefined> {
    for (let tried = 1; ; tried++) {
      let device: Device | undefined;
      try {
        const { options } = this;
        device = this.selector.options
          ? await openRival(backend, options)
          : (await openDevice(backend, options)).device;
        // Only now, so that a context that is merely full stays open, and before anything is allocated on it.
        engine.device.dispose();
        const restored = await this.restoreOn(device, engine);
        // WebGPU tells of a lack of memory at the next read.
        await restored.state.bindings()[0]?.[1].read();
        Object.assign(engine, restored);
        this.outage = undefined;
        return undefined;
      } catch (error) {
        device?.dispose();
        check();
        if (tried >= tries) return problemOf(error);
      }
      await new Promise((resolve) => setTimeout(resolve, REOPENING.milliseconds));
    }
  }

  private async restoreOn(device: Device, { core }: Engine): Promise<Engine> {
    // The core goes back first, since it says which tensors there are.
    core.call('setState', { state: this.snapshots.last.state, keepsJob: false });
    const restored = engineOn(device, core);
    await this.snapshots.rollBack(restored);
    return restored;
  }

  private announce(move: Pick<ModelEvent, 'cause' | 'from' | 'to'>, problem: string): void {
    const step = this.snapshots.step;
    const message = `${problem}; the model is back on ${move.to}${this.onEvent ? `, at step ${step} of the fit` : ''}`;
    const event: ModelEvent = { type: 'recovered', ...move, ...(this.onEvent && { step }), message };
    this.events = [...this.events.slice(1 - MOST_EVENTS), event];
    this.onEvent?.(event);
  }
}

function isFailure(error: unknown): error is HomegradError {
  return error instanceof OutOfMemory || (error instanceof HomegradError && error.code === 'deviceLost');
}

/** An error's message without its cure. */
function problemOf(error: unknown): string {
  if (error instanceof GpuRefusal) return error.obstacle;
  return (error instanceof Error ? error.message : String(error)).split(';')[0] ?? '';
}
