// Turns arrays of inputs and answers into a problem.

import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { DECLARED_ARRAYS } from '../declared.js';
import * as rules from '../option-rules.js';
import type { Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { targetsOf, checkTargets, classesOf } from './targets.js';
import { type ArraysPreprocessing, checkInputs, checkShape, classesIn, encodePart, scoreRows } from './encode.js';
import { bodyFor, layoutOf } from './network.js';
import { fitScaling, widthOf } from './scaling.js';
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
  const [train, validation, test] = split.parts;
  const { input, plane, pixels } = layoutOf(train.x);
  const body = bodyFor(input, options.network, labels !== undefined);
  const outputs = labels?.length ?? widthOf(train.y);
  const scaling = {
    shape: train.x.shape.slice(1),
    input,
    ...(!pixels && { x: await fitScaling(train.x, train.rows, { channels: input[input.length - 1], plane }, options) }),
    ...(!labels && { y: await fitScaling(train.y, train.rows, { channels: outputs, plane: 1 }, options) }),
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
  warnings.push(...split.warnings, ...coverageWarnings(labels, classesIn(train), classesIn(test)));

  const data = await encodePart(train, scaling, options);
  const baselines = await fitBaselines(data, { classes: labels?.length, signal: options.signal });
  const preprocessing: ArraysPreprocessing = { kind: 'arrays', version: 1, ...scaling, baselines };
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
