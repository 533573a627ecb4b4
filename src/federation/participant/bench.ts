// The model on which shared weights are trained and scored. Each use sets all of its weights, so many can share it.

import { HomegradError, type Model, type ModelOptions } from '../../index.js';
import { floatsOf } from '../frame.js';
import type { Plan } from '../sites/types.js';
import { turns } from '../waiting.js';
import { type Layout, layoutOf, modelOf, sizeOf, unflatten } from '../weights.js';
import { invalidMessage } from '../wire.js';

export class Bench {
  private made: Promise<{ model: Model; layout: Layout }> | undefined;
  private readonly inTurn = turns();

  constructor(
    private readonly options: ModelOptions,
    private readonly maxParameters: number,
  ) {}

  /** Makes the model, at the first call. */
  open(plan: Plan): Promise<{ model: Model; layout: Layout }> {
    return (this.made ??= this.make(plan));
  }

  /** Runs `work` alone, on the model with the weights of a payload, or else with any. */
  use<T>(plan: Plan, payload: Uint8Array | undefined, work: (model: Model, layout: Layout) => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      const { model, layout } = await this.open(plan);
      if (payload) await model.setWeights(tensorsOf(layout, payload));
      return work(model, layout);
    });
  }

  async dispose(): Promise<void> {
    const made = await this.made?.catch(() => undefined);
    await made?.model.dispose();
  }

  private async make(plan: Plan): Promise<{ model: Model; layout: Layout }> {
    const model = await modelOf(plan, this.options);
    const { parameters } = await model.summary();
    if (parameters <= this.maxParameters) return { model, layout: layoutOf(await model.getWeights()) };
    await model.dispose();
    const problem = `the federation's model has ${parameters} parameters, and this participant takes ${this.maxParameters}`;
    throw new HomegradError('tooLarge', `${problem}; raise maxParameters if the device can hold it`);
  }
}

export function tensorsOf(layout: Layout, payload: Uint8Array): ReturnType<typeof unflatten> {
  if (payload.length === 4 * sizeOf(layout)) return unflatten(layout, floatsOf(payload));
  throw invalidMessage(`the coordinator sent ${payload.length} bytes for a model of ${sizeOf(layout)} values`);
}
