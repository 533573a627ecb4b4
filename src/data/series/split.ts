// Deals a series' steps to the training, validation and test parts.

import { HomegradError } from '../../index.js';
import { splitRows } from '../score.js';
import { listNames } from '../table/read-schema.js';
import { PARTS, type Series } from './series.js';
import type { PrepareSeriesOptions, SeriesPlan } from './types.js';

const ENOUGH_GROUPS = 5;

export interface Parts {
  split: SeriesPlan['split'];
  /** For each step, a position in `PARTS`. */
  parts: Uint8Array;
}

/** `target` has each step's value, which with `labels` is a position among them. */
export async function splitSeries(
  series: Series,
  target: Float64Array,
  labels: readonly string[] | undefined,
  { split: wish, validation = 0.15, test = 0.2, seed }: PrepareSeriesOptions,
): Promise<Parts> {
  if (wish === 'group' && !series.groupNames) {
    throw new HomegradError('invalidOption', 'split: a split by group needs the option group');
  }
  if (wish === 'runs' && !labels) {
    throw new HomegradError('invalidOption', 'split: only a classifier has runs of one label; use time or group');
  }
  if (validation + test >= 1) {
    throw new HomegradError('invalidOption', 'validation and test must leave a share of the steps to train on');
  }
  const deal = async (split: Parts['split']): Promise<Parts> => {
    if (split === 'runs') return { split, parts: series.core.call('splitRuns', { validation, test }).blobs[0] };
    const classes = labels && new Int32Array(target.map((code) => (Number.isNaN(code) ? labels.length : code)));
    const keys = split === 'time' ? { times: series.times } : { groups: series.groups, classes };
    const steps = await splitRows({ rows: target.length, seed, ...keys }, { validation, test });
    const parts = new Uint8Array(target.length);
    PARTS.forEach((name, part) => steps[name].forEach((step) => (parts[step] = part)));
    return { split, parts };
  };
  if (wish) return deal(wish);
  if (!labels) return deal('time');
  if (new Set(series.groups).size >= ENOUGH_GROUPS) return deal('group');

  const byTime = await deal('time');
  const learned = new Set(target.filter((_, step) => byTime.parts[step] === 0));
  const tested = new Set(target.filter((code, step) => byTime.parts[step] === 2 && code >= 0));
  const unlearned = labels.filter((_, code) => !learned.has(code));
  if (unlearned.length === 0 && tested.size > 1) return byTime;
  const flaw = unlearned.length > 0 ? `never train on ${listNames(unlearned)}` : 'test on one class';
  const message =
    `a split by time would ${flaw}, so the end of each run of one label is held out instead; ` +
    'expect a lower score on a new recording';
  series.warnings.push({ code: 'splitByRuns', message });
  return deal('runs');
}
