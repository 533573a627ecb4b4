// A copy on wasm of the weights of a model that is on a GPU, for small predictions. It loads on demand.

import type { Device } from '../../backends/device.js';
import { openRival } from '../../backends/open.js';
import { HomegradError } from '../../base/errors.js';
import { rowsOf } from '../dataset.js';
import { type Engine, engineOn } from '../engine.js';
import type { State } from '../state.js';

/** The `PredictionTimes` of core/train/backend_selection.h. */
type Times = Partial<Record<'gpu' | 'wasm' | 'copy', number>>;

export class CpuCopy {
  private copy: Engine | undefined;
  private isBroken = false;
  /** Which weights the copy holds. */
  private source: { state: State; revision: number } | undefined;
  /** The weights that the latest prediction met, and whether the one before had met others. */
  private met = { revision: NaN, wereNew: false };
  /** By the number of rows. */
  private readonly times = new Map<number, Times>();

  /** Has `work` predict `x` on the model or on the copy, whichever is quicker. It needs a turn. */
  async predict<T>(engine: Engine, x: unknown, isTraining: boolean, work: (on: Engine) => Promise<T>): Promise<T> {
    const rows = rowsOf(x);
    if (typeof rows !== 'number') return work(engine);
    // A caller that alternates `learn` and `predict` would pay for a copy each time, as during a fit.
    const { revision } = engine.state;
    const areNew = revision !== this.met.revision;
    const keepsChanging = isTraining || (areNew && this.met.wereNew);
    this.met = { revision, wereNew: areNew };
    const prefersWasm = (times?: Times): boolean =>
      engine.core.call('predictsOnWasm', { rows, keepsChanging, ...times });
    if (this.isBroken || !prefersWasm()) return work(engine);

    const times = this.times.get(rows) ?? {};
    const copy = prefersWasm(times) ? await this.refresh(engine, times) : undefined;
    const result = await timed(times, copy ? 'wasm' : 'gpu', () => work(copy ?? engine));
    this.times.set(rows, times);
    return result;
  }

  dispose(): void {
    this.copy?.device.dispose();
    this.copy = undefined;
  }

  /** The copy, with the present weights, or nothing if there can be none. */
  private async refresh({ core, state }: Engine, times: Times): Promise<Engine | undefined> {
    let device: Device | undefined;
    try {
      if (!this.copy) device = await openRival('wasm');
      if (device) (this.copy = engineOn(device, core)).state.replaceSlots([], false);
    } catch (error) {
      device?.dispose();
      if (!(error instanceof HomegradError && ['tooLarge', 'backendUnavailable'].includes(error.code))) throw error;
      this.isBroken = true;
    }
    const { copy, source } = this;
    if (copy && (source?.state !== state || source.revision !== state.revision)) {
      await timed(times, 'copy', async () => {
        copy.state.write(await state.read('weights'));
      });
      this.source = { state, revision: state.revision };
    }
    return copy;
  }
}

/** Keeps the best time. The first, which includes compiling, counts as not measured. */
async function timed<T>(times: Times, part: keyof Times, work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  // A browser's clock is coarse, and may not have moved.
  const milliseconds = Math.max(performance.now() - start, 0.01);
  const best = times[part];
  times[part] = best === undefined ? 0 : Math.min(best || Infinity, milliseconds);
  return result;
}
