// Reads an array of answers as classes or as values.

import { HomegradError, type Tensor } from '../../index.js';
import { labelFinder } from '../columns/names.js';
import { widthOf } from './scaling.js';
import type { NpyArray, PrepareArraysOptions } from './types.js';

const MOST_CLASSES = 1024;
/** Whole numbers with more distinct values than this are classes only if they count from 0 or 1 with no holes. */
const FEW_CLASSES = 20;

/** A float32 as it was most likely typed. */
const textOf = (value: number | string): string =>
  typeof value === 'string' || Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(7)));

export function checkTargets(y: NpyArray | undefined, part: string): NpyArray {
  if (!y) {
    throw new HomegradError(
      'invalidData',
      `the ${part} inputs have no answers; add an array y, or name one with the option target`,
    );
  }
  const bad = Array.isArray(y.data) ? y.data.indexOf('') : y.data.findIndex((value) => !Number.isFinite(value));
  if (bad < 0) return y;
  const message = `the answer of ${part} example ${Math.floor(bad / widthOf(y))} is ${y.data[bad] === '' ? 'empty' : y.data[bad]}`;
  throw new HomegradError('invalidData', `${message}; remove the examples that have no answer`);
}

/** Each example's label, if there is one for each or the rows are one-hot. */
function labelsIn(y: NpyArray): ArrayLike<number | string> | undefined {
  const [width, { data }] = [widthOf(y), y];
  if (width === 1) return data;
  if (Array.isArray(data) || y.shape.length > 2 || data.some((value) => value !== 0 && value !== 1)) return undefined;
  const rows = Array.from({ length: y.shape[0] }, (_, row) => data.subarray(row * width, (row + 1) * width));
  return rows.every((row) => row.includes(1) && row.indexOf(1) === row.lastIndexOf(1))
    ? rows.map((row) => row.indexOf(1))
    : undefined;
}

/** The classes in all parts' answers, however few or many, or undefined for a regression. */
export function findClasses(targets: readonly NpyArray[], task: PrepareArraysOptions['task']): string[] | undefined {
  const strings = targets.some(({ data }) => Array.isArray(data));
  if (task === 'regression' && !strings) return undefined;
  const lists = targets.map(labelsIn);
  if (task === 'regression' || lists.includes(undefined)) {
    if (!strings && task === undefined) return undefined;
    const wanted = task === 'regression' ? 'numbers' : 'one label for each example, or one-hot rows';
    throw new HomegradError(
      'invalidData',
      `expected ${wanted} as the answers, whose shape is [${targets[0].shape.join(', ')}]`,
    );
  }
  const distinct = [...new Set(lists.flatMap((list) => Array.from(list ?? [])))];
  distinct.sort((a, b) => (a < b ? -1 : Number(a > b)));
  if (!strings && task === undefined && widthOf(targets[0]) === 1) {
    const counts = Number(distinct[0]) <= 1 && Number(distinct.at(-1)) - Number(distinct[0]) === distinct.length - 1;
    const few = distinct.length <= FEW_CLASSES || (counts && distinct.length <= MOST_CLASSES);
    if (!distinct.every(Number.isInteger) || !few || distinct.length > targets[0].shape[0] / 2) return undefined;
  }
  return [...new Set(distinct.map(textOf))];
}

export function classesOf(targets: readonly NpyArray[], task: PrepareArraysOptions['task']): string[] | undefined {
  const labels = findClasses(targets, task);
  if (!labels || (labels.length >= 2 && labels.length <= MOST_CLASSES)) return labels;
  throw new HomegradError(
    'invalidData',
    `expected 2 to ${MOST_CLASSES} classes in the answers but got ${labels.length}`,
  );
}

/** Positions in `labels`, or without those the values, `outputs` for each example. An unknown class may be -1. */
export function targetsOf(
  y: NpyArray,
  labels: readonly string[] | undefined,
  outputs: number,
  allowsUnknown = false,
): Tensor {
  const given = labels ? labelsIn(y) : widthOf(y) === outputs && !Array.isArray(y.data) ? y.data : undefined;
  if (!given) {
    const wanted = labels ? 'a label' : `${outputs} numbers`;
    throw new HomegradError(
      'invalidData',
      `expected ${wanted} for each example but the answers are [${y.shape.join(', ')}]`,
    );
  }
  if (!labels) return { shape: [y.shape[0], outputs], data: given as Tensor['data'] };
  const codeOf = labelFinder(labels);
  const data = Int32Array.from(given, (label, row) => {
    const code = codeOf(textOf(label));
    if (code >= 0 || allowsUnknown) return code;
    throw new HomegradError(
      'invalidData',
      `example ${row} has the class ${JSON.stringify(label)}, which the model does not know`,
    );
  });
  return { shape: [data.length], data };
}
