// The model that a participant would have without the others. It never leaves the device, so it needs no noise.

import type { Model, ModelOptions } from '../../index.js';
import type { RoundScore } from '../sites/types.js';
import { mutex } from '../waiting.js';
import { modelOf } from '../weights.js';
import { agreedFit, type TrainingSetup } from './train.js';

export class SoloBaseline {
  private model: Promise<Model> | undefined;
  private round = 0;
  private readonly exclusively = mutex();

  constructor(
    private readonly setup: TrainingSetup,
    private readonly options: ModelOptions,
  ) {}

  /** Its score after the epochs of so many rounds, from the same first weights as the shared model. */
  scoreAt(round: number, signal: AbortSignal): Promise<RoundScore | undefined> {
    return this.exclusively(async () => {
      const { task, plan, rows } = this.setup;
      if (signal.aborted || round < this.round) return undefined;
      const model = await (this.model ??= modelOf(plan, { ...this.options, seed: task.seed }));
      const fit = agreedFit(this.setup);
      const epochs = fit.epochs * (round - this.round);
      if (epochs > 0) await model.fit(rows.train, { ...fit, epochs, doctor: false, signal });
      this.round = round;
      return (await rows.score(model)).own;
    });
  }

  dispose(): Promise<void> {
    return this.exclusively(async () => (await this.model?.catch(() => undefined))?.dispose());
  }
}
