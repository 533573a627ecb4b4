// Gives raw rows to a trained series model.

import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import * as rules from '../option-rules.js';
import { readAs } from '../table/read.js';
import { listNames, nameFinder } from '../columns/names.js';
import type { Table } from '../columns/types.js';
import { preprocessingOf, type SeriesPreprocessing } from './preprocessing.js';
import { predictWithBaselines, scoreWindows, type Windows } from './score.js';
import { addFields, formatTime, layOut, placeOf } from './series.js';
import type { SeriesInput, SeriesPredictions, SeriesReport, UseSeriesOptions } from './types.js';

const isTable = (input: SeriesInput): input is Table => Array.isArray((input as Partial<Table> | undefined)?.columns);

async function tableOf(
  input: SeriesInput,
  preprocessing: SeriesPreprocessing,
  skipTarget: boolean,
  options: UseSeriesOptions,
): Promise<Table> {
  const columns = preprocessing.schema.columns.filter(
    ({ name }) => !skipTarget || name !== preprocessing.fields[0].name,
  );
  return readAs(input, { ...preprocessing.schema, columns }, { ...options.read, signal: options.signal });
}

/** All windows of the input, or with `answered` those whose targets it holds. */
async function windowsOf(
  model: Model,
  input: SeriesInput,
  answered: boolean,
  options: UseSeriesOptions,
): Promise<Windows> {
  const preprocessing = preprocessingOf(model);
  const { time, clock, maxGap, fields, channels, plan } = preprocessing;
  const skipTarget = !answered && plan.horizon === 0;
  const table = await tableOf(input, preprocessing, skipTarget, options);
  // One recording needs no name.
  const named =
    preprocessing.group !== undefined &&
    nameFinder(table.columns.map(({ name }) => name))(preprocessing.group) !== undefined;
  const group = named ? preprocessing.group : undefined;
  const series = await layOut(table, { time, group, step: clock, maxGap });
  if (!isTable(input)) series.warnings.unshift(...table.warnings.map(({ code, message }) => ({ code, message })));
  const target = await addFields(series, table, fields, { skipTarget, signal: options.signal });
  series.core.call('setFrame', { window: plan.window, horizon: plan.horizon || undefined });
  series.core.call('setChannels', channels);

  const { ends } = series.core.call('chooseWindows', { answered });
  if (ends.length === 0) {
    const steps = `${plan.window + (answered ? plan.horizon : 0)} steps of ${series.step} in a row`;
    const needs = skipTarget ? steps : `${steps}, ending with known values of ${listNames([fields[0].name])}`;
    throw new HomegradError('invalidData', `the model needs ${needs}, and no recording has that; give more rows`);
  }
  return { series, preprocessing, target, ends };
}

/** Keeps each recording's latest window, and tells of rows that get no answer. */
function choose({ series, preprocessing, target, ends }: Windows, which: 'last' | 'all'): Int32Array {
  const { groups, groupNames, sourceRows, warnings } = series;
  const { window, horizon } = preprocessing.plan;
  const usable = (step: number): boolean => sourceRows[step] > 0 && (horizon === 0 || !Number.isNaN(target[step]));
  if (which === 'all') {
    const count = sourceRows.filter((_, step) => usable(step)).length - ends.length;
    const message = `${count} steps have no prediction, since fewer than ${window} steps lead up to them`;
    if (count > 0) warnings.push({ code: 'shortHistory', message });
    return ends;
  }
  const latest = new Map<number, number>();
  groups.forEach((group, step) => usable(step) && latest.set(group, step));
  const chosen = ends.filter((end) => latest.get(groups[end]) === end);
  const answered = new Set(chosen.map((end) => groups[end]));
  const short = [...new Set(groups)].filter((group) => !answered.has(group));
  if (short.length === 0) return chosen;
  const who = groupNames ? listNames(short.map((group) => groupNames[group])) : 'the series';
  const message = `there is no prediction for ${who}, whose last ${window} steps are cut short by a gap or by the start`;
  if (chosen.length === 0) throw new HomegradError('invalidData', `${message}; give more rows`);
  warnings.push({ code: 'shortHistory', message });
  return chosen;
}

export async function predict(
  model: Model,
  input: SeriesInput,
  options: UseSeriesOptions = {},
): Promise<SeriesPredictions> {
  checkOptions('predict', options, rules.useSeriesOptions);
  const windows = await windowsOf(model, input, false, options);
  const { series, preprocessing } = windows;
  const [{ horizon }, [{ levels }], { warnings }] = [preprocessing.plan, preprocessing.fields, series];
  const ends = choose(windows, options.windows ?? (levels ? 'all' : 'last'));
  const answers = (await predictWithBaselines(model, { ...windows, ends }, options)).model;
  if (levels) {
    const predictions = Array.from(ends, (end, i) => {
      const probabilities = [...answers.subarray(i * levels.length, (i + 1) * levels.length)];
      const prediction = levels[probabilities.indexOf(Math.max(...probabilities))];
      return { prediction, ...placeOf(series, end), probabilities };
    });
    return { task: 'classification', labels: [...levels], predictions, warnings };
  }
  const times = series.core.call('timesAhead', ends);
  const predictions = Array.from(answers, (prediction, i) => ({
    prediction,
    ...placeOf(series, ends[Math.floor(i / horizon)], times[i]),
    ahead: 1 + (i % horizon),
  }));
  return { task: 'regression', predictions, warnings };
}

export async function evaluate(
  model: Model,
  input: SeriesInput,
  options: UseSeriesOptions = {},
): Promise<SeriesReport> {
  checkOptions('evaluate', options, rules.useSeriesOptions);
  const windows = await windowsOf(model, input, true, options);
  const { series, preprocessing, target, ends } = windows;
  const { learnedUntil = -Infinity, fields, plan } = preprocessing;
  const strange = fields[0].levels && ends.find((end) => target[end] < 0);
  if (strange !== undefined) {
    const message = `row ${series.sourceRows[strange]} has a class that the model does not know`;
    throw new HomegradError('invalidData', `${message}; it knows ${listNames(fields[0].levels ?? [])}`);
  }
  const early = ends.filter((end) => series.times[end + Math.min(1, plan.horizon)] <= learnedUntil).length;
  if (early > 0) {
    const message =
      `${early} of ${ends.length} windows lie before ${formatTime(series, learnedUntil)}, where training ended; ` +
      'if they are the same rows, the score is too good';
    series.warnings.push({ code: 'seenInTraining', message });
  }
  const report = await scoreWindows(model, windows, options);
  return { ...report, warnings: [...series.warnings, ...report.warnings] };
}
