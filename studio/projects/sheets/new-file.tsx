// Gives a new file to a trained model, shows the first answers, and saves all of them as CSV.

import type { Model } from 'homegrad';
import {
  type AnswerTable,
  answerTable,
  type CsvCell,
  type DataWarning,
  type Table,
  type WorkOptions,
  writeCsv,
} from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { formatNumber, messages } from '../../base/i18n.js';
import { Button, Card, DataTable, download, DropZone, Notice, ProgressBar } from '../../ui/index.js';
import { ScoreCard } from '../../workbench/index.js';
import { answersName, errorIn, figure, formatOf, quantity } from './format.js';
import { numberedSheets, ReadingDetails, Refusal } from './reading.js';
import type { Reading } from './state.js';
import { readFor, type Scored, scoreUnseen, type Trial, type UnseenIn } from './unseen-score.js';
import { useWork } from './use-work.js';
import { Warnings } from './warnings.js';

const t = messages({
  en: {
    drop: 'Drop a file with the same columns',
    own: 'Try it on this project’s file',
    working: 'Predicting',
    download: 'Download CSV',
    count: (file: string, count: number) => `${formatNumber(count)} prediction${count === 1 ? '' : 's'} for ${file}`,
    outside: 'outside what was learnt',
    scored: 'This file holds the answers too, so here is how the model does on it.',
    seen: (seen: string, rows: string) =>
      `${seen} of this file’s ${rows} rows match rows of the file that the model learned from.`,
    leftOut: 'The score leaves them out.',
    noScore: 'That leaves too few new rows for a score. Results has the score on rows that it did not train on.',
    counted: 'This score counts them, so it flatters the model.',
    unknown: 'It is not known which rows this model learned from, so a score on this file may flatter it.',
    countSeen: 'Score all rows anyway',
  },
  zh: {
    drop: '拖入含有相同列的文件',
    own: '用本项目的文件试试',
    working: '正在预测',
    download: '下载 CSV',
    count: (file: string, count: number) => `${file} 的 ${formatNumber(count)} 条预测`,
    outside: '超出所学范围',
    scored: '此文件也含有答案，以下是模型在其上的表现。',
    seen: (seen: string, rows: string) => `此文件的 ${rows} 行中，有 ${seen} 行与模型所学文件中的行相同。`,
    leftOut: '评分不含这些行。',
    noScore: '新的行太少，无法评分。模型在未参与训练的行上的得分见“结果”。',
    counted: '此评分包含这些行，因此会偏高。',
    unknown: '无法得知此模型学过哪些行，因此在此文件上的评分可能偏高。',
    countSeen: '仍对所有行评分',
  },
});

const PREVIEW_ROWS = 10;

export interface Answers {
  /** What `predict` gave. */
  result: { outside: boolean[]; warnings: DataWarning[] };
  /** The name of the score's trivial baseline, where it is not the usual one. */
  trivial?: () => string;
  chart?: ComponentChildren;
}

/** The file may have columns named like those of the answers. The later of two such gets a number. */
function distinct(header: string[]): string[] {
  const taken = new Set<string>();
  for (let name of header) {
    while (taken.has(name)) name += '_2';
    taken.add(name);
  }
  return [...taken];
}

function save(file: File, answers: AnswerTable): void {
  const csv = writeCsv(
    distinct(answers.header),
    Array.from({ length: answers.rows }, (_, row) => answers.cells(row)),
  );
  // Without the byte order mark, Excel takes UTF-8 for the system's code page.
  download(answersName(file), new Blob(['\uFEFF', csv], { type: 'text/csv' }));
}

export interface UseProps {
  model: Model;
  /** The file that the model learned from. A forecast goes on from its end, and the rest can be tried on it. */
  own?: Trial;
  /** A shared model has none, since it learned from other people's rows too. */
  unseenIn?: UnseenIn;
}

interface Props extends UseProps {
  title: string;
  /** The column that the model predicts. */
  target: string;
  /** `table` is the file as `readFor` gives it. */
  answer: (model: Model, trial: Trial, table: Table | undefined, work: WorkOptions) => Promise<Answers>;
}

function Seen({ rows, seen, score, countsSeen, onCount }: Scored & Trial & { onCount: () => void }): JSX.Element {
  const outcome = countsSeen ? t.counted : score ? t.leftOut : t.noScore;
  const action = (
    <Button small onClick={onCount}>
      {t.countSeen}
    </Button>
  );
  return (
    <Notice kind={countsSeen ? 'warning' : 'info'} actions={!countsSeen && action}>
      {seen === undefined ? t.unknown : `${t.seen(formatNumber(seen), formatNumber(rows))} ${outcome}`}
    </Notice>
  );
}

export function NewFile({ title, target, model, own, answer, unseenIn }: Props): JSX.Element {
  const work = useWork(async (trial: Trial, options) => {
    // A file that cannot be scored may yet be answered, and `predict` says what is wrong with one that cannot.
    const table = (await readFor(model, trial, options)) ?? (await readFor(model, trial, options, target));
    const { result, ...extras } = await answer(model, trial, table, options);
    const scored = table && (await scoreUnseen(model, table, { ...trial, target, unseenIn }, options));
    const { outside, warnings } = result;
    return { model, ...extras, outside, warnings, answers: await answerTable(model, result), scored };
  });
  const { request, error, busy, progress, run } = work;
  // Answers belong to the model that gave them, and another model answers anew.
  const result = work.result?.model === model ? work.result : undefined;
  useEffect(() => request && run(request), [model]);
  const scored = result?.scored;
  const reading = request && {
    read: request.read,
    sheets: numberedSheets(request.file),
    onChange: (read: Reading) => run({ ...request, read }),
  };
  const format = formatOf(model, target);
  const text = (cell: CsvCell): string =>
    typeof cell === 'number' && !Number.isInteger(cell) ? figure(Number(cell.toFixed(4))) : String(cell ?? '');
  const shownRow = ([prediction, ...cells]: CsvCell[], isOutside: boolean): ComponentChildren[] => [
    <>
      {typeof prediction === 'number' ? quantity(prediction, format) : prediction}{' '}
      {isOutside && <span class="sheet-outside">{t.outside}</span>}
    </>,
    ...cells.map(text),
  ];
  // Predicting and scoring read the same file, and both tell of its flaws.
  const codes = new Set(result?.warnings.map(({ code }) => code));
  const isNew = ({ code }: DataWarning): boolean => code !== 'outsideTraining' || !codes.has(code);
  const told = [...(result?.warnings ?? []), ...(scored?.score?.warnings.filter(isNew) ?? [])];
  const warnings = [...new Map(told.map((warning) => [warning.message, warning])).values()];
  return (
    <>
      <Card title={title}>
        <div class={request ? 'sheet-slim' : undefined}>
          <DropZone label={t.drop} onFiles={([file]) => run({ file, read: {} })} />
        </div>
        {own && !request && <Button onClick={() => run(own)}>{t.own}</Button>}
        {busy && <ProgressBar {...progress} label={t.working} />}
        {reading && error !== undefined && <Refusal error={error} file={request.file} {...reading} />}
        {reading && <ReadingDetails {...reading} />}
        {request && result && (
          <>
            <Warnings warnings={warnings} />
            <div class="row sheet-spread">
              <strong role="status">{t.count(request.file.name, result.answers.rows)}</strong>
              <Button kind="primary" usesEntries={false} onClick={() => save(request.file, result.answers)}>
                {t.download}
              </Button>
            </div>
            {result.chart}
            <DataTable
              header={distinct(result.answers.header)}
              rows={result.outside
                .slice(0, PREVIEW_ROWS)
                .map((isOutside, i) => shownRow(result.answers.cells(i), isOutside))}
            />
          </>
        )}
      </Card>
      {request && scored && scored.seen !== 0 && (
        <Seen {...scored} {...request} onCount={() => run({ ...request, countsSeen: true })} />
      )}
      {scored?.score && (
        <>
          {scored.seen === 0 && <p class="note">{t.scored}</p>}
          <ScoreCard
            score={scored.score}
            baselines={result?.trivial && { trivial: result.trivial() }}
            formatError={errorIn(format)}
          />
        </>
      )}
    </>
  );
}
