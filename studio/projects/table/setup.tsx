// The target of a table, and how its rows are split.

import type { Table } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatPercent, messages } from '../../base/i18n.js';
import { Field, Select } from '../../ui/index.js';
import type { SetupProps } from '../sheets/flow.js';
import { optionsOf } from '../sheets/format.js';
import { guessTarget, hasColumn } from '../sheets/guess.js';

const t = messages({
  en: {
    target: 'Column to predict',
    task: 'Kind of answer',
    classification: 'A class',
    regression: 'A number',
    split: 'Rows to test on',
    auto: 'Automatic',
    group: 'Whole groups',
    time: 'The latest rows',
    autoHint: 'Random rows, unless there are ids, copies or a drift over time, or the file has a test part.',
    groupHint: 'For several rows from each person, shop or machine.',
    timeHint: 'For a model that will be used on later rows.',
    groupColumn: 'Column of groups',
    timeColumn: 'Column of times',
    test: 'Share to test on',
  },
  zh: {
    target: '要预测的列',
    task: '答案的类型',
    classification: '类别',
    regression: '数值',
    split: '用于测试的行',
    auto: '自动',
    group: '整组留出',
    time: '最新的行',
    autoHint: '随机抽取；若有编号、副本、随时间的漂移，或文件自带测试部分，则据此划分。',
    groupHint: '适用于同一个人、门店或机器有多行的数据。',
    timeHint: '适用于要对未来数据做预测的模型。',
    groupColumn: '分组所在的列',
    timeColumn: '时间所在的列',
    test: '测试所占比例',
  },
});

const TEST_SHARES = [0.1, 0.2, 0.3, 0.4, 0.5];

export interface Setup {
  target: string;
  task?: 'classification' | 'regression';
  ignore: string[];
  group?: string;
  time?: string;
  test?: number;
}

export function suit(table: Table, earlier?: Setup): Setup {
  const target = earlier && hasColumn(table, earlier.target) ? earlier.target : guessTarget(table.columns);
  const kept = (name?: string): string | undefined => (name !== target && hasColumn(table, name) ? name : undefined);
  const keepsTask = table.columns.some(({ name, type }) => name === earlier?.target && type === 'number');
  return {
    ...earlier,
    target,
    task: keepsTask ? earlier?.task : undefined,
    ignore: earlier?.ignore.filter(kept) ?? [],
    group: kept(earlier?.group),
    time: kept(earlier?.time),
  };
}

export const splitOf = ({ group, time }: Setup): 'auto' | 'group' | 'time' =>
  group !== undefined ? 'group' : time !== undefined ? 'time' : 'auto';

export function SetupFields({ table, setup, problem, onChange }: SetupProps<Setup>): JSX.Element {
  const { target, task, ignore, test = 0.2 } = setup;
  const named = (...types: string[]): string[] =>
    types.flatMap((wanted) =>
      table.columns.filter(({ name, type }) => type === wanted && name !== target).map(({ name }) => name),
    );
  const candidates = { group: named('id', 'category', 'number', 'text', 'date'), time: named('date', 'number') };
  const splits = (['auto', 'group', 'time'] as const).filter((way) => way === 'auto' || candidates[way].length > 0);
  const split = splitOf(setup);
  const isNumber = table.columns.some(({ name, type }) => name === target && type === 'number');
  const retarget = (name: string): void => {
    const other = (column?: string): string | undefined => (column === name ? undefined : column);
    onChange({
      target: name,
      task: undefined,
      ignore: ignore.filter(other),
      group: other(setup.group),
      time: other(setup.time),
    });
  };
  return (
    <div class="sheet-fields">
      <Field label={t.target}>
        <Select value={target} options={optionsOf(table.columns.map(({ name }) => name))} onChange={retarget} />
      </Field>
      {isNumber && (
        <Field label={t.task}>
          <Select
            value={task ?? (problem?.labels ? 'classification' : 'regression')}
            options={(['classification', 'regression'] as const).map((value) => ({ value, label: t[value] }))}
            onChange={(value) => onChange({ task: value })}
          />
        </Field>
      )}
      <Field label={t.split} hint={t[`${split}Hint`]}>
        <Select
          value={split}
          options={splits.map((value) => ({ value, label: t[value] }))}
          onChange={(way) =>
            onChange({
              group: way === 'group' ? candidates.group[0] : undefined,
              time: way === 'time' ? candidates.time[0] : undefined,
            })
          }
        />
      </Field>
      {split !== 'auto' && (
        <Field label={t[`${split}Column`]}>
          <Select
            value={setup[split] ?? ''}
            options={optionsOf(candidates[split])}
            onChange={(name) => onChange({ [split]: name })}
          />
        </Field>
      )}
      <Field label={t.test}>
        <Select
          value={String(test)}
          options={TEST_SHARES.map((share) => ({ value: String(share), label: formatPercent(share, 0) }))}
          onChange={(share) => onChange({ test: Number(share) })}
        />
      </Field>
    </div>
  );
}
