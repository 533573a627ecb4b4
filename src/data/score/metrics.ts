// Scores predictions beside those of the baselines.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { finished, type Work } from '../work.js';
import type { ClassScore, Score, ValueScore } from './types.js';

type Values = Float32Array | Float64Array;

/**
 * What the model and its baselines answered for the same examples, each as `[examples, classes or outputs]`.
 * @checked
 */
export interface Answers {
  /** The model's answers. @opaque */
  model: Values;
  /** One row may stand for all. @opaque */
  trivial: Values;
  /** The linear baseline's. @opaque */
  linear?: Values | undefined;
  /** A number from 0 for each example. Those that share one are not independent, which widens the intervals. */
  groups?: Int32Array | undefined;
}

const doubles = (values: Values): Float64Array => (values instanceof Float64Array ? values : new Float64Array(values));

/** Gathers answers, in one lot or in several, and scores them together. */
export class Scorer {
  private constructor(
    private readonly core: CoreModule<'pipeline'>,
    private readonly outputs: readonly string[] | number,
  ) {}

  /** Takes the labels of a classifier, or how many values a regression gives. */
  static async create(outputs: readonly string[] | number): Promise<Scorer> {
    return new Scorer(await loadCore('pipeline'), outputs);
  }

  /** Gives this lot's own accuracy or R². */
  add(actual: Int32Array | Values, { model, trivial, linear, groups }: Answers): number {
    const truth =
      typeof this.outputs === 'number'
        ? { values: doubles(actual as Values), width: this.outputs }
        : { classes: actual as Int32Array, width: this.outputs.length };
    const answers = { model: doubles(model), trivial: doubles(trivial), linear: linear && doubles(linear) };
    return this.core.call('addAnswers', { ...truth, ...answers, groups });
  }

  async finish(work: Work): Promise<Score> {
    const { ofClasses, ofValues, ...shared } = await finished(() => this.core.call('advanceScore'), work);
    if (!ofClasses) return { task: 'regression', ...shared, ...ofValues } as Score;
    const labels = [...(this.outputs as string[])];
    const classes = ofClasses.classes.map((figures, i) => ({ ...figures, label: labels[i] }));
    return { task: labels.length === 2 ? 'binary' : 'multiclass', ...shared, labels, ...ofClasses, classes } as Score;
  }
}

/** Scores one lot of answers. */
export async function scoreAnswers(
  actual: Int32Array | Values,
  outputs: readonly string[] | number,
  answers: Answers,
  work: Work = {},
): Promise<Score> {
  const scorer = await Scorer.create(outputs);
  scorer.add(actual, answers);
  return scorer.finish(work);
}

/** Scores probabilities, with one for each label, against positions in `labels`. */
export function scoreClasses(
  actual: Int32Array,
  labels: readonly string[],
  answers: Answers,
  work: Work = {},
): Promise<ClassScore> {
  return scoreAnswers(actual, labels, answers, work) as Promise<ClassScore>;
}

/** Scores values against `actual`, which is `[examples, outputs]`. R² pools the outputs, each about its own mean. */
export function scoreValues(actual: Values, outputs: number, answers: Answers, work: Work = {}): Promise<ValueScore> {
  return scoreAnswers(actual, outputs, answers, work) as Promise<ValueScore>;
}
