// Controls for the options of readTable: all of them, or those that a refusal names as its cure.

import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { messages } from '../../base/i18n.js';
import { Details, ErrorNotice, Field, NumberInput, Select } from '../../ui/index.js';
import type { Reading } from './state.js';

const t = messages({
  en: {
    title: 'How the file is read',
    auto: 'Automatic',
    dateOrder: 'Order of dates',
    dayFirst: 'Day first: 31/12/2024',
    monthFirst: 'Month first: 12/31/2024',
    firstYear: 'Earliest year that two digits can mean',
    decimal: 'Decimal mark',
    point: 'Point: 1,234.5',
    decimalComma: 'Comma: 1.234,5',
    percent: 'Percentages',
    divide: '12% is 0.12',
    keepNumber: '12% is 12',
    separator: 'Separator',
    comma: 'Comma',
    semicolon: 'Semicolon',
    tab: 'Tab',
    bar: 'Bar',
    spaces: 'Spaces',
    header: 'Names of the columns',
    noHeader: 'There are none',
    inRow: (row: number) => `In row ${row}`,
    encoding: 'Encoding',
    longRows: 'Rows with too many cells',
    skip: 'Leave them out',
    keepFooter: 'Rows of totals',
    keep: 'Keep them as data',
    matchCase: 'Letter case',
    distinct: '“Aa” and “aa” differ',
    sheet: 'Sheet or table',
    missing: 'Also means missing',
    notMissing: 'Does not mean missing',
    list: (example: string) => `Such as ${example}`,
  },
  zh: {
    title: '文件的读取方式',
    auto: '自动',
    dateOrder: '日期顺序',
    dayFirst: '日在前：31/12/2024',
    monthFirst: '月在前：12/31/2024',
    firstYear: '两位数年份最早表示哪一年',
    decimal: '小数点',
    point: '句点：1,234.5',
    decimalComma: '逗号：1.234,5',
    percent: '百分数',
    divide: '12% 即 0.12',
    keepNumber: '12% 即 12',
    separator: '分隔符',
    comma: '逗号',
    semicolon: '分号',
    tab: '制表符',
    bar: '竖线',
    spaces: '空格',
    header: '列名',
    noHeader: '没有列名',
    inRow: (row: number) => `在第 ${row} 行`,
    encoding: '编码',
    longRows: '单元格过多的行',
    skip: '略过',
    keepFooter: '合计行',
    keep: '保留为数据',
    matchCase: '大小写',
    distinct: '区分“Aa”与“aa”',
    sheet: '工作表或表格',
    missing: '也表示缺失',
    notMissing: '不表示缺失',
    list: (example: string) => `例如 ${example}`,
  },
});

const ENCODINGS = ['UTF-8', 'GB18030', 'Big5', 'Shift_JIS', 'EUC-KR', 'Windows-1250', 'Windows-1251', 'Windows-1252'];
const HEADER_ROWS = 30;
const SHEETS = 12;
/** These may rename the columns, so the types that were given by name no longer apply. */
const RENAMING = ['sheet', 'header', 'separator', 'encoding'];
const LISTS = { missing: '-999; none', notMissing: 'NA; -' };

type Choice = [value: string | number | boolean, label: string];

/** For a workbook whose sheets' names are not known, as when it was refused. */
export const numberedSheets = (file: unknown): number[] =>
  file instanceof File && /\.xlsx$/i.test(file.name) ? Array.from({ length: SHEETS }, (_, i) => i + 1) : [];

function choices(sheets: (string | number)[]) {
  return {
    sheet: sheets.map((name): Choice => [name, String(name)]),
    dateOrder: [
      ['dmy', t.dayFirst],
      ['mdy', t.monthFirst],
    ],
    decimal: [
      ['.', t.point],
      [',', t.decimalComma],
    ],
    percent: [
      ['divide', t.divide],
      ['ignore', t.keepNumber],
    ],
    separator: [
      [',', t.comma],
      [';', t.semicolon],
      ['\t', t.tab],
      ['|', t.bar],
      [' ', t.spaces],
    ],
    header: [[false, t.noHeader], ...Array.from({ length: HEADER_ROWS }, (_, i): Choice => [i + 1, t.inRow(i + 1)])],
    encoding: ENCODINGS.map((name): Choice => [name, name]),
    longRows: [['skip', t.skip]],
    keepFooter: [[true, t.keep]],
    matchCase: [[true, t.distinct]],
  } satisfies Partial<Record<keyof Reading, Choice[]>>;
}

interface Props {
  read: Reading;
  sheets?: (string | number)[];
  onChange: (read: Reading) => void;
}

function Controls({ read, sheets = [], onChange, only }: Props & { only?: string[] }): JSX.Element {
  const all = choices(sheets);
  const shown = <Name extends string>(group: Record<Name, unknown>): Name[] =>
    (Object.keys(group) as Name[]).filter((name) => only?.includes(name) ?? true);
  const selects = shown(all).filter((name) => name !== 'sheet' || sheets.length > 1);
  return (
    <div class="sheet-fields">
      {selects.map((name) => {
        const list: Choice[] = all[name];
        return (
          <Field key={name} label={t[name]}>
            <Select
              value={String(read[name] ?? '')}
              options={[
                { value: '', label: t.auto },
                ...list.map(([value, label]) => ({ value: String(value), label })),
              ]}
              onChange={(text) =>
                onChange({
                  ...read,
                  ...(RENAMING.includes(name) && { types: undefined }),
                  [name]: list.find(([value]) => String(value) === text)?.[0],
                })
              }
            />
          </Field>
        );
      })}
      {(only?.includes('firstYear') ?? true) && (
        <Field label={t.firstYear}>
          <NumberInput
            value={read.firstYear}
            min={1000}
            max={9900}
            step={1}
            placeholder={t.auto}
            onChange={(firstYear) => onChange({ ...read, firstYear })}
            onClear={() => onChange({ ...read, firstYear: undefined })}
          />
        </Field>
      )}
      {shown(LISTS).map((name) => (
        <Field key={name} label={t[name]}>
          <input
            key={String(read[name])}
            type="text"
            defaultValue={read[name]?.join('; ') ?? ''}
            placeholder={t.list(LISTS[name])}
            onChange={({ currentTarget }) => {
              const words = currentTarget.value.split(/[;；]/).flatMap((word) => word.trim() || []);
              onChange({ ...read, [name]: words.length > 0 ? words : undefined });
            }}
          />
        </Field>
      ))}
    </div>
  );
}

export function ReadingDetails(props: Props): JSX.Element {
  return (
    <Details title={t.title}>
      <Controls {...props} />
    </Details>
  );
}

/** The reader's message, and a control for each option that it names. */
export function Refusal({ error, file, ...props }: Props & { error: unknown; file: unknown }): JSX.Element {
  const message = error instanceof Error ? error.message : '';
  const named = Array.from(message.matchAll(/option (\w+)/g), ([, name]) => name);
  // A column's type is changed far below this.
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => void box.current?.scrollIntoView({ block: 'nearest' }), [error]);
  return (
    <div ref={box} class="stack">
      {file instanceof File && <strong class="sheet-spread">{file.name}</strong>}
      <ErrorNotice error={error} />
      <Controls {...props} only={named} />
    </div>
  );
}
