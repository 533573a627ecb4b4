// The target of a series, its times and recordings, and how it is cut into windows.

import { kindNamed, type SeriesPlan, type SeriesSummary, type Table } from 'homegrad/data';
import type { JSX } from 'preact';
import { formatNumber, messages } from '../../base/i18n.js';
import { Details, Field, NumberInput, Select } from '../../ui/index.js';
import type { SetupProps } from '../sheets/flow.js';
import { optionsOf } from '../sheets/format.js';
import { guessTarget, hasColumn } from '../sheets/guess.js';
import { namesIn } from '../sheets/setup.js';
import { type ChartedProblem, orderingOf, type Setup } from './prepare.js';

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
    found: (column: string) => `Automatic: ${column}`,
    more: (label: string) => `${label}: another`,
    none: 'None',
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
    found: (column: string) => `自动：${column}`,
    more: (label: string) => `${label}：另一列`,
    none: '无',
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

export const splitName = (split: SeriesPlan['split']): string => t[split];

/** Where the library cannot tell which column has the times: the first one of dates, or else the rows' order. */
const fallbackTime = ({ columns }: Table): Setup['time'] => columns.find(({ type }) => type === 'date')?.name ?? false;

export async function suit(table: Table, earlier?: Setup): Promise<Setup> {
  const { columns } = table;
  const isAlike = hasColumn(table, earlier?.target);
  const kept = <Names extends Setup['time']>(names: Names): Names | undefined =>
    namesIn(names).every((name) => hasColumn(table, name)) ? names : undefined;
  // The reader of a file of recordings has named its columns of steps and recordings.
  const given = (await kindNamed('table')).handOver?.(table, {})?.options as Pick<Setup, 'time' | 'group'> | undefined;
  // Having no column of times is a choice too.
  let time = (isAlike || earlier?.time ? kept(earlier?.time) : undefined) ?? given?.time;
  const group = kept(earlier?.group) ?? given?.group;
  // Any other refusal comes again when the problem is prepared, and is shown then.
  const found = (await (await kindNamed('series')).inspect(table, { time, group }).catch((error: unknown) => {
    if (time === undefined && String(error).includes('option time')) time = fallbackTime(table);
  })) as (SeriesSummary & { labelledBy?: string }) | undefined;
  const times = namesIn(found?.time ?? time);
  const free = columns.filter(({ name }) => !times.includes(name) && !namesIn(group).includes(name));
  const guess = (given && found?.labelledBy) ?? guessTarget(free, namesIn(found?.group));
  const target = earlier && isAlike ? earlier.target : guess;
  const ignore = earlier?.ignore.filter((name) => name !== target && hasColumn(table, name)) ?? [];
  const isNumber = columns.some(({ name, type }) => name === target && type === 'number');
  return {
    ...(isAlike && earlier),
    ...(!isNumber && { task: undefined, horizon: undefined }),
    ...(time !== earlier?.time && { step: undefined }),
    ...(group !== earlier?.group && earlier?.split === 'group' && { split: undefined }),
    target,
    time,
    group,
    ignore,
  };
}

interface FurtherProps {
  label: string;
  names: string[];
  /** The columns that have no part yet. */
  free: string[];
  onChange: (names: string[]) => void;
}

/** A field for each column after the first, and one to add another. */
function FurtherColumns({ label, names, free, onChange }: FurtherProps): JSX.Element {
  const further = names.length > 0 && free.length > 0 ? [...names.slice(1), ''] : names.slice(1);
  return (
    <>
      {further.map((own, i) => (
        <Field key={i} label={t.more(label)}>
          <Select
            value={own}
            options={[{ value: '', label: t.none }, ...optionsOf(own ? [own, ...free] : free)]}
            onChange={(name) => onChange(names.toSpliced(i + 1, 1, name).filter(Boolean))}
          />
        </Field>
      ))}
    </>
  );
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
  const [{ target }, times, groups] = [setup, namesIn(setup.time), namesIn(setup.group)];
  const used = problem && orderingOf(problem.preprocessing);
  const taken = [target, ...times, ...groups];
  const free = (own?: string, others: string[] = []): string[] =>
    table.columns
      .map(({ name }) => name)
      .filter((name) => name === own || !(taken.includes(name) || others.includes(name)));
  const automatic = (isChosen: boolean, found: string[] = []): string =>
    isChosen || found.length === 0 ? t.auto : t.found(found.join(', '));
  const isNumber = table.columns.some(({ name, type }) => name === target && type === 'number');
  const task = setup.task ?? (!isNumber || problem?.labels ? 'classification' : 'regression');
  const splits = [
    'time',
    ...(groups.length > 0 || used?.group.length ? ['group'] : []),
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
            options={optionsOf(free(target, used?.time))}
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
          <Select<string | false>
            value={setup.time === false ? false : (times[0] ?? '')}
            options={[
              { value: '', label: automatic(setup.time !== undefined, used?.time) },
              { value: false, label: t.rowOrder },
              ...optionsOf(free(times[0])),
            ]}
            onChange={(name) => onChange({ time: name === '' ? undefined : name })}
          />
        </Field>
        <Field label={t.groupColumn}>
          <Select
            value={groups[0] ?? ''}
            options={[{ value: '', label: automatic(groups.length > 0, used?.group) }, ...optionsOf(free(groups[0]))]}
            onChange={(name) => onChange({ group: name || undefined, split: undefined })}
          />
        </Field>
        <FurtherColumns
          label={t.groupColumn}
          names={groups}
          free={free(undefined, used?.time)}
          onChange={(group) => onChange({ group })}
        />
      </div>
      <Details title={t.details}>
        <div class="sheet-fields">
          <FurtherColumns label={t.timeColumn} names={times} free={free()} onChange={(time) => onChange({ time })} />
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
