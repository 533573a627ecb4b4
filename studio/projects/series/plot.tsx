// Draws one column of a log against time, coloured by class if there are classes.

import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Card, Select } from '../../ui/index.js';
import { type Line, LineChart } from '../../workbench/index.js';
import type { SetupProps } from '../sheets/flow.js';
import { optionsOf } from '../sheets/format.js';
import { useRecording } from './parts.js';
import type { Setup } from './prepare.js';
import { foundGroups } from './setup.js';
import { columnOf, columnsOf, recordings, thinned } from './traces.js';

const t = messages({
  en: { title: 'Over time', column: 'Column to draw', row: 'Row' },
  zh: { title: '随时间的变化', column: '要绘制的列', row: '行' },
});

const MOST_COLOURS = 6;

export function Plot({ table, setup, problem }: Omit<SetupProps<Setup>, 'onChange'>): JSX.Element | null {
  const [time, target] = [setup.time, setup.target].map((name) => columnOf(table, name));
  const groups = useMemo(() => columnsOf(table, setup.group ?? foundGroups(problem)), [table, setup.group, problem]);
  const all = useMemo(() => recordings(table, time, groups), [table, time, groups]);
  const [recording, recordingControl] = useRecording([...all.keys()]);
  const numbers = table.columns.filter(
    (column) => column.type === 'number' && column !== time && !groups.includes(column),
  );
  const [chosen, choose] = useState<string>();
  const column = numbers.find(({ name }) => name === (chosen ?? setup.target)) ?? numbers.at(0);

  const series = useMemo((): Line[] => {
    const { rows, x: times } = all.get(recording) ?? { rows: [], x: [] };
    if (!column || !('values' in column) || rows.length === 0) return [];
    const kept = thinned(rows.length, (i) => column.values[rows[i]]);
    const x = kept.map((i) => times[i]);
    const y = kept.map((i) => column.values[rows[i]]).map((value) => (Number.isNaN(value) ? null : value));
    if (target?.type !== 'category' || target.levels.length > MOST_COLOURS) return [{ label: column.name, x, y }];
    // A run starts from the point before it, so that the line is unbroken.
    const classes = kept.map((i) => target.codes[rows[i]]);
    return target.levels.map((label, code) => ({
      label,
      x,
      y: y.map((value, i) => (classes[i] === code || classes[i + 1] === code ? value : null)),
    }));
  }, [all, recording, column, target]);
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
      <LineChart series={series} xLabel={time?.name ?? t.row} yLabel={column.name} time={time?.type === 'date'} />
    </Card>
  );
}
