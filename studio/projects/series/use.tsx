// Uses a series' model on a new log: a forecast from its end, or a class for each of its steps.

import type { Model } from 'homegrad';
import {
  type CsvCell,
  predict,
  readTable,
  type SeriesPlace,
  type SeriesPredictions,
  type SeriesPreprocessing,
  type Table,
  type WorkOptions,
} from 'homegrad/data';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { LineChart } from '../../workbench/index.js';
import { cellOf } from '../sheets/format.js';
import { type Answers, NewFile, type UseProps } from '../sheets/new-file.js';
import type { Trial } from '../sheets/unseen-score.js';
import { Bands, useRecording } from './parts.js';
import { axisOf, columnOf, columnsOf, later, recordings, recordingsOf } from './traces.js';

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

function Onward(props: { result: Result<'regression'>; table: Table; notes: SeriesPreprocessing }): JSX.Element {
  const { result, table, notes } = props;
  const [recording, control] = useRecording(recordingsOf(result.predictions));
  const [named, target] = [notes.time, notes.fields[0].name].map((name) => columnOf(table, name));
  // The last rows of a log whose timer restarts are those of its last recording.
  const ahead = result.predictions.filter(({ group = '' }) => group === recording).slice(-notes.plan.horizon);
  // Where one column does not tell a row's time, the rows stay in order, and are counted back from the forecast.
  const isJoined = (notes as Partial<SeriesPreprocessing>).timeColumns?.at(1) !== undefined;
  const isCounted = isJoined || named?.format.timeOfDay === true || ahead[0].recording !== undefined;
  const time = isCounted ? undefined : named;
  const all = useMemo(() => recordings(table, time, columnsOf(table, notes.group)), [table, time]);

  const { rows = [], x = [] } = all.get(recording) ?? {};
  const count = Math.max(LEAST_HISTORY, notes.plan.window, 3 * notes.plan.horizon);
  const past = {
    x: x
      .slice(-count)
      .map((own, i, { length }) => (isCounted ? later(axisOf(ahead[0].time), i - length, notes.clock) : own)),
    y: rows.slice(-count).map((row) => (target && cellOf(target, row)) as number | null),
  };
  // The forecast sets out from the last known value.
  const last = past.y.findLastIndex((value) => value !== null);
  const series = [
    { label: t.history, ...past },
    {
      label: t.forecast,
      x: [...past.x.slice(last, last + 1), ...ahead.map((step) => axisOf(step.time))],
      y: [...past.y.slice(last, last + 1), ...ahead.map(({ prediction }) => prediction)],
    },
  ];
  return (
    <>
      {control && <div class="row">{control}</div>}
      <LineChart
        series={series}
        xLabel={notes.time || t.row}
        yLabel={notes.fields[0].name}
        time={notes.clock.unit !== 'number'}
      />
    </>
  );
}

function Labelled({ result: { predictions, labels } }: { result: Result<'classification'> }): JSX.Element {
  const [recording, control] = useRecording(recordingsOf(predictions));
  const steps = predictions.filter(({ group = '' }) => group === recording);
  const codes = steps.map(({ prediction }) => labels.indexOf(prediction));
  return (
    <>
      {control && <div class="row">{control}</div>}
      <Bands labels={labels} bands={[{ name: t.model, codes }]} span={[steps[0].time, steps.at(-1)?.time]} />
    </>
  );
}

async function answer(model: Model, { file, read }: Trial, work: WorkOptions): Promise<Answers> {
  const notes = model.preprocessing as SeriesPreprocessing;
  const result = await predict<'series'>(model, file, { read, ...work });

  const isGrouped = result.predictions.at(0)?.group !== undefined;
  const places = [...(isGrouped ? [notes.group].flat().map(String) : []), notes.time || 'step'];
  const place = ({ group, groups = [String(group)], time }: SeriesPlace): CsvCell[] =>
    isGrouped ? [...groups, time] : [time];
  const common = { count: result.predictions.length, warnings: result.warnings };
  if (result.task === 'classification') {
    const { labels, predictions } = result;
    return {
      ...common,
      header: ['prediction', ...places, 'row', ...labels.map((label) => `probability_${label}`)],
      row: (i) => {
        const { prediction, row, probabilities } = predictions[i];
        return [prediction, ...place(predictions[i]), row, ...probabilities.map((share) => Number(share.toFixed(4)))];
      },
      chart: <Labelled result={result} />,
    };
  }
  const table = await readTable(file, { ...read, ...work, schema: notes.schema });
  return {
    ...common,
    header: ['prediction', ...places, 'ahead'],
    row: (i) => {
      const step = result.predictions[i];
      return [Number(step.prediction.toPrecision(7)), ...place(step), step.ahead];
    },
    trivial: () => t.trivial,
    chart: <Onward result={result} table={table} notes={notes} />,
  };
}

export function Use(props: UseProps): JSX.Element {
  return <NewFile title={props.model.labels ? t.classifyTitle : t.forecastTitle} answer={answer} {...props} />;
}
