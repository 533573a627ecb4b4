// Turns a time-stamped table into windows to classify or to forecast from.

import { checkOptions } from '../../base/options.js';
import { type Dataset, HomegradError } from '../../index.js';
import * as rules from '../option-rules.js';
import type { DataWarning, Problem, WorkOptions } from '../problem.js';
import { fitBaselines } from '../score.js';
import { coverageWarnings } from '../score/coverage.js';
import { asNumbers } from '../columns/columns.js';
import { findColumn, listNames, tableSchema } from '../columns/names.js';
import { withTarget } from '../table/target.js';
import type { Table, TableSchema } from '../columns/types.js';
import { inputFields, isNumeric, targetField } from './fields.js';
import { subjectsOf, withGroup } from './identifiers.js';
import { classifier, fitOptions, forecaster, startFromLinear } from './network.js';
import type { Field, SeriesPreprocessing } from './preprocessing.js';
import { following, scoreWindows } from './score.js';
import { addFields, cutWindows, DEFAULT_MAX_GAP, layOut, PARTS, type Series, summarize } from './series.js';
import { splitSeries } from './split.js';
import type { PrepareSeriesOptions, SeriesPlan, SeriesReport, SeriesSummary, TimelineOptions } from './types.js';

const USUAL_WINDOWS = 20_000;
/** The input values of one part: by default, and at most. */
const USUAL_VALUES = 2 ** 24;
const MOST_VALUES = 2 ** 27;

/** A problem, with how its series was cut up. */
export interface SeriesProblem extends Problem<SeriesReport, 'series'> {
  readonly plan: SeriesPlan;
}

function checkTable(caller: string, table: Table): void {
  if (Array.isArray((table as Partial<Table> | undefined)?.columns)) return;
  throw new HomegradError('invalidOption', `${caller}: expected a table; read the file or the rows with readTable`);
}

export async function inspectSeries(table: Table, options: TimelineOptions = {}): Promise<SeriesSummary> {
  checkTable('inspectSeries', table);
  checkOptions('inspectSeries', options, rules.timelineOptions);
  return summarize(await layOut(table, withGroup(table, options)));
}

/** The target, then the inputs. */
function chooseFields(table: Table, series: Series, options: PrepareSeriesOptions): Field[] {
  const target = findColumn(table, options.target, 'target');
  const ordering = table.columns.filter(({ name }) => name === series.time || name === series.group);
  if (ordering.includes(target) || series.time === series.group) {
    throw new HomegradError('invalidOption', 'target, time and group must be different columns');
  }
  const ignored = (options.ignore ?? []).map((name) => findColumn(table, name, 'ignore'));
  return [
    targetField(asNumbers(target), options, series.warnings),
    ...inputFields(table, [target, ...ordering, ...ignored], series.warnings),
  ];
}

/** The groups' names stay out of the model, since they may be people's. */
function schemaFor(table: Table, { time, group }: Series, fields: readonly Field[]): TableSchema {
  const schema = tableSchema(table, [...(time === false ? [] : [time]), ...fields.map(({ name }) => name)]);
  const labels = fields[0].levels && fields[0].name;
  const columns = schema.columns.map((column) =>
    column.type === 'id' && column.name !== labels ? { ...column, type: 'number' as const } : column,
  );
  if (group !== undefined) columns.push({ name: group, type: 'category', format: {}, optional: true });
  return { ...schema, columns };
}

/** The last steps of each part's windows. */
function chooseWindows(
  series: Series,
  plan: SeriesPlan,
  channels: number,
  options: PrepareSeriesOptions,
): Int32Array[] {
  const size = plan.window * channels + plan.horizon;
  const most = options.maxWindows ?? Math.min(USUAL_WINDOWS, Math.ceil(USUAL_VALUES / size));
  return PARTS.map((name) => {
    const { ends, count } = series.core.call('chooseWindows', { answered: true, part: name, most, seed: options.seed });
    if (count === 0) {
      const needs = `${plan.window + plan.horizon} steps of ${series.step} in a row, with a known target`;
      const cure = `shorten the window or the horizon, raise the option maxGap, or add data`;
      throw new HomegradError('invalidData', `a window needs ${needs}, and the ${name} part has none; ${cure}`);
    }
    if (ends.length * size > MOST_VALUES) {
      const message = `${ends.length} windows of ${size} values are more than ${MOST_VALUES} values; lower the option maxWindows`;
      throw new HomegradError('tooLarge', message);
    }
    if (count > most) {
      const message = `${most} of the ${name} part's ${count} windows are used, evenly spread`;
      series.warnings.push({ code: 'thinnedWindows', message });
    }
    plan.windows[name] = ends.length;
    return ends;
  });
}

/** The reader's warnings, less those about useless columns, which a series judges for itself. */
function readingWarnings({ warnings }: Table): DataWarning[] {
  const own = warnings.filter(({ code }) => !['emptyColumn', 'constantColumn', 'idColumn'].includes(code));
  return own.map(({ code, column, message }) => ({ code, subject: column, message }));
}

export async function prepareSeries(given: Table, options: PrepareSeriesOptions): Promise<SeriesProblem> {
  checkTable('prepareSeries', given);
  checkOptions('prepareSeries', options, rules.prepareSeriesOptions);
  if (typeof (options as Partial<PrepareSeriesOptions> | undefined)?.target !== 'string') {
    const names = listNames(given.columns.map(({ name }) => name));
    throw new HomegradError('invalidOption', `a series needs a target, the column to predict: one of ${names}`);
  }
  const work: WorkOptions = { signal: options.signal, onProgress: options.onProgress };
  const naming: DataWarning[] = [];
  const isCounted = isNumeric(asNumbers(findColumn(given, options.target, 'target')));
  const table = isCounted ? given : withTarget(given, options.target, naming);
  const targetColumn = findColumn(table, options.target, 'target');
  const series = await layOut(table, withGroup(table, options, targetColumn));
  const { core, time, group, clock, step, times, warnings } = series;
  const offered = chooseFields(table, series, options);
  const labels = offered[0].levels;
  const target = await addFields(series, table, offered, work);

  const subjects = await subjectsOf(table, series, targetColumn);
  const { split, parts, warning } = await splitSeries({ series, subjects, target, labels }, options);
  warnings.push(...naming, ...subjects.describe(split), ...(warning ? [warning] : []));
  const horizon = labels ? undefined : (options.horizon ?? 1);
  const window = core.call('setFrame', { window: options.window, horizon, parts });
  const plan = { step, window, horizon: horizon ?? 0, split, windows: { train: 0, validation: 0, test: 0 } };
  const { channels, scale, ...fitted } = core.call(
    'fitChannels',
    offered.map(({ name }) => name),
  );
  warnings.push(...fitted.warnings);

  const [trainEnds, validationEnds, testEnds] = chooseWindows(series, plan, channels.length, options);
  const answersAt = (ends: Int32Array): Int32Array => ends.map((end) => target[end]);
  warnings.push(...coverageWarnings(labels, answersAt(trainEnds), answersAt(testEnds)));
  const examples = async (ends: Int32Array): Promise<Dataset> => {
    const x = await cutWindows(series, ends, { plan, channels }, work);
    if (!horizon) return { x, y: { shape: [ends.length], data: answersAt(ends) } };
    const changes = following(target, ends, horizon).map(
      (value, i) => (value - target[ends[Math.floor(i / horizon)]]) / scale,
    );
    return { x, y: { shape: [ends.length, horizon], data: new Float32Array(changes) } };
  };
  const [data, validation] = [await examples(trainEnds), await examples(validationEnds)];
  const baselines = await fitBaselines(data, { classes: labels?.length, signal: work.signal });

  // A column with no channel need not be there when the model is used.
  const fields = offered.filter((_, index) => index === 0 || channels.some(({ column }) => column === index));
  const preprocessing: SeriesPreprocessing = {
    kind: 'series',
    version: 1,
    schema: schemaFor(table, series, fields),
    time,
    ...(group !== undefined && { group }),
    clock,
    maxGap: options.maxGap ?? DEFAULT_MAX_GAP,
    fields,
    channels: channels.map((channel) => ({ ...channel, column: fields.indexOf(offered[channel.column]) })),
    scale,
    plan,
    ...(split === 'time' &&
      time !== false && { learnedUntil: times.filter((_, i) => parts[i] < 2).reduce((a, b) => Math.max(a, b)) }),
    baselines,
  };
  const input = [window, channels.length];
  return {
    kind: 'series',
    plan,
    spec: labels ? classifier(input, labels.length) : forecaster(input, plan.horizon),
    fit: fitOptions(trainEnds.length, validation, labels ? 3e-3 : 1e-3),
    data,
    labels,
    preprocessing: preprocessing,
    warnings: [...readingWarnings(table), ...warnings],
    initialize: (model) => startFromLinear(model, baselines),
    score: (model, scoring = {}) => scoreWindows(model, { series, preprocessing, target, ends: testEnds }, scoring),
  };
}
