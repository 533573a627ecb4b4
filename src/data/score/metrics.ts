// Scores predictions beside those of the baselines.

import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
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

const NONE = new Int32Array(0);

const doubles = (values: Values): Float64Array => (values instanceof Float64Array ? values : new Float64Array(values));

/** JSON turns a NaN into null. */
export const revive = <T>(value: unknown): T =>
  JSON.parse(JSON.stringify(value), (_, item: unknown) => item ?? Number.NaN) as T;

async function compare<Name extends string>(
  core: CoreModule,
  request: { command: string; width: number; actual: ArrayBufferView },
  answers: Answers,
  work: Work,
): Promise<Record<Name, Comparison>> {
  const breathe = breather(work);
  const metrics: Record<string, Partial<Comparison>> = {};
  for (const who of ['model', 'trivial', 'linear'] as const) {
    const values = answers[who];
    if (!values) continue;
    const blobs = [request.actual, doubles(values), answers.groups ?? NONE];
    const { value } = core.call(request.command, { width: request.width }, blobs);
    for (const [name, estimate] of Object.entries(revive<Record<string, Estimate>>(value))) {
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
  const core = await loadCore('score');
  const request = { command: 'measureClasses', width: labels.length, actual };
  const metrics = await compare<keyof ClassScore['metrics']>(core, request, answers, work);
  const { value, blobs } = core.call('reportClasses', { width: labels.length }, [actual, doubles(answers.model), NONE]);
  const { classes, ...report } = revive<Pick<ClassScore, 'classes' | 'confusion' | 'calibration'>>(value);
  return {
    task: labels.length === 2 ? 'binary' : 'multiclass',
    examples: actual.length,
    metrics,
    labels: [...labels],
    classes: classes.map((figures, i) => ({ ...figures, label: labels[i] })),
    ...report,
    actual,
    predicted: new Int32Array(blobs[0].buffer),
    confidence: new Float32Array(blobs[1].buffer),
    mistakes: new Int32Array(blobs[2].buffer),
  };
}

/** Scores values against `actual`, which is `[examples, outputs]`. R² pools the outputs, each about its own mean. */
export async function scoreValues(
  actual: Values,
  outputs: number,
  answers: Answers,
  work: Work = {},
): Promise<ValueScore> {
  const core = await loadCore('score');
  const [truth, predicted] = [doubles(actual), doubles(answers.model)];
  const request = { command: 'measureValues', width: outputs, actual: truth };
  const metrics = await compare<keyof ValueScore['metrics']>(core, request, answers, work);
  const mistakes = new Int32Array(
    core.call('worstValues', { width: outputs }, [truth, predicted, NONE]).blobs[0].buffer,
  );
  return { task: 'regression', examples: actual.length / outputs, metrics, actual: truth, predicted, mistakes };
}
