// The target of a series, its times and recordings, and how it is cut into windows.

import type { Problem, SeriesPlan, SeriesPreprocessing, Table } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatNumber, messages } from '../../base/i18n.js';
import { Details, Field, NumberInput, Select } from '../../ui/index.js';
import type { SetupProps } from '../sheets/flow.js';
import { optionsOf } from '../sheets/format.js';
import { guessTarget, hasColumn } from '../sheets/guess.js';
import type { ChartedProblem, Setup } from './prepare.js';

const t = messages({
  en: {
    target: 'Column to predict',
    task: 'Task',
    regression: 'Forecast it',
    classification: 'Classify by it',
    horizon: 'Steps to forecast',
    timeColumn: 'Column of times',
    rowOrder: 'None: the rows are in order',
    groupColumn: 'Column of recordings',
    oneRecording: 'None: there is one',
    found: (column: string) => `Automatic: ${column}`,
    details: 'Windows and split',
    auto: 'Automatic',
    window: 'Steps that the model sees',
    step: 'Length of a step',
    stepHint: 'A longer one, such as 15min, averages the rows.',
    maxGap: 'Longest gap to fill, in steps',
    split: 'Part to test on',
    time: 'The latest steps',
    group: 'Whole recordings',
    runs: 'The end of each run of a class',
    plan: ({ window, step, windows }: SeriesPlan) =>
      `The model sees ${window} steps of ${step}. It trains on ${formatNumber(windows.train)} windows and is tested on ${formatNumber(windows.test)}.`,
  },
  zh: {
    target: '要预测的列',
    task: '任务',
    regression: '预测未来的值',
    classification: '按此列分类',
    horizon: '预测的步数',
    timeColumn: '时间所在的列',
    rowOrder: '无：各行已按顺序排列',
    groupColumn: '区分各段记录的列',
    oneRecording: '无：只有一段记录',
    found: (column: string) => `自动：${column}`,
    details: '窗口与划分',
    auto: '自动',
    window: '模型看到的步数',
    step: '每步的时长',
    stepHint: '较长的步长（如 15min）会对各行取平均。',
    maxGap: '最多填补的间断步数',
    split: '用于测试的部分',
    time: '最新的时间步',
    group: '整段记录',
    runs: '每段同类数据的末尾',
    plan: ({ window, step, windows }: SeriesPlan) =>
      `模型每次看 ${window} 步，每步 ${step}。用 ${formatNumber(windows.train)} 个窗口训练，用 ${formatNumber(windows.test)} 个测试。`,
  },
});

const TIME_NAME = /^(t|ts|time ?stamp|time|epoch|seconds|millis|year|frame|step|时间)($|[ _([])/i;
const GROUP_NAME = /^(subject|user|person|participant|recording|session|trial|device|station)($|[ _]?id$)/i;

export const splitName = (split: SeriesPlan['split']): string => t[split];

/** With no column of recordings named, the library takes the columns that tell them apart. */
export const foundGroups = (problem: Problem | undefined): string[] =>
  [(problem?.preprocessing as SeriesPreprocessing | undefined)?.group || []].flat();

export function suit(table: Table, earlier?: Setup): Setup {
  const { columns } = table;
  const kept = <Name,>(name: Name): Name | undefined => (hasColumn(table, name) ? name : undefined);
  const isAlike = hasColumn(table, earlier?.target);
  const free = columns.filter(({ name }) => name !== earlier?.target);
  // Having no column of times or of recordings is a choice too.
  const time =
    isAlike && earlier?.time === false
      ? undefined
      : (kept(earlier?.time) ??
        (free.find(({ type }) => type === 'date') ?? free.find(({ name }) => TIME_NAME.test(name)))?.name);
  const group =
    isAlike && earlier?.group === undefined
      ? undefined
      : (kept(earlier?.group) ?? free.find(({ name }) => GROUP_NAME.test(name))?.name);
  const target = kept(earlier?.target) ?? guessTarget(columns.filter(({ name }) => name !== time && name !== group));
  const ignore = earlier?.ignore.filter((name) => name !== target && hasColumn(table, name)) ?? [];
  const isNumber = columns.some(({ name, type }) => name === target && type === 'number');
  return {
    ...(isAlike && earlier),
    ...(!isNumber && { task: undefined, horizon: undefined }),
    ...(time !== (earlier?.time || undefined) && { step: undefined }),
    ...(group === undefined && earlier?.split === 'group' && { split: undefined }),
    target,
    time: time ?? false,
    group,
    ignore,
  };
}

/** Digits become a number, and an empty field leaves the choice to the library, which also checks the value. */
function StepInput({
  value,
  onChange,
}: {
  value: Setup['step'];
  onChange: (value: Setup['step']) => void;
}): JSX.Element {
  const read = (text: string): Setup['step'] => (text === '' ? undefined : Number(text) || text);
  return (
    <input
      key={value}
      type="text"
      defaultValue={String(value ?? '')}
      placeholder={t.auto}
      onChange={({ currentTarget }) => onChange(read(currentTarget.value.trim()))}
    />
  );
}

export function SetupFields({ table, setup, problem, onChange }: SetupProps<Setup, ChartedProblem>): JSX.Element {
  const { target, time, group } = setup;
  const free = (role: string | false | undefined, types?: string[]): string[] =>
    table.columns
      .filter(
        ({ name, type }) => name === role || (![target, time, group].includes(name) && (types?.includes(type) ?? true)),
      )
      .map(({ name }) => name);
  const isNumber = table.columns.some(({ name, type }) => name === target && type === 'number');
  const task = setup.task ?? (!isNumber || problem?.labels ? 'classification' : 'regression');
  const found = group === undefined ? foundGroups(problem).join(', ') : undefined;
  const splits = [
    'time',
    ...((group ?? found) ? ['group'] : []),
    ...(task === 'classification' ? ['runs'] : []),
  ] as SeriesPlan['split'][];
  const anew = { task: undefined, horizon: undefined, split: undefined };
  const optional = (name: 'window' | 'maxGap') => ({
    value: setup[name],
    step: 1,
    placeholder: t.auto,
    onChange: (value: number) => onChange({ [name]: value }),
    onClear: () => onChange({ [name]: undefined }),
  });
  return (
    <>
      <div class="sheet-fields">
        <Field label={t.target}>
          <Select
            value={target}
            options={optionsOf(free(target))}
            onChange={(name) =>
              onChange({ ...anew, target: name, ignore: setup.ignore.filter((other) => other !== name) })
            }
          />
        </Field>
        {isNumber && (
          <Field label={t.task}>
            <Select
              value={task}
              options={(['regression', 'classification'] as const).map((value) => ({ value, label: t[value] }))}
              onChange={(value) => onChange({ ...anew, task: value })}
            />
          </Field>
        )}
        {task === 'regression' && (
          <Field label={t.horizon}>
            <NumberInput
              value={setup.horizon ?? 1}
              min={1}
              max={1024}
              step={1}
              onChange={(horizon) => onChange({ horizon })}
            />
          </Field>
        )}
        <Field label={t.timeColumn}>
          <Select
            value={time || ''}
            options={[{ value: '', label: t.rowOrder }, ...optionsOf(free(time, ['date', 'number', 'id']))]}
            onChange={(name) => onChange({ time: name || false })}
          />
        </Field>
        <Field label={t.groupColumn}>
          <Select
            value={group ?? ''}
            options={[{ value: '', label: found ? t.found(found) : t.oneRecording }, ...optionsOf(free(group))]}
            onChange={(name) => onChange({ group: name || undefined, split: undefined })}
          />
        </Field>
      </div>
      <Details title={t.details}>
        <div class="sheet-fields">
          <Field label={t.window}>
            <NumberInput {...optional('window')} min={1} max={4096} />
          </Field>
          <Field label={t.step} hint={t.stepHint}>
            <StepInput value={setup.step} onChange={(step) => onChange({ step })} />
          </Field>
          <Field label={t.maxGap}>
            <NumberInput {...optional('maxGap')} min={0} max={1024} />
          </Field>
          <Field label={t.split}>
            <Select
              value={setup.split}
              options={[{ value: undefined, label: t.auto }, ...splits.map((value) => ({ value, label: t[value] }))]}
              onChange={(split) => onChange({ split })}
            />
          </Field>
        </div>
      </Details>
      {problem && <p class="note">{t.plan(problem.plan)}</p>}
    </>
  );
}
