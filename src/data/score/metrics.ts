// Scores predictions beside those of the baselines.

import { loadCore } from '../../base/core/load.js';
import { breather, type Work } from '../work.js';
import type { ClassScore, Comparison, Estimate, ValueScore } from './types.js';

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

async function compare<Name extends string>(
  measure: (answers: Float64Array) => Record<Name, Estimate>,
  answers: Answers,
  work: Work,
): Promise<Record<Name, Comparison>> {
  const breathe = breather(work);
  const metrics: Record<string, Partial<Comparison>> = {};
  for (const who of ['model', 'trivial', 'linear'] as const) {
    const values = answers[who];
    if (!values) continue;
    for (const [name, estimate] of Object.entries<Estimate>(measure(doubles(values)))) {
      (metrics[name] ??= {})[who] = estimate;
    }
    await breathe();
  }
  return metrics as Record<Name, Comparison>;
}

/** Scores probabilities, with one for each label, against positions in `labels`. */
export async function scoreClasses(
  actual: Int32Array,
  labels: readonly string[],
  answers: Answers,
  work: Work = {},
): Promise<ClassScore> {
  const core = await loadCore('data');
  const [request, { groups }] = [{ actual, width: labels.length }, answers];
  const metrics = await compare(
    (given) => core.call('measureClasses', { ...request, answers: given, groups }),
    answers,
    work,
  );
  const { classes, confusion, calibration, ...each } = core.call('reportClasses', {
    ...request,
    answers: doubles(answers.model),
  });
  return {
    task: labels.length === 2 ? 'binary' : 'multiclass',
    examples: actual.length,
    metrics,
    labels: [...labels],
    classes: classes.map((figures, i) => ({ ...figures, label: labels[i] })),
    confusion,
    calibration,
    actual,
    ...each,
  };
}

/** Scores values against `actual`, which is `[examples, outputs]`. R² pools the outputs, each about its own mean. */
export async function scoreValues(
  actual: Values,
  outputs: number,
  answers: Answers,
  work: Work = {},
): Promise<ValueScore> {
  const core = await loadCore('data');
  const [truth, predicted] = [doubles(actual), doubles(answers.model)];
  const [request, { groups }] = [{ actual: truth, width: outputs }, answers];
  const metrics = await compare(
    (given) => core.call('measureValues', { ...request, answers: given, groups }),
    answers,
    work,
  );
  const mistakes = core.call('worstValues', { ...request, answers: predicted });
  return { task: 'regression', examples: actual.length / outputs, metrics, actual: truth, predicted, mistakes };
}
