// The coordinator's copy of the model: its weights, the strategy's step, and its score on the organiser's data.

import type { CoreModule } from '../../base/core/module.js';
import type { DataModel, DataWarning } from '../../data/index.js';
import type { FloatTensor, Model, Tensor } from '../../index.js';
import type { TestSet } from '../sites/index.js';
import type { TrainingPlan, RoundScore } from '../sites/types.js';
import type { CheckedTask, Strategy } from '../types.js';
import { messageOf, mutex } from '../waiting.js';
import { finishedModel, flatten, HERE, type WeightLayout, layoutOf, modelOf, unflatten } from '../weights.js';
import { writeMessage } from '../wire.js';
import type { Stored } from './stored.js';
import type { CoordinatorOptions } from './types.js';

/** The part of a coordinator's state that its model reads. */
interface ModelContext {
  readonly task: CheckedTask;
  readonly stored: Stored;
  readonly round: number;
  readonly core: CoreModule<'federation'>;
  readonly options: CoordinatorOptions;
  readonly test: TestSet | undefined;
}

type Test = Awaited<ReturnType<TestSet['under']>>;

const roleOf = (name: string) =>
  name.endsWith('.runningMean') ? 'mean' : name.endsWith('.runningVar') ? 'variance' : 'learnt';

/** Once participants are at work, test data that does not suit the plan costs only its scores. */
async function encodeTest({ test, options, stored }: ModelContext, plan: TrainingPlan): Promise<Test | undefined> {
  try {
    return await test?.under(plan);
  } catch (error) {
    if (options.simulated || stored.stage === 'lobby') throw error;
    const warning = { code: 'testUnused', message: `the test data is not used: ${messageOf(error)}` };
    return { warnings: [warning], score: () => Promise.resolve(undefined) };
  }
}

export class SharedModel {
  /** Encoded once, for all who come. */
  readonly planFrame: Uint8Array;
  readonly warnings: DataWarning[];
  private final: Uint8Array | undefined;
  private readonly exclusively = mutex();

  private constructor(
    private readonly state: ModelContext,
    readonly plan: TrainingPlan,
    private readonly model: Model,
    private readonly layout: WeightLayout,
    private readonly test: Test | undefined,
    private readonly first: Float32Array,
  ) {
    this.planFrame = writeMessage({ type: 'plan', plan: { ...plan, warnings: [] } });
    this.warnings = [...plan.warnings, ...(test?.warnings ?? [])];
  }

  /** With the stored weights, or else new ones. */
  static async open(state: ModelContext, plan: TrainingPlan): Promise<SharedModel> {
    const { task, stored } = state;
    const test = await encodeTest(state, plan);
    const model = await modelOf(plan, { ...HERE, seed: task.seed });
    const weights = await model.getWeights();
    const layout = layoutOf(weights);
    const first = flatten(layout, weights);
    if (!stored.plan) stored.vectors[0] = first;
    stored.plan = plan;
    return new SharedModel(state, plan, model, layout, test, first);
  }

  get weights(): Float32Array<ArrayBuffer> {
    return this.state.stored.vectors[0];
  }

  /** A driver may hand in weights that were trained elsewhere. */
  get isTrained(): boolean {
    const { round, stored } = this.state;
    return round > 0 || (stored.driven && !this.has(this.first));
  }

  has(weights: Float32Array): boolean {
    return this.weights.every((weight, i) => weight === weights[i]);
  }

  finalFrame(): Uint8Array {
    return (this.final ??= writeMessage({ type: 'final', round: this.state.round }, this.weights));
  }

  tensors(): Record<string, FloatTensor> {
    return unflatten(this.layout, this.weights.slice());
  }

  /** Takes weights from outside. If they do not fit the model, nothing changes. */
  async adopt(weights: Record<string, Tensor>): Promise<void> {
    await this.exclusively(() => this.model.setWeights(weights));
    this.state.stored.vectors[0] = flatten(this.layout, weights);
  }

  /** The weights and moments after one more round. It changes nothing. */
  after(strategy: Strategy, { update, divisor }: { update: Float64Array; divisor: number }): Stored['vectors'] {
    const { core, round, stored } = this.state;
    const layout = this.layout.map(({ name, size }) => ({ size, role: roleOf(name) }) as const);
    const [values, first, second] = stored.vectors;
    const next = core.call('nextWeights', {
      strategy,
      values,
      first,
      second,
      layout,
      total: update,
      divisor,
      round: round + 1,
    });
    return [next.values, next.first, next.second];
  }

  /** The score of some weights on the organiser's test data, if there is any. */
  async measure(weights = this.weights): Promise<RoundScore | undefined> {
    const { test, model, layout } = this;
    if (!test) return undefined;
    return this.exclusively(async () => {
      await model.setWeights(unflatten(layout, weights));
      return test.score(model);
    });
  }

  /** A new model with the present weights. */
  copy(): Promise<DataModel> {
    const { task, options } = this.state;
    return finishedModel({ task, plan: this.plan }, this.tensors(), { seed: task.seed }, options.read);
  }

  dispose(): Promise<void> {
    return this.exclusively(() => this.model.dispose());
  }
}
