// What makes rows of a log the same as those of another. Equal readings alone do not, since they often repeat.

import type { SeriesPreprocessing, Table } from 'homegrad/data';
import { type Fingerprints, rowFingerprints, runFingerprints } from '../sheets/fingerprints.js';
import { orderingOf, timelineOf, tracesOf } from './prepare.js';
import { columnOf } from './traces.js';

/** So many equal rows in a row are seldom chance. */
const RUN = 8;

/** A row is known by its recording and time, or else by its neighbours, which outlast a new name or a reset timer. */
export async function fingerprints(table: Table, preprocessing: unknown): Promise<Fingerprints[]> {
  const [{ fields, plan }, { time, group }] = [preprocessing as SeriesPreprocessing, orderingOf(preprocessing)];
  // A class is no input, and rows with other classes are still ones that the model has seen.
  const inputs = fields.slice(plan.horizon > 0 ? 0 : 1).map(({ name }) => name);
  const readings = rowFingerprints(table, columnOf(table, time[0])?.type === 'date' ? [...time, ...inputs] : inputs);
  const { recordings = [] } = (await tracesOf(table, timelineOf(table, preprocessing))) ?? {};
  const runs = recordings.map(({ rows }) => runFingerprints(readings, [...rows], RUN));
  return time.length > 0 ? [rowFingerprints(table, [...group, ...time, ...inputs]), ...runs] : runs;
}
