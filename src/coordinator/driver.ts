// What the bridge's requests do. Weights come and go as model files, so each one names the plan that it is meant for.

import { isDeepStrictEqual } from 'node:util';
import type { Coordinator } from '../federation/coordinator/coordinator.js';
import { declaredOutline, statisticsLength } from '../federation/sites/index.js';
import type { RoundScore } from '../federation/sites/types.js';
import { HomegradError, loadModel, type Model, type Tensor } from '../index.js';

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

const SAME_TASK = 'start every coordinator from the same task file';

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

async function withModel<T>(file: Uint8Array, use: (model: Model) => Promise<T>): Promise<T> {
  const model = await loadModel(file, { backend: 'wasm', threads: 1, tune: false });
  try {
    return await use(model);
  } finally {
    await model.dispose();
  }
}

const planOf = ({ spec, labels, preprocessing }: Model) => ({ labels, preprocessing, spec });

export class Driver {
  readonly isPrivate: boolean;
  private own?: { file: Uint8Array; plan: ReturnType<typeof planOf> };

  constructor(private readonly coordinator: Coordinator) {
    this.isPrivate = coordinator.task.privacy !== undefined;
  }

  async model(): Promise<Outcome> {
    await this.ownModel();
    return { file: await this.coordinator.saveModel() };
  }

  /** The size of a model file with this site's plan. */
  async fileBytes(): Promise<number> {
    return (await this.ownModel()).file.length;
  }

  /** Gives the file's weights, if the order and the file are meant for this site's plan. */
  async check(order: Order, file: Uint8Array): Promise<Weights> {
    if (order.private === !this.isPrivate) {
      const [here, there] = this.isPrivate ? ['has', 'has none'] : ['has no', 'has'];
      throw new HomegradError('refused', `this site's task ${here} privacy, and the run's plan ${there}; ${SAME_TASK}`);
    }
    const { plan } = await this.ownModel();
    return withModel(file, async (model) => {
      const theirs = planOf(model);
      const parts = Object.keys(plan) as (keyof typeof plan)[];
      const differing = parts.filter((part) => !isDeepStrictEqual(plan[part], theirs[part]));
      if (differing.length === 0) return model.getWeights();
      throw new HomegradError('refused', `this site's plan differs in its ${differing.join(' and ')}; ${SAME_TASK}`);
    });
  }

  async run({ action, mu, learningRate }: Order, weights: Weights): Promise<Outcome> {
    switch (action) {
      case 'train': {
        const result = await this.coordinator.runRound({ weights, mu, learningRate });
        const file = await withModel((await this.ownModel()).file, async (model) => {
          await model.setWeights(result.weights);
          return model.save();
        });
        const score = result.score && !this.isPrivate ? splitScore(result.score).score : undefined;
        return { file, examples: result.examples, participants: result.participants, score };
      }
      case 'evaluate': {
        if (this.isPrivate) throw new HomegradError('refused', 'this site trains privately, so it gives no score');
        // The score on the organiser's own test data stays at the site.
        const { participants, score } = await this.coordinator.scoreWeights(weights);
        if (score) return { participants, ...splitScore(score) };
        throw new HomegradError('refused', 'there is no score: too few rows are held out, or it was given before');
      }
      case 'finish':
        await this.coordinator.finish(weights);
        return {};
    }
  }

  /** A plan that came from this site's rows would differ from every other site's, and would tell of those rows. */
  private async ownModel(): Promise<NonNullable<Driver['own']>> {
    if (this.own) return this.own;
    const { task } = this.coordinator;
    const outline = declaredOutline(task);
    if (!outline || statisticsLength(task, outline) > 0) {
      const cure = `declare its columns or labels, with their ranges and levels, and set data.scaling to "declared"`;
      throw new HomegradError('refused', `the task leaves its plan to this site's data, so no other could share it; ${cure}`);
    }
    const file = await this.coordinator.saveModel();
    return (this.own = { file, plan: await withModel(file, async (model) => planOf(model)) });
  }
}

function splitScore({ examples, ...score }: RoundScore): Pick<Outcome, 'examples' | 'score'> {
  return { examples, score };
}
