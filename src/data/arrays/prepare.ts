// Turns arrays of inputs and answers into a problem.

import { checkOptions } from '../../base/options.js';
import { HomegradError, type Tensor } from '../../index.js';
import { DECLARED_ARRAYS } from '../declared.js';
import * as rules from '../option-rules.js';
import type { Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { targetsOf, checkTargets, classesOf } from './targets.js';
import {
  type ArraysPreprocessing,
  checkInputs,
  checkShape,
  classesIn,
  encodePart,
  scoreRows,
  withoutWildAnswers,
} from './encode.js';
import { bodyFor } from './network.js';
import { type Channels, layoutOf, measureChannels, type Scaling, widthOf } from './scaling.js';
import { type Pair, splitPairs } from './split.js';
import type { Arrays, ArraysReport, PrepareArraysOptions } from './types.js';

const PARTS = ['train', 'validation', 'test'] as const;

/** The parts that the arrays have, with their answers as positions among the labels. */
function pairsOf(
  arrays: Arrays,
  options: PrepareArraysOptions,
): { train: Pair; validation: Pair | undefined; test: Pair | undefined; labels: string[] | undefined } {
  // Test inputs often come without their answers.
  const given = PARTS.map((name) => {
    const pair = arrays[name];
    return pair && (name === 'train' || pair.y) ? { x: pair.x, y: checkTargets(pair.y, name) } : undefined;
  });
  const targets = given.flatMap((pair) => pair?.y ?? []);
  const [labels, outputs] = [classesOf(targets, options.task), widthOf(targets[0])];
  const pairs = given.map((pair) => pair && { x: pair.x, y: targetsOf(pair.y, labels, outputs) });
  return { train: pairs[0] as Pair, validation: pairs[1], test: pairs[2], labels };
}

export function checkArguments(arrays: Arrays, options: PrepareArraysOptions): void {
  checkOptions('prepareArrays', options, rules.prepareArraysOptions, DECLARED_ARRAYS);
  if (!(arrays as Partial<Arrays> | undefined)?.train?.x) {
    throw new HomegradError('invalidData', 'prepareArrays: expected training arrays, such as x and y, from readArrays');
  }
}

export async function prepareArrays(
  arrays: Arrays,
  options: PrepareArraysOptions = {},
): Promise<Problem<ArraysReport, 'arrays'>> {
  checkArguments(arrays, options);
  const { labels, ...pairs } = pairsOf(arrays, options);
  // The test arrays may be joined to training examples, so their shape is checked first.
  if (pairs.test) checkShape(pairs.test.x, pairs.train.x.shape.slice(1));
  const split = await splitPairs(pairs, labels !== undefined, options);
  const [all, watched, heldOut] = split.parts;
  const { input, pixels, ...channels } = await layoutOf(all.x);
  const body = bodyFor(input, options.network, labels !== undefined);
  const outputs = labels?.length ?? widthOf(all.y);
  const fitted = async (tensor: Tensor, layout: Channels, isTarget: boolean): Promise<Scaling> =>
    (await measureChannels(tensor, all.rows, layout, options)).call('fitChannels', { isTarget });
  const scaling = {
    shape: all.x.shape.slice(1),
    input,
    ...(!pixels && { x: await fitted(all.x, channels, false) }),
    ...(!labels && { y: await fitted(all.y, { channels: outputs, plane: 1 }, true) }),
  };
  const warnings = [
    ...(arrays.warnings ?? []),
    ...[pairs.train, pairs.validation, pairs.test].flatMap((pair) => (pair ? checkInputs(pair.x, scaling) : [])),
  ];
  if (arrays.test && !arrays.test.y) {
    warnings.push({
      code: 'unansweredTest',
      message: 'the test inputs have no answers, so training examples are held out',
    });
  }
  const train = await withoutWildAnswers(all, scaling.y, options, warnings);
  const validation = await withoutWildAnswers(watched, scaling.y, options, warnings);
  // Test arrays of their own may have drifted, and are scored whole.
  const test = heldOut.y === all.y ? await withoutWildAnswers(heldOut, scaling.y, options, warnings) : heldOut;
  warnings.push(...split.warnings, ...coverageWarnings(labels, classesIn(train), classesIn(test)));

  const data = await encodePart(train, scaling, options, warnings);
  const baselines = await fitBaselines(data, { classes: labels?.length, signal: options.signal });
  const preprocessing: ArraysPreprocessing = { kind: 'arrays', version: 2, ...scaling, baselines };
  const batchSize = train.rows.length < 2000 ? 32 : 64;
  const patience = Math.min(30, Math.max(3, Math.ceil((300 * batchSize) / train.rows.length)));
  return {
    kind: 'arrays',
    spec: { input, layers: [...body, { type: 'dense', units: outputs }], loss: labels ? 'crossEntropy' : 'mse' },
    fit: {
      optimizer: { type: 'adamw', learningRate: 2e-3 },
      batchSize,
      epochs: 10 * patience,
      schedule: { type: 'plateau', factor: 0.3, patience: Math.ceil(patience / 2), minDelta: 1e-4 },
      earlyStopping: { patience, minDelta: 1e-4 },
      validation: await encodePart(validation, scaling, options),
    },
    data,
    labels,
    preprocessing: preprocessing,
    warnings,
    score: (model, work = {}) => scoreRows(model, preprocessing, test, work),
  };
}
