// How well a series' model does: its forecast or its classes against the truth, along the time that it was tested on.

import type { ClassScore, SeriesPreprocessing, SeriesReport } from 'homegrad/data';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { Card, Select } from '../../ui/index.js';
import { type Line, LineChart } from '../../workbench/index.js';
import type { ResultsProps } from '../sheets/flow.js';
import { Report } from '../sheets/report.js';
import { ClassCharts } from '../sheets/score-charts.js';
import { Bands, useRecording } from './parts.js';
import { type ChartedReport, orderingOf, type Setup } from './prepare.js';
import { splitName } from './setup.js';
import { along, axisOf, later, nameOf, recordingsOf, thinned, timeOf } from './traces.js';

const t = messages({
  en: {
    tested: 'Tested on',
    windows: (part: string, count: number) => `${part}: ${formatNumber(count)} windows`,
    sees: 'The model sees',
    steps: (count: number, step: string) => `${count} × ${step}`,
    forecasts: 'It forecasts',
    forecast: 'Forecast against the truth',
    classes: 'Classes against the truth',
    distance: 'Distance of the forecast',
    ahead: (steps: number) => `${steps} step${steps === 1 ? '' : 's'} ahead`,
    span: 'Steps to show',
    last: (count: number) => `The last ${count} steps`,
    whole: 'All test steps',
    truth: 'Truth',
    model: 'Model',
    linear: 'Linear baseline',
    trivial: 'Last value',
    row: 'Row',
  },
  zh: {
    tested: '测试数据',
    windows: (part: string, count: number) => `${part}：${formatNumber(count)} 个窗口`,
    sees: '模型看到',
    steps: (count: number, step: string) => `${count} × ${step}`,
    forecasts: '预测范围',
    forecast: '预测值与真实值',
    classes: '预测类别与真实类别',
    distance: '预测的提前量',
    ahead: (steps: number) => `提前 ${steps} 步`,
    span: '显示的范围',
    last: (count: number) => `最后 ${count} 步`,
    whole: '全部测试数据',
    truth: '真实',
    model: '模型',
    linear: '线性基线',
    trivial: '沿用上一个值',
    row: '行',
  },
});

const CLOSE_UP = 60;

/** The positions of the chosen recording's windows, and the control that chooses. */
function useWindows({ places }: SeriesReport): [number[], JSX.Element | false] {
  const [recording, control] = useRecording(recordingsOf(places));
  return [places.flatMap((place, i) => (nameOf(place) === recording ? i : [])), control];
}

function Forecast({ report, notes }: { report: ChartedReport; notes: SeriesPreprocessing }): JSX.Element {
  const { horizon } = notes.plan;
  const [windows, recordingControl] = useWindows(report);
  const [ahead, setAhead] = useState(1);
  const [isWhole, setWhole] = useState(false);

  const at = (values: ArrayLike<number>, window: number): number => values[window * horizon + ahead - 1];
  const shown = isWhole
    ? thinned(windows.length, (i) => at(report.actual, windows[i])).map((i) => windows[i])
    : windows.slice(-CLOSE_UP);
  const [times, [{ time }]] = [report.baselines?.localTimes ?? report.baselines?.times, report.places];
  const axis = typeof time === 'number' ? 'number' : time[2] === ':' ? 'timeOfDay' : 'date';
  const x = times
    ? along(
        shown.map((window) => at(times, window)),
        axis,
      )
    : shown.map((window) => later(axisOf(report.places[window].time), ahead, notes.clock));
  const line = (label: string, values: ArrayLike<number> | undefined, dashed = false): Line[] =>
    values ? [{ label, x, y: shown.map((window) => at(values, window)), dashed }] : [];
  const series = [
    ...line(t.truth, report.actual),
    ...line(t.model, report.predicted),
    ...line(t.linear, report.baselines?.linear, true),
    ...line(t.trivial, report.baselines?.trivial, true),
  ];
  const distances = Array.from({ length: horizon }, (_, i) => ({ value: i + 1, label: t.ahead(i + 1) }));
  const spans = [
    { value: false, label: t.last(CLOSE_UP) },
    { value: true, label: t.whole },
  ];
  const controls = (
    <>
      {recordingControl}
      {horizon > 1 && <Select label={t.distance} value={ahead} options={distances} onChange={setAhead} />}
      {windows.length > CLOSE_UP && <Select label={t.span} value={isWhole} options={spans} onChange={setWhole} />}
    </>
  );
  return (
    <Card title={t.forecast} actions={controls}>
      <LineChart
        series={series}
        xLabel={orderingOf(notes).time.join(', ') || t.row}
        yLabel={report.target}
        time={timeOf(axis)}
        height={320}
      />
    </Card>
  );
}

function Classes({ report }: { report: SeriesReport & ClassScore }): JSX.Element {
  const [windows, recordingControl] = useWindows(report);
  const bands = [
    { name: t.truth, codes: windows.map((i) => report.actual[i]) },
    { name: t.model, codes: windows.map((i) => report.predicted[i]) },
  ];
  const [first, last] = [windows[0], windows[windows.length - 1]].map((i) => report.places[i].time);
  return (
    <>
      <Card title={t.classes} actions={recordingControl}>
        <Bands labels={report.labels} bands={bands} span={[first, last]} />
      </Card>
      <div class="sheet-pairs">
        <ClassCharts score={report} />
      </div>
    </>
  );
}

export function Results(props: ResultsProps<Setup, ChartedReport>): JSX.Element {
  const { report, model } = props;
  const notes = model.preprocessing as SeriesPreprocessing;
  const { split, window, horizon, step } = notes.plan;
  const facts: [string, string][] = [
    [t.tested, t.windows(splitName(split), report.examples)],
    [t.sees, t.steps(window, step)],
  ];
  if (horizon > 0) facts.push([t.forecasts, t.steps(horizon, step)]);
  return (
    <Report {...props} facts={facts} trivial={horizon > 0 ? t.trivial : undefined}>
      {report.task === 'regression' ? <Forecast report={report} notes={notes} /> : <Classes report={report} />}
    </Report>
  );
}
