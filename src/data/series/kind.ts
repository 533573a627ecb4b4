// Time series, as a row of the registry.

import type { Table } from '../columns/types.js';
import { withDataset } from '../dataset.js';
import type { KindDef } from '../kind.js';
import { probabilityColumns, rounded, summarizeScore } from '../summary.js';
import { inspectTable } from '../table/read-report.js';
import { readTable } from '../table/read.js';
import { inspectSeries, prepareSeries } from './index.js';
import type { SeriesPredictions, SeriesPreprocessing, SeriesReport, TimelineOptions } from './types.js';

export const kind = {
  summary: 'a time-stamped table, with --series, --window or --horizon',
  options: {
    read: 'ReadTableOptions',
    inspect: 'TimelineOptions',
    prepare: 'PrepareSeriesOptions',
    predict: 'UseSeriesOptions',
    evaluate: 'UseSeriesOptions',
  },
  flags: {
    series: { help: 'Takes a table as a time series.', sets: {} },
    'all-windows': { help: 'Forecasts from every window, and not only from the latest.', sets: { windows: 'all' } },
  },

  claims: ({ file }, options) => file !== undefined && ['series', 'window', 'horizon'].some((name) => options[name]),
  open: async ({ file, given }) => ({ input: file ?? given }),
  read: readTable,

  async inspect(table, options: TimelineOptions = {}) {
    const [columns, timeline] = [inspectTable(table), await inspectSeries(table, options)];
    const ordering = { time: [timeline.time || []].flat(), group: [timeline.group || []].flat() };
    const contents = await withDataset('series', table, options, (core) => core.call('seriesContents', ordering));
    return { ...columns, ...timeline, ...contents, warnings: [...columns.warnings, ...timeline.warnings] };
  },

  prepare: prepareSeries,

  summarize: (report, preprocessing) => ({
    ...(preprocessing as SeriesPreprocessing).plan,
    ...report.timeline,
    ...summarizeScore(report),
    // The steps that `train` tells of are the optimiser's.
    timeline: report.timeline,
    seasonal: report.seasonal,
    blocks: report.blocks,
  }),

  tabulate(answers, { preprocessing }) {
    const [{ predictions }, { time, group, change }] = [answers, preprocessing as Partial<SeriesPreprocessing>];
    const unit = change?.scale ?? (preprocessing?.['scale'] as number);
    const groups = predictions.at(0)?.group === undefined ? [] : [group].flat().map(String);
    const takes = predictions.some(({ recording }) => recording) ? ['recording'] : [];
    const extra = answers.task === 'regression' ? ['ahead'] : probabilityColumns(answers.labels);
    return {
      header: ['prediction', time || 'step', ...groups, ...takes, 'row', ...extra],
      rows: predictions.length,
      cells(row) {
        const item = predictions[row];
        const names = item.groups ?? groups.map(() => item.group);
        const place = [item.time, ...names, ...takes.map(() => item.recording ?? 1), item.row];
        if ('ahead' in item) return [rounded(item.prediction, unit), ...place, item.ahead];
        return [item.prediction, ...place, ...item.probabilities.map((value) => rounded(value))];
      },
    };
  },

  use: () => import('./use.js'),
} satisfies KindDef<Table, SeriesPredictions, SeriesReport>;
