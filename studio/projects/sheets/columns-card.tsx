// Lists a table's columns, and lets the user overrule their types or leave them out.

import { type ColumnFormat, type ColumnSummary, type ColumnType, inspectTable, type Table } from 'homegrad/data';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, DataTable, Details } from '../../ui/index.js';
import { type CommonSetup, namesIn } from './setup.js';
import { localTime, quantity } from './format.js';

const t = messages({
  en: {
    title: 'Columns',
    preview: 'First rows',
    number: 'Number',
    category: 'Category',
    date: 'Date',
    text: 'Free text',
    id: 'Id',
    idNote:
      'It identifies people or things, so the model neither learns from it nor keeps its values. As a category, they would be saved in the model.',
    target: 'Target',
    group: 'Group',
    time: 'Time',
    use: (name: string) => `Use ${name}`,
    typeOf: (name: string) => `Type of ${name}`,
    range: (least: string, most: string) => `${least} to ${most}`,
    distinct: (count: number) => `${formatNumber(count)} different`,
    missing: (count: number) => `${formatNumber(count)} missing`,
    more: (count: number) => `Show more (${formatNumber(count)} left)`,
  },
  zh: {
    title: '列',
    preview: '前几行',
    number: '数字',
    category: '类别',
    date: '日期',
    text: '自由文本',
    id: '编号',
    idNote: '此列用于识别人或物，因此模型既不从中学习，也不保存其取值。若改为类别，这些取值会存入模型。',
    target: '目标',
    group: '分组',
    time: '时间',
    use: (name: string) => `使用 ${name}`,
    typeOf: (name: string) => `${name} 的类型`,
    range: (least: string, most: string) => `${least} 至 ${most}`,
    distinct: (count: number) => `${formatNumber(count)} 种取值`,
    missing: (count: number) => `缺失 ${formatNumber(count)} 个`,
    more: (count: number) => `显示更多（还有 ${formatNumber(count)} 列）`,
  },
});

const TYPES: ColumnType[] = ['number', 'category', 'date', 'text', 'id'];
const PAGE = 50;
const NAMED_LEVELS = 4;

/** Whether a summary's text is an instant, which it gives in UTC. */
const isInstant = (type: ColumnType, format: ColumnFormat): boolean => type === 'date' && !format.timeOfDay;

const dateText = (utc: string, format: ColumnFormat): string =>
  localTime(Date.parse(utc), format)
    .replace(/(T00:00)?:00\.000$|\.000$/, '')
    .replace('T', ' ');

function describe({ type, min, max, top, distinct, missing }: ColumnSummary, format: ColumnFormat): string {
  const text = (value: number | string): string =>
    typeof value === 'number' ? quantity(value, format) : isInstant(type, format) ? dateText(value, format) : value;
  const parts: string[] = [];
  if (min !== undefined && max !== undefined) parts.push(t.range(text(min), text(max)));
  else if (top?.length && top.length <= NAMED_LEVELS) parts.push(top.map(({ value }) => value).join(', '));
  else if (distinct) parts.push(t.distinct(distinct));
  if (missing > 0) parts.push(t.missing(missing));
  return parts.join(' · ');
}

function Spread({ histogram, top }: ColumnSummary): JSX.Element {
  const counts = histogram ?? top?.map(({ count }) => count) ?? [];
  const most = Math.max(1, ...counts);
  return (
    <svg viewBox={`0 0 ${Math.max(1, counts.length)} 1`} preserveAspectRatio="none" aria-hidden="true">
      {counts.map((count, i) => (
        <rect key={i} x={i + 0.08} width={0.84} y={1 - count / most} height={count / most} />
      ))}
    </svg>
  );
}

interface Props {
  table: Table;
  setup: CommonSetup;
  onIgnore: (names: string[]) => void;
  onType: (name: string, type: ColumnType) => void;
}

export function ColumnsCard({ table, setup, onIgnore, onType }: Props): JSX.Element {
  const [count, setCount] = useState(PAGE);
  const { columns, preview } = useMemo(
    () => inspectTable({ ...table, columns: table.columns.slice(0, count) }),
    [table, count],
  );
  const { ignore } = setup;
  const cellText = (cell: string | number | null, position: number): string => {
    const { type, format } = table.columns[position];
    if (typeof cell === 'number') return quantity(cell, format, (value) => String(Number(value?.toPrecision(15))));
    return cell !== null && isInstant(type, format) ? dateText(cell, format) : (cell ?? '');
  };
  return (
    <Card title={t.title}>
      <ul class="sheet-columns">
        {columns.map((column, position) => {
          const { name, type } = column;
          const role = (['target', 'group', 'time'] as const).find((key) => namesIn(setup[key]).includes(name));
          const isUsable = type !== 'text' && type !== 'id';
          return (
            <li key={name}>
              <label>
                <input
                  type="checkbox"
                  aria-label={t.use(name)}
                  checked={role !== undefined || (isUsable && !ignore.includes(name))}
                  disabled={role !== undefined || !isUsable}
                  onChange={({ currentTarget }) =>
                    onIgnore(currentTarget.checked ? ignore.filter((other) => other !== name) : [...ignore, name])
                  }
                />
                <strong>{name}</strong>
                {role && <span class="sheet-role">{t[role]}</span>}
              </label>
              <select
                aria-label={t.typeOf(name)}
                value={type}
                onChange={({ currentTarget }) => onType(name, currentTarget.value as ColumnType)}
              >
                {TYPES.map((value) => (
                  <option key={value} value={value}>
                    {t[value]}
                  </option>
                ))}
              </select>
              <span class="muted">{describe(column, table.columns[position].format)}</span>
              <Spread {...column} />
              {type === 'id' && !role && <p class="note">{t.idNote}</p>}
            </li>
          );
        })}
      </ul>
      {count < table.columns.length && (
        <Button onClick={() => setCount(count + PAGE)}>{t.more(table.columns.length - count)}</Button>
      )}
      <Details title={t.preview}>
        <DataTable header={columns.map(({ name }) => name)} rows={preview.map((row) => row.map(cellText))} />
      </Details>
    </Card>
  );
}
