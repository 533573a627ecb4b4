// Deals a series' steps to the training, validation and test parts.

import { HomegradError } from '../../index.js';
import type { DataWarning } from '../problem.js';
import { splitRows } from '../score.js';
import { listNames } from '../columns/names.js';
import type { Subjects } from './identifiers.js';
import { PARTS, type Series } from './series.js';
import type { PrepareSeriesOptions, SeriesPlan } from './types.js';

const ENOUGH_GROUPS = 5;
/** The steps of a run whose end holds windows of a useful length. */
const LONG_RUN = 50;
const [TRAIN, TEST] = [PARTS.indexOf('train'), PARTS.indexOf('test')];

export interface Parts {
  split: SeriesPlan['split'];
  /** For each step, a position in `PARTS`. */
  parts: Uint8Array;
  warning?: DataWarning;
}

/** A series that is being split. `target` has each step's value, which with `labels` is a position among them. */
interface Steps {
  series: Series;
  subjects: Subjects;
  target: Float64Array;
  labels: readonly string[] | undefined;
}

interface Shares {
  validation: number;
  test: number;
  seed: number | undefined;
}

const classesOf = ({ target }: Steps, parts: Uint8Array, part: number): Set<number> =>
  new Set(target.filter((code, step) => parts[step] === part && code >= 0));

const runsOf = ({ series, target }: Steps): number =>
  target.filter(
    (code, step) => code >= 0 && (code !== target[step - 1] || series.groups[step] !== series.groups[step - 1]),
  ).length;

async function deal(steps: Steps, split: Parts['split'], { seed, ...shares }: Shares): Promise<Uint8Array> {
  const { series, subjects, target, labels } = steps;
  if (split === 'runs') return series.core.call('splitByRuns', { validation: shares.validation, test: shares.test });
  const classes = labels && new Int32Array(target.map((code) => (Number.isNaN(code) ? labels.length : code)));
  const keys = split === 'time' ? { times: series.times } : { groups: subjects.groups, classes };
  const dealt = await splitRows({ rows: target.length, seed, ...keys }, shares);
  const parts = new Uint8Array(target.length);
  PARTS.forEach((name, part) => dealt[name].forEach((step) => (parts[step] = part)));
  return parts;
}

/** Where no group can be spared for validation, the ends of the training groups' runs serve. */
async function dealGroups(steps: Steps, shares: Shares): Promise<Parts> {
  if (!steps.labels) return { split: 'group', parts: await deal(steps, 'group', shares) };
  const covered = (parts: Uint8Array): number =>
    classesOf(steps, parts, TRAIN).size + classesOf(steps, parts, TEST).size;
  const two = await deal(steps, 'group', { ...shares, validation: 0 });
  const three = new Set(steps.subjects.groups).size > 2 && (await deal(steps, 'group', shares));
  if (three && covered(three) >= covered(two)) return { split: 'group', parts: three };
  const ends = await deal(steps, 'runs', { ...shares, validation: shares.validation / (1 - shares.test), test: 0 });
  const message =
    'there are too few groups to spare one for validation, so the ends of the training recordings decide when to stop; ' +
    'the scored groups are new to the model';
  const parts = two.map((part, step) => (part === TEST ? TEST : ends[step]));
  return { split: 'group', parts, warning: { code: 'fewGroups', message } };
}

/** A classifier's default: whole groups if they can both teach and test, then the latest times, then runs. */
async function dealClasses(steps: Steps, labels: readonly string[], shares: Shares): Promise<Parts> {
  const { series, subjects, target } = steps;
  const [groups, runs] = [new Set(subjects.groups).size, runsOf(steps)];
  const unlearnedBy = (parts: Uint8Array): string[] => {
    const learned = classesOf(steps, parts, TRAIN);
    return labels.filter((_, code) => !learned.has(code));
  };
  const haveOneLabel = runs === new Set(series.groups).size;
  if (groups >= ENOUGH_GROUPS || (groups > 1 && (subjects.areIdentified || haveOneLabel))) {
    const byGroup = await dealGroups(steps, shares);
    if (unlearnedBy(byGroup.parts).length === 0 && classesOf(steps, byGroup.parts, TEST).size > 1) return byGroup;
  }

  const parts = await deal(steps, 'time', shares);
  const [unlearned, tested] = [unlearnedBy(parts), classesOf(steps, parts, TEST)];
  const untested = labels.filter((_, code) => !tested.has(code));
  const hasLongRuns = target.length >= LONG_RUN * runs;
  if (unlearned.length === 0 && tested.size > 1 && (untested.length === 0 || !hasLongRuns))
    return { split: 'time', parts };
  const flaw = unlearned.length > 0 ? `train on ${listNames(unlearned)}` : `score ${listNames(untested)}`;
  const message =
    `a split by time would never ${flaw}, so the end of each run of one label is held out instead; ` +
    'expect a lower score on a new recording';
  return { split: 'runs', parts: await deal(steps, 'runs', shares), warning: { code: 'splitByRuns', message } };
}

export async function splitSeries(
  steps: Steps,
  { split: wish, validation = 0.15, test = 0.2, seed }: PrepareSeriesOptions,
): Promise<Parts> {
  const { series, labels } = steps;
  if (wish === 'group' && !series.groupNames) {
    throw new HomegradError('invalidOption', 'split: a split by group needs the option group');
  }
  if (wish === 'runs' && !labels) {
    throw new HomegradError('invalidOption', 'split: only a classifier has runs of one label; use time or group');
  }
  if (validation + test >= 1) {
    throw new HomegradError('invalidOption', 'validation and test must leave a share of the steps to train on');
  }
  const shares = { validation, test, seed };
  if (wish === 'group') return dealGroups(steps, shares);
  if (labels && !wish) return dealClasses(steps, labels, shares);
  const split = wish ?? 'time';
  return { split, parts: await deal(steps, split, shares) };
}
