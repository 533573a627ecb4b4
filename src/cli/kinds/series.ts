// The command line's side of time series.

import {
  type CsvCell,
  evaluate,
  inspectSeries,
  inspectTable,
  predict,
  prepareSeries,
  type PrepareSeriesOptions,
  type SeriesPlan,
  type SeriesPreprocessing,
  type SeriesReport,
  type TimelineOptions,
  type UseSeriesOptions,
} from '../../data/index.js';
import { HomegradError, type Model } from '../../index.js';
import { optionFlag, optional, textFlag } from '../flags.js';
import { columns, describeScore, summarizeScore } from '../score.js';
import {
  formatTableReport,
  openTableFile,
  readTableFile,
  tableFlags,
  tableOptions,
  withFlagNames,
} from '../table-input.js';
import { count } from '../terminal.js';
import type { Flags, DataKind, Output } from './kind.js';
import { csvBatches, rounded, tell } from './output.js';
import { groupFlag, ignoreFlag, targetFlag, taskFlag, testFlag, timeFlag } from './shared-flags.js';

const LISTED_RECORDINGS = 20;

const splitFlag = optionFlag(
  'PrepareSeriesOptions.split',
  "hold out a series' latest times, whole groups, or the end of each run of one label",
);

function timelineOptions(flags: Flags): TimelineOptions {
  const { time, group, step } = flags as TimelineOptions;
  return { time: time === 'none' ? false : time, group, step, maxGap: flags['max-gap'] as number | undefined };
}

/** Rewords the library's advice in terms of flags. */
async function worded<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (cause) {
    throw cause instanceof HomegradError
      ? new HomegradError(cause.code, withFlagNames(cause.message), { cause })
      : cause;
  }
}

function describe(report: SeriesReport, { step, window, horizon }: SeriesPlan): Output {
  const { target, blocks, warnings } = report;
  const task =
    horizon > 0
      ? `forecasts ${count(horizon, 'step')}; the trivial baseline repeats the last value`
      : 'labels the last';
  const about = `The model sees ${count(window, 'step')} of ${step} and ${task}.`;
  tell(warnings);
  return {
    json: { ...summarizeScore(report), target, step, window, horizon, blocks, warnings },
    text: `${about}\n${describeScore(report)}`,
  };
}

const preprocessingOf = (model: Model): SeriesPreprocessing => model.preprocessing as SeriesPreprocessing;

/** A model keeps how its rows are ordered, so these flags would be ignored. */
function useOptions(flags: Flags): UseSeriesOptions {
  const given = ['time', 'group', 'step', 'max-gap', 'types'].find((name) => flags[name] !== undefined);
  if (given) throw new HomegradError('invalidOption', `the model keeps its own --${given}; leave it out`);
  return { read: tableOptions(flags) };
}

export const series: DataKind = {
  name: 'series',
  summary: 'a time-stamped table, with --series, --window or --horizon',
  flags: {
    read: {
      ...tableFlags,
      series: { help: 'take a table as a time series', fallback: false },
      time: timeFlag,
      group: groupFlag,
      step: optional(textFlag('LENGTH', 'average a series into steps this long, such as 15min', '')),
      'max-gap': optionFlag('TimelineOptions.maxGap', 'the most missing steps of a series that are filled in'),
      'all-windows': { help: 'have predict forecast from every window, not only from the latest', fallback: false },
    },
    train: {
      target: targetFlag,
      task: taskFlag,
      ignore: ignoreFlag,
      test: testFlag,
      window: optionFlag(
        'PrepareSeriesOptions.window',
        'the steps of a series that the model sees (default: to suit the data)',
      ),
      horizon: optionFlag('PrepareSeriesOptions.horizon', 'the steps of a series to forecast'),
      split: splitFlag,
      'max-windows': optionFlag(
        'PrepareSeriesOptions.maxWindows',
        'the most windows from each part of a series (default: 20,000)',
      ),
    },
  },

  claims: (_path, isFolder, flags) => !isFolder && ['series', 'window', 'horizon'].some((name) => Boolean(flags[name])),

  async inspect(path, flags) {
    const table = await readTableFile(path, flags);
    const [report, summary] = [inspectTable(table), await worded(inspectSeries(table, timelineOptions(flags)))];
    const { time, step, steps, recordings } = summary;
    const warnings = [...report.warnings, ...summary.warnings];
    const rows = recordings.map(({ group = '', steps, first, last }) => [group, steps, first, last].map(String));
    tell(warnings);
    const order = time === false ? "in the rows' order" : `by ${JSON.stringify(time)}`;
    const heading = `${count(steps, 'step')} of ${step} ${order}, in ${count(recordings.length, 'recording')}`;
    const listed = columns([['group', 'steps', 'first', 'last'], ...rows.slice(0, LISTED_RECORDINGS)]);
    return { json: { ...report, ...summary, warnings }, text: `${formatTableReport(report)}\n\n${heading}\n${listed}` };
  },

  async prepare(path, flags) {
    const { target, task, ignore, test, window, horizon, split, seed } = flags as unknown as PrepareSeriesOptions;
    const maxWindows = flags['max-windows'] as number | undefined;
    const options = { ...timelineOptions(flags), target, task, ignore, test, window, horizon, split, seed, maxWindows };
    const problem = await worded(prepareSeries(await readTableFile(path, flags), options));
    return {
      problem,
      files: [path],
      describe(report: SeriesReport) {
        const { json, text } = describe(report, problem.plan);
        return { json: { ...json, ...problem.plan, warnings: [...problem.warnings, ...report.warnings] }, text };
      },
    };
  },

  async evaluate(model, path, flags) {
    const report = await worded(evaluate<'series'>(model, await openTableFile(path), useOptions(flags)));
    const { json, text } = describe(report, preprocessingOf(model).plan);
    return { json: { rows: report.examples, ...json }, text };
  },

  async *predict(model, path, flags) {
    const options: UseSeriesOptions = { ...useOptions(flags), windows: flags['all-windows'] ? 'all' : undefined };
    const result = await worded(predict<'series'>(model, await openTableFile(path), options));
    tell(result.warnings);
    const { time, group, scale } = preprocessingOf(model);
    const grouped = result.predictions[0].group !== undefined;
    const extra = result.task === 'regression' ? ['ahead'] : result.labels.map((label) => `probability_${label}`);
    const header = ['prediction', time || 'step', ...(grouped ? [group] : []), 'row', ...extra];
    yield* csvBatches(header, result.predictions.length, (i): CsvCell[] => {
      const item = result.predictions[i];
      const place = [item.time, ...(grouped ? [item.group] : []), item.row];
      if ('ahead' in item) return [rounded(item.prediction, scale), ...place, item.ahead];
      return [item.prediction, ...place, ...item.probabilities.map((value) => rounded(value))];
    });
  },
};
