// Turns arrays of inputs and answers into a problem, fitted or declared.

import { loadCore } from '../../base/core/load.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError, type Tensor } from '../../index.js';
import type { Pipeline } from '../dataset.js';
import * as rules from '../option-rules.js';
import type { DataWarning, Problem } from '../problem.js';
import { fitBaselines } from '../score.js';
import { type ChosenSplit, hashRows, splitExamples } from '../split.js';
import {
  type ArraysPreprocessing,
  checkInputs,
  encodePart,
  type Part,
  scoreRows,
  withoutWildAnswers,
} from './encode.js';
import { type Channels, layoutOf, measureChannels, type Scaling, widthOf } from './scaling.js';
import { examplesOf, type Pairs, partsOf, sketchOf } from './split.js';
import { checkTargets, findClasses, targetsOf } from './targets.js';
import type { ArrayPair, Arrays, ArraysReport, NpyArray, PrepareArraysOptions } from './types.js';

type Rules = Omit<ArraysPreprocessing, 'baselines'>;

/** The parts of some arrays, and how they become a network's inputs. */
interface Plan {
  labels: string[] | undefined;
  pairs: Pairs;
  split: ChosenSplit;
  parts: Part[];
  rules: Rules;
}

/** The training, validation and test arrays. Test inputs often come without their answers, and are then left out. */
type Answered = ({ x: Tensor; y: NpyArray } | undefined)[];

function pairsOf(core: Pipeline, given: Answered, labels: string[] | undefined): Pairs {
  const outputs = widthOf(given[0]?.y as NpyArray);
  return given.map((pair) => pair && { x: pair.x, y: targetsOf(core, pair.y, { labels, outputs }) }) as Pairs;
}

async function fittedPlan(core: Pipeline, given: Answered, options: PrepareArraysOptions): Promise<Plan> {
  const { task, seed, signal, validation = 0.15, test = 0.2 } = options;
  const present = given.filter((pair) => pair !== undefined);
  const labels = findClasses(
    core,
    present.map(({ y }) => y),
    { task, areAll: true },
  );
  const [pairs, shape] = [pairsOf(core, given, labels), present[0].x.shape.slice(1)];
  const { input, pixels, ...channels } = await layoutOf(present[0].x);
  // The parts are searched for copies together, so their shapes are checked first.
  for (const { x } of present) core.call('checkArrayInputs', { shape: x.shape, expected: shape });
  const sketch = await sketchOf(
    present.map(({ x }) => x),
    options,
  );
  const split = await splitExamples({ ...examplesOf(pairs, !!labels), ...sketch }, { seed, signal, validation, test });

  const parts = partsOf(pairs, split);
  const [{ x, y, rows }] = parts;
  const fitted = async (tensor: Tensor, layout: Channels, isTarget: boolean): Promise<Scaling> =>
    (await measureChannels(tensor, rows, layout, options)).call('fitChannels', { isTarget });
  const scaling = {
    ...(!pixels && { x: await fitted(x, channels, false) }),
    ...(!labels && { y: await fitted(y, { channels: widthOf(y), plane: 1 }, true) }),
  };
  return { labels, pairs, split, parts, rules: { kind: 'arrays', version: 2, shape, input, ...scaling } };
}

async function declaredPlan(core: Pipeline, given: Answered, options: PrepareArraysOptions): Promise<Plan> {
  const { labels: names, range, targetRange, task, validation, seed, signal, test = 0.2 } = options;
  const [{ x, y }, apart] = [given[0] as { x: Tensor; y: NpyArray }, given[2] ?? given[1]];
  const { labels, preprocessing } = core.call('declareArrays', {
    options: { labels: names, range, targetRange, task, validation },
    shape: x.shape.slice(1),
    isBytes: x.data instanceof Uint8Array,
    outputs: widthOf(y),
  });
  const pairs = pairsOf(core, [{ x, y }, undefined, apart], labels);
  const examples = examplesOf(pairs, false);
  // Twins trade places when one comes or goes, so they must be alike in all that is learned from.
  const hashes = apart ? new BigUint64Array(examples.count) : await hashRows(examples.count, [x.data, y.data], options);
  const split = await splitExamples({ ...examples, hashes }, { stability: 'independent', seed, signal, test });
  if (split.train.length === 0 || split.test.length === 0) {
    throw new HomegradError('invalidData', `${x.shape[0]} examples are too few to both train and score on; add more`);
  }
  return { labels, pairs, split, parts: partsOf(pairs, split), rules: preprocessing as Rules };
}

export async function prepareArrays(
  arrays: Arrays,
  options: PrepareArraysOptions = {},
): Promise<Problem<ArraysReport, 'arrays'>> {
  checkOptions('prepareArrays', options, rules.prepareArraysOptions);
  if (!(arrays as Partial<Arrays> | undefined)?.train?.x) {
    throw new HomegradError('invalidData', 'prepareArrays: expected training arrays, such as x and y, from readArrays');
  }
  const core = await loadCore('pipeline');
  const given = (['train', 'validation', 'test'] as const).map((name) => {
    const { x, y } = arrays[name] ?? ({} as ArrayPair);
    return name === 'train' || y ? { x, y: checkTargets(core, y, name) } : undefined;
  });
  const isDeclared = (options.labels ?? options.range ?? options.targetRange) !== undefined;
  const plan = await (isDeclared ? declaredPlan : fittedPlan)(core, given, options);
  const { labels, pairs, split, rules: encoding } = plan;

  const warnings: DataWarning[] = [...(arrays.warnings ?? [])];
  for (const pair of pairs) if (pair) warnings.push(...checkInputs(core, pair.x, encoding));
  if (arrays.test && !arrays.test.y) {
    const message = 'the test inputs have no answers, so training examples are held out';
    warnings.push({ code: 'unansweredTest', message });
  }
  const parts = [...plan.parts];
  for (const [i, part] of parts.entries()) {
    // Test arrays of their own may have drifted, and are scored whole.
    const isWhole = isDeclared || (i === 2 && part.y !== parts[0].y);
    if (!isWhole) parts[i] = await withoutWildAnswers(part, encoding.y, options, warnings);
  }
  const [train, validation, test] = parts;
  const [trained, scored] = [train, test].map(({ y, rows }) => rows.map((row) => y.data[row]));
  warnings.push(...split.warnings, ...(labels ? core.call('coverageWarnings', { labels, trained, scored }) : []));

  const { spec, fit } = core.call('arraysTraining', {
    input: encoding.input,
    outputs: labels?.length ?? widthOf(train.y),
    isClassifier: labels !== undefined,
    network: options.network,
    rows: isDeclared ? undefined : train.rows.length,
  });
  const data = await encodePart(train, encoding, options, warnings);
  // A declared model keeps no baselines. They serve the report, which stays with the owner of the examples.
  const baselines = await fitBaselines(data, { classes: labels?.length, signal: options.signal });
  const preprocessing: ArraysPreprocessing = { ...encoding, baselines };
  return {
    kind: 'arrays',
    spec,
    fit: fit
      ? { ...fit, validation: await encodePart(validation, encoding, options) }
      : core.call('declaredFit', 0.003).fit,
    data,
    labels,
    preprocessing: isDeclared ? encoding : preprocessing,
    split: split.split,
    splitReason: split.splitReason,
    warnings,
    score: (model, work = {}) => scoreRows(model, preprocessing, test, work),
  };
}
