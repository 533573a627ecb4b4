// The model on which shared weights are trained and scored. Each use sets all of its weights, so many can share it.

import { HomegradError, type Model, type ModelOptions } from '../../index.js';
import { floatsOf } from '../frame.js';
import type { TrainingPlan } from '../sites/types.js';
import { mutex } from '../waiting.js';
import { type WeightLayout, layoutOf, modelOf, sizeOf, unflatten } from '../weights.js';
import { invalidMessage } from '../wire.js';

export class LocalModel {
  private made: Promise<{ model: Model; layout: WeightLayout }> | undefined;
  private readonly exclusively = mutex();

  constructor(
    private readonly options: ModelOptions,
    private readonly maxParameters: number,
  ) {}

  /** Makes the model, at the first call. */
  open(plan: TrainingPlan): Promise<{ model: Model; layout: WeightLayout }> {
    return (this.made ??= this.make(plan));
  }

  /** Runs `work` alone, on the model with the weights of a payload, or else with any. */
  use<T>(
    plan: TrainingPlan,
    payload: Uint8Array | undefined,
    work: (model: Model, layout: WeightLayout) => Promise<T>,
  ): Promise<T> {
    return this.exclusively(async () => {
      const { model, layout } = await this.open(plan);
      if (payload) await model.setWeights(tensorsOf(layout, payload));
      return work(model, layout);
    });
  }

  async dispose(): Promise<void> {
    const made = await this.made?.catch(() => undefined);
    await made?.model.dispose();
  }

  private async make(plan: TrainingPlan): Promise<{ model: Model; layout: WeightLayout }> {
    const model = await modelOf(plan, this.options);
    const { parameters } = await model.summary();
    if (parameters <= this.maxParameters) return { model, layout: layoutOf(await model.getWeights()) };
    await model.dispose();
    const problem = `the federation's model has ${parameters} parameters, and this participant takes ${this.maxParameters}`;
    throw new HomegradError('tooLarge', `${problem}; raise maxParameters if the device can hold it`);
  }
}

export function tensorsOf(layout: WeightLayout, payload: Uint8Array): ReturnType<typeof unflatten> {
  if (payload.length === 4 * sizeOf(layout)) return unflatten(layout, floatsOf(payload));
  throw invalidMessage(`the coordinator sent ${payload.length} bytes for a model of ${sizeOf(layout)} values`);
}
