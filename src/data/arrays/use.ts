// Gives raw arrays to a trained arrays model.

import { HomegradError, type Model } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { targetsOf, checkTargets } from './targets.js';
import { type ArraysPreprocessing, checkInputs, encodeInputs, scoreRows, unscale } from './encode.js';
import { readArrays } from './read.js';
import { allRows } from './scaling.js';
import type { ArrayPair, ArraysPredictions, ArraysReport, ArraysSource, ReadArraysOptions } from './types.js';

function preprocessingOf({ preprocessing, labels }: Model): ArraysPreprocessing {
  if (preprocessing?.version !== 1) {
    const message = `this arrays model has version ${preprocessing?.version} and only 1 is known; update homegrad`;
    throw new HomegradError('unsupportedVersion', message);
  }
  const { shape, input, y, baselines } = preprocessing as Partial<ArraysPreprocessing>;
  if (Array.isArray(shape) && Array.isArray(input) && baselines && (y ?? labels))
    return preprocessing as ArraysPreprocessing;
  throw new HomegradError('invalidFile', "the model's preprocessing is incomplete; train the model again");
}

/** Of several parts, the one that is furthest from training. */
async function pairIn(
  input: ArraysSource,
  preprocessing: ArraysPreprocessing,
  options: ReadArraysOptions,
): Promise<ArrayPair & { warnings: DataWarning[] }> {
  const { train, validation, test, warnings } = await readArrays(input, options);
  const pair = (test ?? validation ?? train) as ArrayPair;
  return { ...pair, warnings: [...warnings, ...checkInputs(pair.x, preprocessing)] };
}

export async function predict(
  model: Model,
  input: ArraysSource,
  options: ReadArraysOptions = {},
): Promise<ArraysPredictions> {
  const preprocessing = preprocessingOf(model);
  const { x, warnings } = await pairIn(input, preprocessing, options);
  const data = (await model.predict(await encodeInputs(x, allRows(x), preprocessing, options))).data as Float32Array;
  if (preprocessing.y)
    return {
      task: 'regression',
      outputs: preprocessing.y.means.length,
      predictions: unscale(data, preprocessing.y),
      warnings,
    };
  const labels = [...(model.labels ?? [])];
  const predictions = Array.from({ length: x.shape[0] }, (_, row) => {
    const own = data.subarray(row * labels.length, (row + 1) * labels.length);
    return labels[own.indexOf(Math.max(...own))];
  });
  return { task: 'classification', labels, predictions, probabilities: data, warnings };
}

export async function evaluate(
  model: Model,
  input: ArraysSource,
  options: ReadArraysOptions = {},
): Promise<ArraysReport> {
  const preprocessing = preprocessingOf(model);
  const { x, y, warnings } = await pairIn(input, preprocessing, options);
  const targets = targetsOf(checkTargets(y, 'scored'), model.labels, preprocessing.y?.means.length ?? 1);
  return { ...(await scoreRows(model, preprocessing, { x, y: targets, rows: allRows(x) }, options)), warnings };
}
