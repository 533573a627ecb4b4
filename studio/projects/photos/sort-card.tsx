// Sorts new photos into the model's classes, to look at and to download. They are not added to the project.

import { useSignal } from '@preact/signals';
import { type DataModel, type PhotoPrediction, predict, type WorkOptions, writeCsv } from 'homegrad/data';
import type { JSX } from 'preact';

import { formatPercent } from '../../app/i18n.js';
import { copyOf } from '../../camera/copies.js';
import {
  ACCEPTED,
  baseName,
  eachPicture,
  type Listed,
  listFiles,
  safeName,
  type Skipped,
  writeZip,
} from '../../camera/files.js';
import { Gallery, Picture, SkippedFiles, TaskStatus } from '../../camera/parts.js';
import { Button, Card, download, DropZone, useTask } from '../../ui/index.js';
import { newShapes } from './sample.js';
import { t } from './texts.js';

type Answer = Listed & PhotoPrediction;

interface Sorted {
  answers: Answer[];
  skipped: Skipped[];
}

const THUMBNAIL_SIDE = 160;

async function sort(model: DataModel, files: File[], work: Required<WorkOptions>): Promise<Sorted> {
  const answers: Answer[] = [];
  const skipped = await eachPicture(await listFiles(files), work, async (file) => {
    const { predictions } = await predict<'photos'>(model, { image: await file.open(), label: '', name: file.path });
    answers.push({ ...file, ...predictions[0] });
  });
  return { answers, skipped };
}

function csvOf(labels: readonly string[], answers: Answer[]): Blob {
  const round = (share: number): number => Number(share.toFixed(4));
  const rows = answers.map(({ path, label, confidence, probabilities }) => [
    path,
    label,
    ...[confidence, ...probabilities].map(round),
  ]);
  // The mark tells a spreadsheet that this is UTF-8.
  const text = writeCsv(['file', 'prediction', 'confidence', ...labels.map((label) => `p(${label})`)], rows);
  return new Blob(['\uFEFF', text], { type: 'text/csv' });
}

export function SortCard({ model, name, drawn }: { model: DataModel; name: string; drawn: boolean }): JSX.Element {
  const [task, sorted] = [useTask(), useSignal<Sorted | undefined>(undefined)];
  const labels = model.labels ?? [];
  const answers = sorted.value?.answers ?? [];
  const start = (files: File[] | Promise<File[]>): void =>
    void task.run(async (work) => (sorted.value = await sort(model, await files, work)));
  const saveZip = (): void =>
    void task.run(async (work) => {
      const placed = answers.map((file) => ({
        ...file,
        path: `${safeName(file.label)}/${safeName(baseName(file.path))}`,
      }));
      download(`${name}-sorted.zip`, await writeZip(placed, work));
    });
  const busy = task.busy.value;
  const actions = (
    <>
      {drawn && (
        <Button small disabled={busy} onClick={() => start(newShapes())}>
          {t.sortSample}
        </Button>
      )}
      {answers.length > 0 && (
        <>
          <Button small onClick={() => download(`${name}-sorted.csv`, csvOf(labels, answers))}>
            {t.csv}
          </Button>
          <Button small disabled={busy} onClick={saveZip}>
            {t.zip}
          </Button>
        </>
      )}
    </>
  );
  return (
    <Card title={t.sort} actions={actions} class="photos-sort">
      <DropZone multiple folders accept={ACCEPTED} disabled={busy} label={t.sortDrop} onFiles={start} />
      <TaskStatus task={task} label={t.sorting} />
      <SkippedFiles skipped={sorted.value?.skipped ?? []} />
      {labels.map((label) => {
        const own = answers.filter((answer) => answer.label === label).sort((a, b) => b.confidence - a.confidence);
        if (own.length === 0) return null;
        return (
          <div class="stack" key={label}>
            <h3>
              {label} <span class="muted">· {t.photos(own.length)}</span>
            </h3>
            <Gallery items={own} page={12}>
              {(answer) => (
                <li>
                  <Picture
                    id={answer}
                    alt={answer.path}
                    open={async () => (await copyOf(await answer.open(), THUMBNAIL_SIDE, 'cover')).file}
                  />
                  <p class="note">{formatPercent(answer.confidence, 0)}</p>
                </li>
              )}
            </Gallery>
          </div>
        );
      })}
    </Card>
  );
}
