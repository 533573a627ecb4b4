// What makes rows of a log the same as those of another. Equal readings alone do not, since they often repeat.

import type { SeriesPreprocessing, Table } from 'homegrad/data';
import { type Fingerprints, rowFingerprints, runFingerprints } from '../sheets/fingerprints.js';
import { columnOf, columnsOf, recordings } from './traces.js';

/** So many equal rows in a row are seldom chance. */
const RUN = 8;

/** A row is known by its recording and time, or else by its neighbours, which outlast a new name or a reset timer. */
export function fingerprints(table: Table, preprocessing: unknown): Fingerprints[] {
  const { time, group, fields, plan } = preprocessing as SeriesPreprocessing;
  // A class is no input, and rows with other classes are still ones that the model has seen.
  const inputs = fields.slice(plan.horizon > 0 ? 0 : 1).map(({ name }) => name);
  const clock = columnOf(table, time);
  const readings = rowFingerprints(table, clock?.type === 'date' ? [time, ...inputs] : inputs);
  const runs = Array.from(recordings(table, clock, columnsOf(table, group)).values(), ({ rows }) =>
    runFingerprints(readings, rows, RUN),
  );
  return clock ? [rowFingerprints(table, [group, time, ...inputs].flat()), ...runs] : runs;
}
