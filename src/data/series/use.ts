// Gives raw rows to a trained series model.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError, type Model } from '../../index.js';
import { asDataWarning } from '../columns/columns.js';
import type { TableSchema } from '../columns/types.js';
import { isTable, withDataset } from '../dataset.js';
import type { EncodedExamples, SavedEncoding } from '../kind.js';
import * as rules from '../option-rules.js';
import type { DataWarning } from '../problem.js';
import { keptOf } from '../table/later-rows.js';
import { readAs } from '../table/read.js';
import type { SeriesInput, SeriesPredictions, SeriesPreprocessing, SeriesReport, UseSeriesOptions } from './types.js';
import { advance, answersOf, examplesOf, placesOf, scoreWindows, type Windows } from './windows.js';

export async function schemaOf(model: SavedEncoding): Promise<TableSchema> {
  const preprocessing = { ...model.preprocessing, baselines: undefined };
  return (await sharedCore('series')).call('readSeriesModel', { preprocessing, purpose: 'score' }).schema;
}

/** Lends `use` the input's windows. With no rows to predict for, it has none. */
async function withWindows<T>(
  call: 'predict' | 'evaluate' | 'learn',
  [model, input, options]: [SavedEncoding & Partial<Model>, SeriesInput, UseSeriesOptions],
  use: (windows: Windows, warnings: DataWarning[]) => Promise<T>,
): Promise<T> {
  checkOptions(call, options, rules.useSeriesOptions);
  const purpose = ({ predict: options.windows, evaluate: 'score', learn: 'learn' } as const)[call];
  const saved = { preprocessing: { ...model.preprocessing, baselines: undefined }, input: model.spec?.input, purpose };
  const encoding = (await sharedCore('series')).call('readSeriesModel', saved);
  const reading = { ...options.read, signal: options.signal };
  const table = await readAs(input, encoding.schema, reading).catch(async (error: unknown) => {
    // Only a reading that keeps every row takes a table of none.
    const isEmpty = call === 'predict' && (error as HomegradError).code === 'invalidFile';
    const whole = isEmpty ? await readAs(input, encoding.schema, { ...reading, everyRow: true }) : undefined;
    if (whole?.rows !== 0) throw error;
    return whole;
  });
  return withDataset('series', table, options, async (core) => {
    if (table.rows === 0 && call === 'predict') return use({ core, encoding, ends: new Int32Array() }, []);
    core.call('openSeries', saved);
    await advance(core, { signal: options.signal });
    const { ends, warnings } = core.call('chooseWindows');
    return use({ core, encoding, ends }, [...(isTable(input) ? [] : table.warnings.map(asDataWarning)), ...warnings]);
  });
}

export const predict = (model: Model, input: SeriesInput, options: UseSeriesOptions = {}): Promise<SeriesPredictions> =>
  withWindows('predict', [model, input, options], async (windows, warnings): Promise<SeriesPredictions> => {
    const [{ core, ends, encoding }, { keep, read }] = [windows, options];
    const [{ horizon }, [{ levels: labels }]] = [encoding.plan, encoding.fields];
    const [answers] = await answersOf(windows, [async (x) => (await model.predict(x)).data], options);
    const placed = ends.length > 0 ? core.call('placeSeriesAnswers', ends) : undefined;
    const places = placed ? placesOf(placed.places) : [];
    const common = {
      outside: Array.from(placed?.outside ?? [], Boolean),
      ...(keep && { kept: await keptOf(input, placed?.places.rows ?? 0, { ...read, keep }) }),
      warnings: warnings.concat(placed?.warnings ?? []),
    };
    if (!labels) {
      const predictions = places.map((place, i) => ({ prediction: answers[i], ...place, ahead: 1 + (i % horizon) }));
      return { task: 'regression', predictions, ...common };
    }
    const predictions = places.map((place, i) => {
      const probabilities = [...answers.subarray(i * labels.length, (i + 1) * labels.length)];
      return { prediction: labels[probabilities.indexOf(Math.max(...probabilities))], ...place, probabilities };
    });
    return { task: 'classification', labels, predictions, ...common };
  });

export const evaluate = (model: Model, input: SeriesInput, options: UseSeriesOptions = {}): Promise<SeriesReport> =>
  withWindows('evaluate', [model, input, options], async (windows, warnings) => {
    const { baselines } = model.preprocessing as Partial<SeriesPreprocessing>;
    if (!baselines) throw new HomegradError('invalidFile', 'the model has lost its baselines; train it again');
    const report = await scoreWindows(model, windows, baselines, options);
    return { ...report, warnings: [...warnings, ...report.warnings] };
  });

export const encode = (
  model: SavedEncoding,
  input: SeriesInput,
  options: UseSeriesOptions = {},
): Promise<EncodedExamples> =>
  withWindows('learn', [model, input, options], async (windows, warnings) => ({
    ...(await examplesOf(windows, options)),
    warnings,
  }));
