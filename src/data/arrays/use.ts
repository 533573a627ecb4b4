// Gives raw arrays to a trained arrays model.

import { loadCore } from '../../base/core/load.js';
import { sharedCore } from '../../base/core/shared.js';
import type { Model } from '../../index.js';
import type { EncodedExamples, SavedEncoding } from '../kind.js';
import type { DataWarning } from '../problem.js';
import { targetsOf, checkTargets } from './targets.js';
import {
  type ArraysPreprocessing,
  checkInputs,
  encodeInputs,
  encodePart,
  type Part,
  scoreRows,
  withoutWildAnswers,
} from './encode.js';
import { readArrays } from './read.js';
import { allRows, unscale } from './scaling.js';
import type { ArrayPair, ArraysPredictions, ArraysReport, ArraysSource, ReadArraysOptions } from './types.js';

async function preprocessingOf({ preprocessing, labels }: SavedEncoding): Promise<ArraysPreprocessing> {
  (await sharedCore('pipeline')).call('checkArraysPreprocessing', { preprocessing, hasLabels: labels !== undefined });
  return preprocessing as ArraysPreprocessing;
}

/** Of several parts, the one that is furthest from training. */
async function pairIn(
  input: ArraysSource,
  preprocessing: ArraysPreprocessing,
  options: ReadArraysOptions,
): Promise<ArrayPair & { warnings: DataWarning[] }> {
  const { train, validation, test, warnings } = await readArrays(input, options);
  const pair = (test ?? validation ?? train) as ArrayPair;
  return { ...pair, warnings: [...warnings, ...checkInputs(await sharedCore('pipeline'), pair.x, preprocessing)] };
}

export async function predict(
  model: Model,
  input: ArraysSource,
  options: ReadArraysOptions = {},
): Promise<ArraysPredictions> {
  const preprocessing = await preprocessingOf(model);
  const none = Array.isArray(input) &&
    input.length === 0 && { shape: [0, ...preprocessing.shape], data: new Float32Array() };
  const { x, warnings } = await pairIn(none || input, preprocessing, options);
  const { inputs, distances, warnings: far } = await encodeInputs(x, allRows(x), preprocessing, options);
  const data = x.shape[0] > 0 ? (await model.predict(inputs)).data : new Float32Array();
  const notes = { outside: Array.from(distances, Boolean), warnings: [...warnings, ...far] };
  const { y } = preprocessing;
  if (y) return { task: 'regression', outputs: y.means.length, predictions: await unscale(data, y), ...notes };
  const labels = [...(model.labels ?? [])];
  const predictions = Array.from({ length: x.shape[0] }, (_, row) => {
    const own = data.subarray(row * labels.length, (row + 1) * labels.length);
    return labels[own.indexOf(Math.max(...own))];
  });
  return { task: 'classification', labels, predictions, probabilities: data, ...notes };
}

async function answeredIn(
  model: SavedEncoding,
  input: ArraysSource,
  options: ReadArraysOptions,
): Promise<{ preprocessing: ArraysPreprocessing; part: Part; warnings: DataWarning[] }> {
  const preprocessing = await preprocessingOf(model);
  const { x, y, warnings } = await pairIn(input, preprocessing, options);
  const [core, outputs] = [await loadCore('pipeline'), preprocessing.y?.means.length ?? 1];
  const targets = targetsOf(core, checkTargets(core, y, 'scored'), { labels: model.labels, outputs });
  return { preprocessing, part: { x, y: targets, rows: allRows(x) }, warnings };
}

export async function evaluate(
  model: Model,
  input: ArraysSource,
  options: ReadArraysOptions = {},
): Promise<ArraysReport> {
  const { preprocessing, part, warnings } = await answeredIn(model, input, options);
  const report = await scoreRows(model, preprocessing, part, options);
  return { ...report, warnings: [...warnings, ...report.warnings] };
}

export async function encode(
  model: SavedEncoding,
  input: ArraysSource,
  options: ReadArraysOptions = {},
): Promise<EncodedExamples> {
  const { preprocessing, part, warnings } = await answeredIn(model, input, options);
  const tame = await withoutWildAnswers(part, preprocessing.y, options, warnings);
  return { ...(await encodePart(tame, preprocessing, options, warnings)), warnings };
}
