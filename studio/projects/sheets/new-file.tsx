// Gives a new file to a trained model, shows the first answers, and saves all of them as CSV.

import { type CsvCell, type DataWarning, type Score, type WorkOptions, writeCsv } from 'homegrad/data';
import type { ComponentChildren, JSX } from 'preact';
import { formatNumber, messages } from '../../app/i18n.js';
import { Button, Card, DataTable, download, DropZone, ProgressBar } from '../../ui/index.js';
import { ScoreCard } from '../../workbench/index.js';
import { answersName, figure } from './format.js';
import { numberedSheets, ReadingDetails, Refusal } from './reading.js';
import { type Reading, TABLE_FILES } from './state.js';
import { useWork } from './use-work.js';
import { Warnings } from './warnings.js';

const t = messages({
  en: {
    drop: 'Drop a file with the same columns',
    own: 'Try it on this project’s file',
    working: 'Predicting',
    download: 'Download CSV',
    count: (file: string, count: number) => `${formatNumber(count)} prediction${count === 1 ? '' : 's'} for ${file}`,
    scored: 'This file holds the answers too, so here is how the model does on it.',
  },
  zh: {
    drop: '拖入含有相同列的文件',
    own: '用本项目的文件试试',
    working: '正在预测',
    download: '下载 CSV',
    count: (file: string, count: number) => `${file} 的 ${formatNumber(count)} 条预测`,
    scored: '此文件也含有答案，以下是模型在其上的表现。',
  },
});

const PREVIEW_ROWS = 10;

export interface Answers {
  header: string[];
  count: number;
  row: (index: number) => CsvCell[];
  warnings: DataWarning[];
  /** If the file holds the true answers. */
  score?: Score;
  /** The name of the score's trivial baseline, where it is not the usual one. */
  trivial?: () => string;
  chart?: ComponentChildren;
}

/** Scores a file if that can be done. Predictions stand without the true answers, or without enough of them. */
export async function scoreIfAnswered<Result>(scoring: Promise<Result>): Promise<Result | undefined> {
  try {
    return await scoring;
  } catch (error) {
    if ((error as { code?: string }).code === 'invalidData') return undefined;
    throw error;
  }
}

function save(file: File, { header, count, row }: Answers): void {
  const csv = writeCsv(
    header,
    Array.from({ length: count }, (_, index) => row(index)),
  );
  // Without the byte order mark, Excel takes UTF-8 for the system's code page.
  download(answersName(file), new Blob(['\uFEFF', csv], { type: 'text/csv' }));
}

/** A file to predict for, and how to read it. */
export interface Trial {
  file: File;
  read: Reading;
  /** The model learned from it, so a score on it would flatter the model. */
  isOwn?: boolean;
}

interface Props {
  title: string;
  /** The file that the model learned from. A forecast goes on from its end, and the rest can be tried on it. */
  own?: Trial;
  answer: (trial: Trial, work: WorkOptions) => Promise<Answers>;
}

export function NewFile({ title, own, answer }: Props): JSX.Element {
  const { request, result, error, busy, progress, run } = useWork(answer);
  const reading = request && {
    read: request.read,
    sheets: numberedSheets(request.file),
    onChange: (read: Reading) => run({ ...request, read }),
  };
  const text = (cell: CsvCell): string =>
    typeof cell === 'number' && !Number.isInteger(cell) ? figure(Number(cell.toFixed(8))) : String(cell ?? '');
  // Predicting and scoring read the same file, and both tell of its flaws.
  const warnings = [...new Map(result?.warnings.map((warning) => [warning.message, warning])).values()];
  return (
    <>
      <Card title={title}>
        <div class={request ? 'sheet-slim' : undefined}>
          <DropZone accept={TABLE_FILES} label={t.drop} onFiles={([file]) => run({ file, read: {} })} />
        </div>
        {own && !request && <Button onClick={() => run(own)}>{t.own}</Button>}
        {busy && <ProgressBar {...progress} label={t.working} />}
        {reading && error !== undefined && <Refusal error={error} file={request.file} {...reading} />}
        {reading && <ReadingDetails {...reading} />}
        {request && result && (
          <>
            <Warnings warnings={warnings} />
            <div class="row sheet-spread">
              <strong role="status">{t.count(request.file.name, result.count)}</strong>
              <Button kind="primary" onClick={() => save(request.file, result)}>
                {t.download}
              </Button>
            </div>
            {result.chart}
            <DataTable
              header={result.header}
              rows={Array.from({ length: Math.min(result.count, PREVIEW_ROWS) }, (_, i) => result.row(i).map(text))}
            />
          </>
        )}
      </Card>
      {result?.score && (
        <>
          <p class="note">{t.scored}</p>
          <ScoreCard score={result.score} baselines={result.trivial && { trivial: result.trivial() }} />
        </>
      )}
    </>
  );
}
