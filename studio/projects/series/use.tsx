// Uses a series' model on a new log: a forecast from its end, or a class for each of its steps.

import type { Model } from 'homegrad';
import {
  predict,
  type SeriesPredictions,
  type SeriesPreprocessing,
  type SeriesTraces,
  type Table,
  type WorkOptions,
} from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../../base/i18n.js';
import { LineChart } from '../../workbench/index.js';
import { type Answers, NewFile, type UseProps } from '../sheets/new-file.js';
import type { Trial } from '../sheets/unseen-score.js';
import { Bands, useRecording } from './parts.js';
import { orderingOf, timelineOf, tracesOf } from './prepare.js';
import { along, axisOf, columnOf, nameOf, nextAfter, pointsOf, recordingsOf, timeOf } from './traces.js';

const t = messages({
  en: {
    forecastTitle: 'Forecast from a log',
    classifyTitle: 'Classify a new log',
    history: 'So far',
    forecast: 'Forecast',
    model: 'Model',
    row: 'Row',
    trivial: 'Last value',
  },
  zh: {
    forecastTitle: '根据记录做预测',
    classifyTitle: '对新记录分类',
    history: '已有数据',
    forecast: '预测',
    model: '模型',
    row: '行',
    trivial: '沿用上一个值',
  },
});

const LEAST_HISTORY = 40;

type Result<Task> = Extract<SeriesPredictions, { task: Task }>;

interface OnwardProps {
  result: Result<'regression'>;
  table: Table;
  traces: SeriesTraces;
  notes: SeriesPreprocessing;
}

function Onward({ result, table, traces: { axis, recordings }, notes }: OnwardProps): JSX.Element | null {
  const [recording, control] = useRecording(recordingsOf(result.predictions));
  const target = columnOf(table, notes.fields[0].name);
  const ahead = result.predictions.filter((step) => nameOf(step) === recording);
  const end = table.sourceRows.indexOf(ahead[0].row);
  const trace = recordings.find(({ rows }) => rows.includes(end));
  if (!trace || !target || !('values' in target)) return null;

  const count = Math.max(LEAST_HISTORY, notes.plan.window, 3 * notes.plan.horizon);
  const points = pointsOf(trace, target.values).slice(-count);
  const past = {
    x: along(
      points.map(({ time }) => time),
      axis,
    ),
    y: points.map(({ y }) => y),
  };
  // The forecast sets out from the last known value.
  const last = past.y.findLastIndex((value) => !Number.isNaN(value));
  let latest = past.x[last] ?? past.x[0];
  const future = ahead.map(
    ({ time }) => (latest = axis === 'timeOfDay' ? nextAfter(latest, axisOf(time)) : Math.max(latest, axisOf(time))),
  );
  const series = [
    { label: t.history, ...past },
    {
      label: t.forecast,
      x: [...past.x.slice(last, last + 1), ...future],
      y: [...past.y.slice(last, last + 1), ...ahead.map(({ prediction }) => prediction)],
    },
  ];
  return (
    <>
      {control && <div class="row">{control}</div>}
      <LineChart
        series={series}
        xLabel={orderingOf(notes).time.join(', ') || t.row}
        yLabel={notes.fields[0].name}
        time={timeOf(axis)}
      />
    </>
  );
}

function Labelled({ result: { predictions, labels } }: { result: Result<'classification'> }): JSX.Element {
  const [recording, control] = useRecording(recordingsOf(predictions));
  const steps = predictions.filter((step) => nameOf(step) === recording);
  const codes = steps.map(({ prediction }) => labels.indexOf(prediction));
  return (
    <>
      {control && <div class="row">{control}</div>}
      <Bands labels={labels} bands={[{ name: t.model, codes }]} span={[steps[0].time, steps.at(-1)?.time]} />
    </>
  );
}

async function answer(
  model: Model,
  { file, read }: Trial,
  table: Table | undefined,
  work: WorkOptions,
): Promise<Answers> {
  const notes = model.preprocessing as SeriesPreprocessing;
  const result = await predict<'series'>(model, file, { read, ...work });
  if (result.predictions.length === 0) return { result };
  if (result.task === 'classification') return { result, chart: <Labelled result={result} /> };
  const traces = table && (await tracesOf(table, { ...timelineOf(table, notes), signal: work.signal }));
  return { result, trivial: () => t.trivial, chart: traces && <Onward {...{ result, table, traces, notes }} /> };
}

export function Use(props: UseProps): JSX.Element {
  const { labels, preprocessing } = props.model;
  const [{ name }] = (preprocessing as SeriesPreprocessing).fields;
  return <NewFile title={labels ? t.classifyTitle : t.forecastTitle} target={name} answer={answer} {...props} />;
}
