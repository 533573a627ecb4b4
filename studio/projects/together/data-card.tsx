// Picks a participant's data and tries it against the task. Data that is refused never replaces what is stored.

import { type Invitation, openBudgetFor, type Site } from 'homegrad/federation';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

import { formatNumber, messages } from '../../base/i18n.js';
import type { Project } from '../../base/project.js';
import { ACCEPTED } from '../../camera/files.js';
import { Button, Card, DropZone, ErrorNotice, ProgressBar, useTask } from '../../ui/index.js';
import { numberedSheets, ReadingDetails, Refusal } from '../sheets/reading.js';
import '../sheets/sheets.css';
import { type Reading } from '../sheets/state.js';
import { useWork, type Work } from '../sheets/use-work.js';
import { Warnings } from '../sheets/warnings.js';
import { type BudgetChoice, budgetChoiceFor } from './budgets.js';
import { OddUnits } from './odd-units.js';
import { type Picked, restorePicked, type Source, sourceOf, storePicked } from './picked.js';
import { shareOf, suitableSample } from './samples.js';
import type { SampleName, State } from './state.js';

const t = messages({
  en: {
    title: 'Your data',
    table: 'Drop a CSV, Excel or JSON file',
    photos: 'Drop a folder for each class',
    arrays: 'Drop NumPy or IDX files',
    other: 'Drop other data',
    sample: 'Use a share of the sample',
    samples: { penguins: 'penguins', weather: 'days of weather', digits: 'handwritten digits' },
    share: (sample: string) => `A random share of the ${sample}`,
    files: (count: number) => `${formatNumber(count)} files`,
    rows: (count: number) => `${formatNumber(count)} example${count === 1 ? '' : 's'}`,
    heldOut: (count: number, split: Site['split']) =>
      `${formatNumber(count)} held out to score on, ${split === 'time' ? 'the latest ones, since the answers drift over time' : split === 'given' ? 'as your files part them' : 'chosen by their own contents'}.`,
    reading: 'Reading it on this device',
  },
  zh: {
    title: '你的数据',
    table: '拖入 CSV、Excel 或 JSON 文件',
    photos: '拖入按类别分好的文件夹',
    arrays: '拖入 NumPy 或 IDX 文件',
    other: '拖入其他数据',
    sample: '使用一份示例数据',
    samples: { penguins: '企鹅', weather: '天气', digits: '手写数字' },
    share: (sample: string) => `随机抽取的${sample}示例`,
    files: (count: number) => `${formatNumber(count)} 个文件`,
    rows: (count: number) => `${formatNumber(count)} 个样本`,
    heldOut: (count: number, split: Site['split']) =>
      `留出 ${formatNumber(count)} 个用于评分，${split === 'time' ? '答案随时间漂移，因此取最近的样本' : split === 'given' ? '按你的文件已有的划分' : '按样本自身的内容选取'}。`,
    reading: '正在此设备上读取',
  },
});

export interface Accepted {
  prepared: Site;
  source: Source;
  budget?: BudgetChoice;
}

type Request = Picked & { isStored?: boolean };
export type Picking = Work<Request, Accepted> & { run: (request: Request) => void };

/** It follows the data that the project has, also through an undo. */
export function usePicking(project: Project<State>, invitation: Invitation): Picking {
  const tried = useRef<State['data']>(undefined);
  const picking = useWork(async (picked: Request, work): Promise<Accepted> => {
    const source = await sourceOf(invitation, picked);
    const read = { ...source.read, ...work };
    const found = invitation.task.privacy && (await openBudgetFor(invitation, source.data, { read }));
    const prepared = await invitation.prepare(source.data, { ...read, budget: found });
    const budget = found && (await budgetChoiceFor(invitation, picked, found));
    work.signal.throwIfAborted();
    if (!picked.isStored) {
      await storePicked(project, picked);
      tried.current = project.state.peek().data;
    }
    return { prepared, source, budget };
  });
  const [{ run }, { data }] = [useTask(), project.state.value];
  useEffect(() => {
    if (data === tried.current) return;
    tried.current = data;
    void run(() => restorePicked(project)).then((picked) => picked && picking.run({ ...picked, isStored: true }));
  }, [data]);
  return data && data === tried.current ? picking : { ...picking, result: undefined };
}

const nameOf = ({ files, sample }: Picked): string =>
  sample ? t.share(t.samples[sample]) : files.length === 1 ? files[0].name : t.files(files.length);

export function DataCard({ invitation, picking }: { invitation: Invitation; picking: Picking }): JSX.Element {
  const { request, result, error, busy, progress, run } = picking;
  const [[sample, setSample], drawing] = [useState<SampleName>(), useTask()];
  useEffect(() => void suitableSample(invitation).then(setSample), [invitation]);
  const draw = (name: SampleName): void => void drawing.run(() => shareOf(name)).then((share) => share && run(share));

  const { kind } = invitation.task.data;
  const zone =
    kind === 'table'
      ? { label: t.table }
      : kind === 'photos'
        ? { label: t.photos, accept: ACCEPTED, multiple: true, folders: true }
        : { label: t.arrays, multiple: true };
  const reading = request &&
    kind === 'table' && {
      read: request.read,
      sheets: numberedSheets(request.files[0]),
      onChange: (read: Reading) => run({ ...request, read, isStored: false }),
    };
  const isBusy = busy || drawing.busy.value;
  return (
    <Card
      title={t.title}
      actions={sample && <Button small disabled={isBusy} onClick={() => draw(sample)} children={t.sample} />}
    >
      <div class={request ? 'sheet-slim' : undefined}>
        <DropZone {...zone} label={result ? t.other : zone.label} onFiles={(files) => run({ files, read: {} })} />
      </div>
      {isBusy && <ProgressBar {...progress} label={t.reading} />}
      <ErrorNotice error={drawing.error.value} />
      {error !== undefined &&
        (reading ? <Refusal error={error} file={request.files[0]} {...reading} /> : <ErrorNotice error={error} />)}
      {request && <OddUnits error={error} onChecked={() => run({ ...request, unitsChecked: true, isStored: false })} />}
      {request && result && (
        <>
          <p role="status" class="row sheet-spread">
            <strong>{nameOf(request)}</strong> <span class="muted">{t.rows(result.prepared.rows)}</span>
          </p>
          {result.prepared.heldOut > 0 && (
            <p class="note">{t.heldOut(result.prepared.heldOut, result.prepared.split)}</p>
          )}
          <Warnings warnings={result.prepared.warnings} />
        </>
      )}
      {reading && !request.sample && <ReadingDetails {...reading} />}
    </Card>
  );
}
