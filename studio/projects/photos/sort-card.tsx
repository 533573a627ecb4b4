// Sorts new photos into the model's classes, to look at and to download. They are not added to the project.

import { useSignal } from '@preact/signals';
import { type DataModel, type PhotoPrediction, predict, type WorkOptions, writeCsv } from 'homegrad/data';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

import { formatPercent } from '../../base/i18n.js';
import { checksumOf, copyOf, type Version } from '../../camera/copies.js';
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
import { Button, Card, download, DropZone, Notice, useTask } from '../../ui/index.js';
import { SIDE } from './photo-store.js';
import { newShapes } from './sample.js';
import { t } from './texts.js';

type Answer = Listed & PhotoPrediction & { isLearned: boolean };

interface Sorted {
  /** The one that gave the answers. */
  model: DataModel;
  answers: Answer[];
  skipped: Skipped[];
}

const THUMBNAIL_SIDE = 160;

interface Props {
  model: DataModel;
  /** The checksums of the photos that it was trained on. */
  learned?: readonly string[];
  /** Of the project that made their copies. */
  version?: Version;
  name: string;
  drawn: boolean;
}

async function sort({ model, learned, version }: Props, files: File[], work: Required<WorkOptions>): Promise<Sorted> {
  const [answers, known]: [Answer[], Set<string>] = [[], new Set(learned)];
  const read = async (file: Listed): Promise<Answer> => {
    const image = await file.open();
    const { predictions } = await predict<'photos'>(model, { image, label: '', name: file.path });
    const isLearned = known.size > 0 && known.has(await checksumOf((await copyOf(image, SIDE, 'cover', version)).file));
    return { ...file, ...predictions[0], isLearned };
  };
  const skipped = await eachPicture(await listFiles(files), work, read, (answer) => answers.push(answer));
  return { model, answers, skipped };
}

function csvOf(labels: readonly string[], answers: Answer[]): Blob {
  const round = (share: number): number => Number(share.toFixed(4));
  const isMixed = answers.some(({ isLearned }) => isLearned);
  const rows = answers.map(({ path, label, confidence, probabilities, isLearned }) => [
    path,
    label,
    ...[confidence, ...probabilities].map(round),
    ...(isMixed ? [isLearned ? 'yes' : 'no'] : []),
  ]);
  const header = ['file', 'prediction', 'confidence', ...labels.map((label) => `p(${label})`)];
  const text = writeCsv(isMixed ? [...header, 'trained on'] : header, rows);
  // The mark tells a spreadsheet that this is UTF-8.
  return new Blob(['\uFEFF', text], { type: 'text/csv' });
}

export function SortCard(props: Props): JSX.Element {
  const { model, name, drawn } = props;
  const [task, given, latest] = [useTask(), useSignal<File[] | Promise<File[]>>(), useSignal<Sorted>()];
  const start = (files: File[] | Promise<File[]>): void => void (given.value = files);
  const files = given.value;
  useLayoutEffect(() => {
    if (files)
      void task.run(async (work) => sort(props, await files, work)).then((made) => made && (latest.value = made));
  }, [model, files]);
  const sorted = latest.value?.model === model ? latest.value : undefined;
  const [labels, answers] = [model.labels ?? [], sorted?.answers ?? []];
  const learned = answers.filter(({ isLearned }) => isLearned).length;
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
      <SkippedFiles skipped={sorted?.skipped ?? []} />
      {learned > 0 && <Notice kind="warning">{t.someLearned(learned)}</Notice>}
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
                  {answer.isLearned && <p class="note">{t.learned}</p>}
                </li>
              )}
            </Gallery>
          </div>
        );
      })}
    </Card>
  );
}
