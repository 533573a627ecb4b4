// Hands an array of answers to core/data/arrays/answers.h, which reads it as classes or as values.

import type { RequestOf } from '../../base/core/module.js';
import { HomegradError, type Tensor } from '../../index.js';
import type { Pipeline } from '../dataset.js';
import type { NpyArray, PrepareArraysOptions } from './types.js';

function forCore({ shape, data }: NpyArray): RequestOf<'pipeline', 'checkArrayAnswers'>['answers'] {
  if (!Array.isArray(data)) return { shape, values: new Float64Array(data) };
  const places = new Map<string, number>();
  const values = Float64Array.from(data, (text) => places.get(text) ?? places.set(text, places.size).size - 1);
  return { shape, values, texts: [...places.keys()] };
}

export function checkTargets(core: Pipeline, y: NpyArray | undefined, part: string): NpyArray {
  const cure = 'add an array y, or name one with the option target';
  if (!y) throw new HomegradError('invalidData', `the ${part} inputs have no answers; ${cure}`);
  core.call('checkArrayAnswers', { answers: forCore(y), part });
  return y;
}

/** The classes in the answers, or undefined for a regression. Unless these `areAll`, they may be too few or many. */
export function findClasses(
  core: Pipeline,
  targets: readonly NpyArray[],
  options: Pick<PrepareArraysOptions, 'task'> & { areAll: boolean },
): string[] | undefined {
  return core.call('findArrayClasses', { parts: targets.map(forCore), ...options }) ?? undefined;
}

/** Positions in `labels`, or without those the values, `outputs` for each example. An unknown class may be -1. */
export function targetsOf(
  core: Pipeline,
  y: NpyArray,
  wanted: { labels: readonly string[] | undefined; outputs: number; allowsUnknown?: boolean },
): Tensor {
  const classes = core.call('readArrayAnswers', { answers: forCore(y), allowsUnknown: false, ...wanted });
  const [rows] = y.shape;
  return classes ? { shape: [rows], data: classes } : ({ shape: [rows, wanted.outputs], data: y.data } as Tensor);
}
