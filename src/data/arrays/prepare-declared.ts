// Turns arrays into a problem whose model, split and defaults follow from their shapes and a declaration alone.

import { sharedCore } from '../../base/core/shared.js';
import { HomegradError } from '../../index.js';
import { declaredFit, readLabels } from '../declared.js';
import { splitArrays } from './hold-out.js';
import type { Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { targetsOf, checkTargets } from './targets.js';
import { type ArraysPreprocessing, checkInputs, classesIn, encodePart, scoreRows } from './encode.js';
import { bodyFor } from './network.js';
import { checkArguments } from './prepare.js';
import { allRows, layoutOf, widthOf } from './scaling.js';
import type { ArrayPair, Arrays, ArraysReport, PrepareArraysOptions } from './types.js';

const refusal = (problem: string): HomegradError => new HomegradError('invalidOption', `prepareArrays: ${problem}`);

export async function prepareArrays(
  arrays: Arrays,
  options: PrepareArraysOptions = {},
): Promise<Problem<ArraysReport, 'arrays'>> {
  checkArguments(arrays, options);
  const { range, targetRange, task, seed, signal, test: share = 0.2 } = options;
  const labels = options.labels === undefined ? undefined : readLabels(options.labels, 'prepareArrays');
  const meant = labels ? 'classification' : 'regression';
  if (!labels === !targetRange || (task ?? meant) !== meant) {
    throw refusal('declare either labels, for classification, or targetRange, for regression');
  }
  if (options.validation) throw refusal('validation cannot go with a declaration, since nothing stops early');
  const { x, y } = arrays.train as ArrayPair;
  const layout = await layoutOf(x);
  if (!layout.pixels && !range) throw refusal('the inputs are not pixels, so declare their range too');

  const targets = checkTargets(y, 'train');
  const outputs = labels?.length ?? widthOf(targets);
  const [core, { input, channels, plane }] = [await sharedCore('pipeline'), layout];
  const preprocessing = core.call('writeArraysPreprocessing', {
    shape: x.shape.slice(1),
    input,
    x: range && !layout.pixels ? core.call('declareChannels', { range, channels, plane, isTarget: false }) : undefined,
    y: targetRange && core.call('declareChannels', { range: targetRange, channels: outputs, plane: 1, isTarget: true }),
    classes: labels?.length,
  }) as ArraysPreprocessing;

  const apart = [arrays.test, arrays.validation].find((pair) => pair?.y);
  const rows = await splitArrays([x, targets], { share: apart ? 0 : share, seed, signal });
  const train = { x, y: targetsOf(targets, labels, outputs), rows: rows.train };
  const test = apart
    ? { x: apart.x, y: targetsOf(checkTargets(apart.y, 'test'), labels, outputs), rows: allRows(apart.x) }
    : { ...train, rows: rows.test };
  if (train.rows.length === 0 || test.rows.length === 0) {
    throw new HomegradError('invalidData', `${x.shape[0]} examples are too few to both train and score on; add more`);
  }
  const warnings = [
    ...(arrays.warnings ?? []),
    ...[...new Set([x, test.x])].flatMap((part) => checkInputs(part, preprocessing)),
    ...coverageWarnings(labels, classesIn(train), classesIn(test)),
  ];
  const data = await encodePart(train, preprocessing, options);
  // Fitted baselines serve the report, which stays with the owner of the examples.
  const baselines = await fitBaselines(data, { classes: labels?.length, signal });
  const layers = [...bodyFor(layout.input, options.network, false), { type: 'dense', units: outputs } as const];
  return {
    kind: 'arrays',
    spec: { input: layout.input, layers, loss: labels ? 'crossEntropy' : 'mse' },
    fit: declaredFit(0.003),
    data,
    labels,
    preprocessing: { ...preprocessing, declared: true },
    warnings,
    score: (model, work = {}) => scoreRows(model, { ...preprocessing, baselines }, test, work),
  };
}
