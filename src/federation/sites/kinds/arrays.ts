// Arrays in a federation: tensors, IDX files and NumPy files.

import { targetsOf, checkTargets, findClasses } from '../../../data/arrays/targets.js';
import { type ArraysPreprocessing, checkInputs, encodePart, type Part } from '../../../data/arrays/encode.js';
import { preprocessingFor } from '../../../data/arrays/given.js';
import { bodyFor, layoutOf } from '../../../data/arrays/network.js';
import { allRows, measureChannels, widthOf } from '../../../data/arrays/scaling.js';
import type { ArrayPair, NpyArray } from '../../../data/arrays/types.js';
import { splitArrays } from '../../../data/arrays/hold-out.js';
import type { DataWarning } from '../../../data/problem.js';
import { foldLabel } from '../../../data/columns/names.js';
import { HomegradError, type Tensor } from '../../../index.js';
import { declaredOutline } from '../outline.js';
import type { Pooled } from '../measures.js';
import { channelKey, figuresOf, layoutFor } from '../statistics.js';
import { declaredLabels, sizeOf, wantsClasses } from '../task-data.js';
import type { ArraysData, Outline, SiteData, SiteOptions } from '../types.js';
import { readSiteArrays } from './array-files.js';
import {
  checkClasses,
  commonClasses,
  countClasses,
  DEFAULT_SHARE,
  type PlanDraft,
  knownRows,
  type LocalData,
  type TaskOf,
} from '../kind.js';

const MOST_SAMPLED = 512;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

const unsuited = (message: string): HomegradError => new HomegradError('invalidData', message);
const shown = (shape: readonly number[]): string => `[${shape.join(', ')}]`;

export function plan(task: TaskOf<ArraysData>, { labels, shape }: Outline, { figures }: Pooled): PlanDraft {
  if (!shape) throw new HomegradError('internal', 'the outline of arrays has no shape');
  const layout = layoutFor(shape);
  const input = task.spec?.input ?? layout.input;
  if (sizeOf(input) !== sizeOf(shape.shape)) {
    throw unsuited(`the task's spec takes ${shown(input)}, but the sites' examples are ${shown(shape.shape)}`);
  }
  const spreads = figures.map((own) => own ?? { mean: 0, deviation: 1 });
  const answers = labels?.length ?? spreads.splice(-shape.outputs);
  const units = labels?.length ?? shape.outputs;
  return {
    spec: {
      input,
      layers: [...bodyFor(layout.input, undefined, false), { type: 'dense', units }],
      loss: labels ? 'crossEntropy' : 'mse',
    },
    fit: task.privacy
      ? { epochs: 1, batchSize: 128, optimizer: { type: 'sgd', learningRate: labels ? 0.5 : 0.25 } }
      : {
          epochs: 2,
          batchSize: 32,
          optimizer: { type: 'sgd', learningRate: labels ? 0.05 : 0.01 },
          ...(!labels && { clipNorm: 5 }),
        },
    labels,
    preprocessing: preprocessingFor(shape.shape, { ...layout, input }, spreads, answers),
    warnings: [],
  };
}

/** Examples may be flat, or have other axes of size 1. */
function reshaped(x: Tensor, shape: readonly number[], pixels: boolean, hasPixels: boolean): Tensor {
  const [ours, theirs] = [x.shape.slice(1), shape].map((sizes) => sizes.filter((size) => size !== 1));
  if (ours.length > 1 && theirs.length > 1 ? ours.join() !== theirs.join() : sizeOf(ours) !== sizeOf(theirs)) {
    throw unsuited(`the federation's examples are ${shown(shape)}, but these are ${shown(x.shape.slice(1))}`);
  }
  if (pixels && !(x.data instanceof Uint8Array)) {
    throw unsuited(
      'the federation takes pixels from 0 to 255; give the inputs as uint8, or have the task declare their range',
    );
  }
  if (hasPixels && !pixels)
    throw unsuited('these are pixels as bytes, but the federation takes floats; scale them as the others do');
  return { shape: [x.shape[0], ...shape], data: x.data };
}

/** Some of one channel's values in these rows. Multiples of the golden ratio fall in step with no period of theirs. */
function sampleOf(
  tensor: Tensor,
  rows: Int32Array,
  channel: number,
  { channels, plane }: { channels: number; plane: number },
): Float64Array {
  const width = widthOf(tensor);
  const each = width / channels;
  const all = rows.length * each;
  return new Float64Array(Math.min(all, MOST_SAMPLED)).map((_, i) => {
    const place = all > MOST_SAMPLED ? Math.floor(((i * GOLDEN) % 1) * all) : i;
    const [row, within] = [rows[Math.floor(place / each)], place % each];
    return tensor.data[row * width + (Math.floor(within / plane) * channels + channel) * plane + (within % plane)];
  });
}

/** The site's own test part, where it has one, and otherwise a share of its training arrays. */
async function partsOf(
  pairs: Record<'train' | 'test', ArrayPair | undefined>,
  share: number | undefined,
  { signal }: SiteOptions,
): Promise<{ x: Tensor; y: NpyArray; rows: Int32Array }[]> {
  const whole = (name: 'train' | 'test', { x, y }: ArrayPair) => ({ x, y: checkTargets(y, name), rows: allRows(x) });
  const test = pairs.test && whole('test', pairs.test);
  if (share === 1 && test) return [{ ...test, rows: new Int32Array() }, test];
  if (!pairs.train) throw unsuited('there are no training arrays, such as x and y');
  const train = whole('train', pairs.train);
  if (test && share === undefined) return [train, test];
  const rows = await splitArrays([train.x, train.y], { share: share ?? DEFAULT_SHARE, signal });
  return [
    { ...train, rows: rows.train },
    { ...train, rows: rows.test },
  ];
}

export async function open(
  task: TaskOf<ArraysData>,
  data: SiteData,
  share: number | undefined,
  options: SiteOptions,
): Promise<LocalData> {
  const arrays = await readSiteArrays(data, options);
  const apart = [arrays.test, arrays.validation].find((pair) => pair?.y);
  const parts = await partsOf({ train: arrays.train, test: apart }, share, options);
  const [{ x, y, rows }] = parts;
  const isBytes = x.data instanceof Uint8Array && !task.data.range;
  // A spec takes bytes as `fit` does.
  const pixels = isBytes && (layoutOf(x).pixels || (x.shape.length < 4 && task.spec !== undefined));
  const expected = declaredOutline(task)?.shape ?? (task.data.shape && { shape: task.data.shape, pixels });
  const { shape } = expected ? reshaped(x, expected.shape, expected.pixels, pixels) : x;

  const [wanted, declared] = [wantsClasses(task), declaredLabels(task)];
  const kind = wanted === undefined ? undefined : wanted ? 'classification' : 'regression';
  const classes = declared ?? findClasses([...new Set(parts.map((part) => part.y))], kind);
  const classNames = classes && [...new Map(classes.map((name) => [foldLabel(name), name])).values()];
  if (classNames && !declared) checkClasses(classNames, x.shape[0], 'the array of answers');
  const example = { shape: shape.slice(1), pixels, outputs: classes ? 1 : widthOf(y) };

  const answered = (labels: string[] | undefined, outputs: number, warnings: DataWarning[]): Part[] =>
    parts.map((part, i) => {
      const answers = targetsOf(part.y, labels, outputs, true);
      if (!labels) return { ...part, y: answers };
      const [[known], notes] = knownRows([part.rows], answers.data as Int32Array, labels);
      if (i === 0 || part.y !== y) warnings.push(...notes);
      return { ...part, y: answers, rows: known };
    });
  const warnings = [...arrays.warnings];
  const [train, test] = answered(classes, example.outputs, warnings);
  let named = declared;
  if (classNames && !declared) {
    const [inTrain, inTest] = answered(classNames, 1, []).map((part) =>
      countClasses(part.y.data, [part.rows], classNames.length),
    );
    named = commonClasses(
      classNames,
      inTrain.map((count, i) => count + inTest[i]),
      warnings,
    );
  }

  const figures: LocalData['figures'] = new Map();
  const samplers = new Map<string, () => Float64Array>();
  const measure = async (role: 'input' | 'answer', values: Tensor, channels: number, plane: number): Promise<void> => {
    const { moments } = await measureChannels(values, rows, { channels, plane }, options);
    for (const [i, own] of figuresOf(moments).entries()) {
      figures.set(channelKey(role, i, channels), { name: channelKey(role, i, channels), ...own });
      samplers.set(channelKey(role, i, channels), () => sampleOf(values, rows, i, { channels, plane }));
    }
  };
  const { input, plane } = layoutFor(example);
  if (!pixels) await measure('input', x, input[input.length - 1], plane);
  if (!classes) await measure('answer', train.y, example.outputs, 1);

  return {
    train: train.rows.length,
    test: test.rows.length,
    warnings,
    description: { classNames: named, shape: example },
    figures,
    amountsOf: (key) => samplers.get(key)?.(),
    async encode({ labels, preprocessing }) {
      const fitted = preprocessing as ArraysPreprocessing;
      const notes: DataWarning[] = [];
      const encoded = [];
      for (const part of answered(labels, fitted.y?.means.length ?? 1, notes)) {
        const inputs = reshaped(part.x, fitted.shape, !fitted.x, pixels);
        if (encoded.length === 0) notes.push(...checkInputs(inputs, fitted));
        encoded.push(part.rows.length > 0 ? await encodePart({ ...part, x: inputs }, fitted, {}) : undefined);
      }
      return { train: encoded[0], test: encoded[1], warnings: notes };
    },
  };
}
