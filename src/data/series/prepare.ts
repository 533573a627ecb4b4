// Turns a time-stamped table into windows to classify or to forecast from. core/data/series decides how.

import { loadCore } from '../../base/core/load.js';
import { checkOptions } from '../../base/options.js';
import { asDataWarning } from '../columns/columns.js';
import type { Table } from '../columns/types.js';
import { checkTable, putTable, withDataset } from '../dataset.js';
import { startFromLinear } from '../linear-start.js';
import * as rules from '../option-rules.js';
import { fitBaselines } from '../score.js';
import type { PrepareSeriesOptions, SeriesProblem, SeriesSummary, SeriesTraces, TimelineOptions } from './types.js';
import { advance, examplesOf, scoreWindows } from './windows.js';

/** The forecaster's layer that starts as a linear forecast. */
const LINEAR = 'linearForecast';
/** The reader's warnings about useless columns, which a series judges for itself. */
const JUDGED_AGAIN = ['emptyColumn', 'constantColumn', 'idColumn'];

export async function inspectSeries(table: Table, options: TimelineOptions = {}): Promise<SeriesSummary> {
  checkTable('inspectSeries', table);
  checkOptions('inspectSeries', options, rules.timelineOptions);
  const { time, group, step, maxGap } = options;
  const found = await withDataset('series', table, options, (core) =>
    core.call('inspectSeries', { time, group, step, maxGap }),
  );
  return { ...found.timeline, warnings: found.warnings };
}

export async function traceSeries(table: Table, options: TimelineOptions = {}): Promise<SeriesTraces> {
  checkTable('traceSeries', table);
  checkOptions('traceSeries', options, rules.timelineOptions);
  const { time, group, step, maxGap } = options;
  return withDataset('series', table, options, (core) => core.call('traceSeries', { time, group, step, maxGap }));
}

export async function prepareSeries(table: Table, options: PrepareSeriesOptions): Promise<SeriesProblem> {
  checkTable('prepareSeries', table);
  const [{ signal, onProgress, ...wishes }, { missing, notMissing, matchCase }] = [options, table.source];
  // The problem keeps the instance, which holds the windows to score on.
  const core = await loadCore('series');
  await putTable(core, table, { signal });
  core.call('prepareSeries', { ...wishes, reading: { version: 1, columns: [], missing, notMissing, matchCase } });
  await advance(core, { signal, onProgress });
  const { preprocessing: encoding, ends, fit, start, warnings, ...chosen } = core.call('preparedSeries');
  const [train, validation, test] = ends;
  const data = await examplesOf({ core, encoding, ends: train }, { signal });
  const labels = encoding.fields[0].levels;
  const baselines = await fitBaselines(data, { classes: labels?.length, signal });
  const linear = start ? { weights: [...start.weights], bias: [...start.bias] } : baselines.linear;
  return {
    ...chosen,
    kind: 'series',
    plan: encoding.plan,
    fit:
      validation.length > 0
        ? { ...fit, validation: await examplesOf({ core, encoding, ends: validation }, { signal }) }
        : fit,
    data,
    labels,
    preprocessing: { ...encoding, baselines },
    warnings: [...table.warnings.filter(({ code }) => !JUDGED_AGAIN.includes(code)).map(asDataWarning), ...warnings],
    async initialize(model) {
      const { layers } = await model.summary();
      if (layers.some(({ name }) => name === LINEAR)) await startFromLinear(model, LINEAR, { ...baselines, linear });
    },
    score: (model, work = {}) => scoreWindows(model, { core, encoding, ends: test }, baselines, work),
  };
}
