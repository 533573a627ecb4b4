// A series inside an instance of the tables module, and the windows that are cut from it.

import type { SeriesClock } from '../../base/core/commands.js';
import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import type { Tensor } from '../../index.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { breather } from '../work.js';
import { findColumn, listNames } from '../columns/names.js';
import type { Table } from '../columns/types.js';
import { asCodes, neededColumn, timeColumn, valuesOf } from './fields.js';
import type { Field, SeriesPreprocessing } from './preprocessing.js';
import type { SeriesPlace, SeriesSummary, SeriesTime, TimelineOptions } from './types.js';

export const DEFAULT_MAX_GAP = 3;
/** In the order of `Part` in core/data/series/windows.h. */
export const PARTS = ['train', 'validation', 'test'] as const;
const DAY = 86_400_000;
/** The values that one call of the core cuts. */
const SLICE = 2 ** 18;

export interface Series {
  core: CoreModule<'tables'>;
  time: string | false;
  group: string | undefined;
  groupNames: string[] | undefined;
  clock: SeriesClock;
  /** The clock, for people to read. */
  step: string;
  /** Whether all times are dates at midnight. */
  wholeDays: boolean;
  /** These three have an entry for each step. */
  times: Float64Array;
  groups: Int32Array;
  sourceRows: Int32Array;
  warnings: DataWarning[];
}

/** Puts the rows on steps. A model gives its own clock as the `step`. */
export async function layOut(
  table: Table,
  options: Omit<TimelineOptions, 'step'> & { step?: SeriesClock | string | number },
): Promise<Series> {
  const time = timeColumn(table, options.time);
  const group = options.group === undefined ? undefined : findColumn(table, options.group, 'group');
  const coded = group && asCodes(group);
  const stamps = time?.values ?? new Float64Array(table.rows).map((_, row) => row + 1);
  const groups = coded?.codes ?? new Int32Array(table.rows);
  if (!time) {
    // Recordings may take turns in the file, so each counts its own rows.
    const seen = new Float64Array(coded?.levels.length ?? 1);
    groups.forEach((code, row) => (stamps[row] = code < 0 ? NaN : ++seen[code]));
  }
  const core = await loadCore('tables');
  const request = { dated: time?.type === 'date', step: options.step, maxGap: options.maxGap ?? DEFAULT_MAX_GAP };
  const { times, rows, ...steps } = core.call('startSeries', {
    ...request,
    times: stamps,
    groups,
    sourceRows: table.sourceRows,
  });
  return {
    ...steps,
    core,
    time: time?.name ?? false,
    group: group?.name,
    groupNames: coded?.levels,
    wholeDays: times.every((value) => value % DAY === 0),
    times,
    sourceRows: rows.map((row) => (row < 0 ? 0 : table.sourceRows[row])),
  };
}

/** Gives the core the fields' values, and gives back the target's at each step. `skipTarget` leaves it unknown. */
export async function addFields(
  series: Series,
  table: Table,
  fields: readonly Field[],
  { skipTarget = false, ...work }: WorkOptions & { skipTarget?: boolean },
): Promise<Float64Array> {
  const breathe = breather(work);
  let target = new Float64Array();
  for (const [index, field] of fields.entries()) {
    const skipped = skipTarget && index === 0;
    const values = skipped ? new Float64Array(table.rows).fill(NaN) : valuesOf(table, field, series.warnings);
    const bySteps = series.core.call('addSeriesColumn', { values, coded: field.levels !== undefined });
    if (index === 0) target = bySteps;
    const missing = skipped ? 0 : neededColumn(table, field.name).missing;
    if (missing > 0) {
      const fate = index === 0 ? 'no window is learned or scored on them' : 'each takes the value before it';
      const message = `the column ${listNames([field.name])} lacks ${missing} of ${table.rows} values; ${fate}`;
      series.warnings.push({ code: 'missingValues', subject: field.name, message });
    }
    work.onProgress?.({ done: index + 1, total: fields.length });
    await breathe();
  }
  return target;
}

export async function cutWindows(
  { core }: Series,
  ends: Int32Array,
  { plan, channels }: Pick<SeriesPreprocessing, 'plan' | 'channels'>,
  work: WorkOptions,
): Promise<Tensor> {
  const [breathe, size] = [breather(work), plan.window * channels.length];
  const data = new Float32Array(ends.length * size);
  for (let first = 0, count = Math.ceil(SLICE / size); first < ends.length; first += count) {
    data.set(core.call('cutWindows', ends.subarray(first, first + count)), first * size);
    await breathe();
  }
  return { shape: [ends.length, plan.window, channels.length], data };
}

export function formatTime({ clock, wholeDays }: Series, time: number): SeriesTime {
  if (clock.unit === 'number') return Number.isInteger(time) ? time : Number(time.toPrecision(15));
  const text = new Date(Math.round(time)).toISOString();
  return wholeDays && time % DAY === 0 ? text.split('T')[0] : text.replace('.000Z', 'Z');
}

function groupAt({ groupNames, groups }: Series, step: number): { group?: string } {
  return groupNames ? { group: groupNames[groups[step]] } : {};
}

export function placeOf(series: Series, step: number, time = series.times[step]): SeriesPlace {
  return { time: formatTime(series, time), ...groupAt(series, step), row: series.sourceRows[step] };
}

export function summarize(series: Series): SeriesSummary {
  const { time, step, times, groups, warnings } = series;
  const recordings: SeriesSummary['recordings'] = [];
  for (let begin = 0, end = 1; end <= times.length; end++) {
    if (groups[end] === groups[begin]) continue;
    const [first, last] = [times[begin], times[end - 1]].map((value) => formatTime(series, value));
    recordings.push({ ...groupAt(series, begin), steps: end - begin, first, last });
    begin = end;
  }
  return { time, step, steps: times.length, recordings, warnings };
}
