// What the bridge's requests do. Weights come and go as model files, so each one names the plan that it is meant for.

import { isDeepStrictEqual } from 'node:util';
import type { Coordinator } from '../coordinator/coordinator.js';
import { declaredPlan } from '../sites/index.js';
import type { TrainingPlan, RoundScore } from '../sites/types.js';
import type { CheckedTask } from '../types.js';
import { costOf, HERE, modelOf } from '../weights.js';
import { HomegradError, loadModel, type Model, type Tensor } from '../../index.js';

export type Action = 'train' | 'evaluate' | 'finish';

/** A request, less its model. */
export interface Order {
  action: Action;
  /** Whether the caller counts on private training. */
  private?: boolean;
  mu?: number;
  learningRate?: number;
}

export interface Outcome {
  file?: Uint8Array;
  examples?: number;
  participants?: number;
  score?: Omit<RoundScore, 'examples'>;
}

type Weights = Record<string, Tensor>;

const SAME_TASK = 'start every coordinator from the same task file and release';

export function readOrder(action: Action, query: URLSearchParams): Order {
  const order: Order = { action };
  for (const [name, text] of query) {
    const value = text.trim() === '' ? NaN : Number(text);
    const isRate = name === 'mu' ? value >= 0 : name === 'learningRate' && value > 0;
    if (name === 'private' && (text === 'true' || text === 'false')) order.private = text === 'true';
    else if (action === 'train' && isRate && Number.isFinite(value)) order[name as 'mu' | 'learningRate'] = value;
    else {
      const more = action === 'train' ? ', mu from 0 and learningRate above 0' : '';
      const got = JSON.stringify(`${name}=${text}`.slice(0, 80));
      throw new HomegradError('invalidOption', `${action} takes private=true or false${more}, but got ${got}`);
    }
  }
  return order;
}

async function using<T>(opening: Promise<Model>, use: (model: Model) => Promise<T>): Promise<T> {
  const model = await opening;
  return use(model).finally(() => model.dispose());
}

const identityOf = ({ spec, labels, preprocessing }: Model) => ({ labels, preprocessing, spec });

/** Whether `later` has all that `earlier` has. */
function hasAllOf(later: unknown, earlier: unknown): boolean {
  if (typeof earlier !== 'object' || earlier === null || typeof later !== 'object' || later === null)
    return later === earlier;
  if (Array.isArray(earlier) && earlier.length !== (later as unknown[]).length) return false;
  return Object.entries(earlier).every(([key, value]) => hasAllOf((later as Record<string, unknown>)[key], value));
}

/** A run that an earlier release began has the same scaling, without the ranges that version 2 added to it. */
function isEarlierForm(theirs: Model['preprocessing'], ours: Model['preprocessing']): boolean {
  return theirs?.version === 1 && ours?.version === 2 && hasAllOf(ours, { ...theirs, version: 2 });
}

const splitScore = ({ examples, ...score }: RoundScore): Outcome => ({ examples, score });

/** A plan that came from this site's rows would differ from every other site's, and would tell of those rows. */
export async function drivenPlan(task: CheckedTask): Promise<TrainingPlan> {
  const plan = await declaredPlan(task);
  if (plan) return plan;
  const cure = 'declare its columns or labels, with their ranges and levels, and set data.scaling to "declared"';
  const problem = "a driven task must not leave its plan to this site's data, or no other could share it";
  throw new HomegradError('invalidOption', `${problem}; ${cure}`);
}

export class BridgeDriver {
  readonly isPrivate: boolean;
  private known?: Promise<{ plan: TrainingPlan; identity: ReturnType<typeof identityOf>; bytes: number }>;
  /** Under secure aggregation no weights are scored twice, and a round usually starts from those that just were. */
  private scored?: { weights: Weights; score: Outcome['score'] };

  constructor(private readonly coordinator: Coordinator) {
    this.isPrivate = coordinator.task.privacy !== undefined;
  }

  async model(): Promise<Outcome> {
    await this.own();
    return { file: await this.fileOf(await this.coordinator.currentWeights()) };
  }

  /** The size of a model file with this site's plan. */
  async fileBytes(): Promise<number> {
    return (await this.own()).bytes;
  }

  /** Gives the file's weights, if the order and the file are meant for this site's plan. */
  async check(order: Order, file: Uint8Array): Promise<Weights> {
    if (order.private === !this.isPrivate) {
      const [here, there] = this.isPrivate ? ['has', 'has none'] : ['has no', 'has'];
      throw new HomegradError('refused', `this site's task ${here} privacy, and the run's plan ${there}; ${SAME_TASK}`);
    }
    const { identity } = await this.own();
    return using(loadModel(file, HERE), async (model) => {
      const theirs = identityOf(model);
      if (isEarlierForm(theirs.preprocessing, identity.preprocessing)) theirs.preprocessing = identity.preprocessing;
      const parts = Object.keys(identity) as (keyof typeof identity)[];
      const differing: string[] = parts.filter((part) => !isDeepStrictEqual(identity[part], theirs[part]));
      // The global model states the plan's privacy, which must hold of this site's rows too.
      const [stated, cost] = [model.privacy, costOf(this.coordinator.task)];
      if (stated && (stated.epsilon < cost.epsilon || (this.isPrivate && stated.delta < cost.delta)))
        differing.push('privacy');
      if (differing.length === 0) return model.getWeights();
      throw new HomegradError('refused', `this site's plan differs in its ${differing.join(' and ')}; ${SAME_TASK}`);
    });
  }

  async run({ action, mu, learningRate }: Order, weights: Weights): Promise<Outcome> {
    switch (action) {
      case 'train': {
        const result = await this.coordinator.runRound({ weights, mu, learningRate });
        const file = await this.fileOf(result.weights);
        const known = isDeepStrictEqual(weights, this.scored?.weights) ? this.scored?.score : undefined;
        const score = result.score && !this.isPrivate ? splitScore(result.score).score : known;
        return { file, examples: result.examples, participants: result.participants, score };
      }
      case 'evaluate': {
        if (this.isPrivate) throw new HomegradError('refused', 'this site trains privately, so it gives no score');
        // The score on the organiser's own test data stays at the site.
        const { participants, score } = await this.coordinator.scoreWeights(weights);
        if (!score)
          throw new HomegradError('refused', 'there is no score: too few rows are held out, or it was given before');
        this.scored = { weights, score: splitScore(score).score };
        return { participants, ...splitScore(score) };
      }
      case 'finish':
        await this.coordinator.finish(weights);
        return {};
    }
  }

  private own(): NonNullable<BridgeDriver['known']> {
    return (this.known ??= drivenPlan(this.coordinator.task).then((plan) =>
      using(modelOf(plan, HERE), async (model) => ({
        plan,
        identity: identityOf(model),
        bytes: (await model.save()).length,
      })),
    ));
  }

  private async fileOf(weights: Weights): Promise<Uint8Array> {
    const { task } = this.coordinator;
    const options = { ...HERE, seed: task.seed, privacy: costOf(task) };
    return using(modelOf((await this.own()).plan, options), async (model) => {
      await model.setWeights(weights);
      return model.save();
    });
  }
}
