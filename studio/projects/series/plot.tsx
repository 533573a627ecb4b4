// Draws one column of a log against time, coloured by class if there are classes.

import type { Table, TimelineOptions } from 'homegrad/data';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Card, Select } from '../../ui/index.js';
import { type Line, LineChart } from '../../workbench/index.js';
import type { SetupProps } from '../sheets/flow.js';
import { optionsOf } from '../sheets/format.js';
import { namesIn } from '../sheets/setup.js';
import { useWork } from '../sheets/use-work.js';
import { useRecording } from './parts.js';
import { type Setup, timelineOf, tracesOf } from './prepare.js';
import { along, columnOf, nameOf, pointsOf, recordingsOf, thinned, timeOf } from './traces.js';

const t = messages({
  en: { title: 'Over time', column: 'Column to draw', row: 'Row' },
  zh: { title: '随时间的变化', column: '要绘制的列', row: '行' },
});

const MOST_COLOURS = 6;

export function Plot({ table, setup, problem }: Omit<SetupProps<Setup>, 'onChange'>): JSX.Element | null {
  const tracing = useWork(async (request: { table: Table; options: TimelineOptions }, work) => ({
    ...request,
    ...(await tracesOf(request.table, { ...request.options, signal: work.signal })),
  }));
  const { time, group, step } = setup;
  const options = problem ? timelineOf(table, problem.preprocessing) : { time, group, step };
  useEffect(() => tracing.run({ table, options }), [table, JSON.stringify(options)]);
  // The last traces stay up while the next are on the way.
  const last = useRef(tracing.result);
  if (!tracing.busy) last.current = tracing.result;
  const traces = last.current?.table === table ? last.current : undefined;
  const { axis = 'number', recordings = [] } = traces ?? {};

  const target = columnOf(table, setup.target);
  const [recording, recordingControl] = useRecording(recordingsOf(recordings));
  const [times, groups] = [options.time, options.group].map(namesIn);
  const numbers = table.columns.filter(({ name, type }) => type === 'number' && ![...times, ...groups].includes(name));
  const [chosen, choose] = useState<string>();
  const column = numbers.find(({ name }) => name === (chosen ?? setup.target)) ?? numbers.at(0);

  const series = useMemo((): Line[] => {
    const trace = recordings.find((each) => nameOf(each) === recording);
    if (!column || !('values' in column) || !trace) return [];
    const points = pointsOf(trace, column.values);
    const kept = thinned(points.length, (i) => points[i].y).map((i) => points[i]);
    const x = along(
      kept.map(({ time }) => time),
      axis,
    );
    const y = kept.map((point) => point.y);
    if (target?.type !== 'category' || target.levels.length > MOST_COLOURS) return [{ label: column.name, x, y }];
    // A run starts from the point before it, so that the line is unbroken.
    const classes = kept.map(({ row }) => target.codes[row]);
    return target.levels.map((label, code) => ({
      label,
      x,
      y: y.map((value, i) => (classes[i] === code || classes[i + 1] === code ? value : null)),
    }));
  }, [traces, recording, column, target]);
  if (!column || series.length === 0) return null;

  const controls = (
    <>
      <Select
        label={t.column}
        value={column.name}
        options={optionsOf(numbers.map(({ name }) => name))}
        onChange={choose}
      />
      {recordingControl}
    </>
  );
  return (
    <Card title={t.title} actions={controls}>
      <LineChart series={series} xLabel={times.join(', ') || t.row} yLabel={column.name} time={timeOf(axis)} />
    </Card>
  );
}
