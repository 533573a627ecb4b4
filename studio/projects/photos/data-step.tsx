// Gathers photos into classes.

import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';

import { ACCEPTED } from '../../camera/files.js';
import { freeName, NameInput } from '../../camera/names.js';
import { Gallery, type Intake, RemoveButton, SkippedFiles, StoredPicture, TaskStatus } from '../../camera/parts.js';
import { acceptOf, Button, Card, DropZone } from '../../ui/index.js';
import type { PhotoStore } from './photo-store.js';
import { Recorder } from './recorder.js';
import { t } from './texts.js';

interface ClassProps {
  photoStore: PhotoStore;
  label: string;
  busy: boolean;
  onFiles: (files: File[], label: string) => void;
}

function ClassCard({ photoStore, label, busy, onFiles }: ClassProps): JSX.Element {
  const { classes, photos } = photoStore.state;
  const own = photos.filter((item) => item.label === label).reverse();
  const input = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    onFiles([...(currentTarget.files ?? [])], label);
    currentTarget.value = '';
  };
  return (
    <Card class="photos-class">
      <div class="row">
        <NameInput
          label={t.className}
          value={label}
          others={classes}
          disabled={busy}
          onChange={(name) => photoStore.renameClass(label, name)}
        />
        <RemoveButton label={t.removeClass(label)} disabled={busy} onClick={() => photoStore.removeClass(label)} />
      </div>
      <div class="card-head">
        <span class="muted">{t.photos(own.length)}</span>
        <Button small disabled={busy} onClick={() => input.current?.click()}>
          {t.addPhotos}
        </Button>
        <input ref={input} type="file" hidden multiple accept={acceptOf(ACCEPTED)} onChange={onChange} />
      </div>
      <Gallery items={own} page={12}>
        {(item) => (
          <li key={item.id}>
            <StoredPicture store={photoStore.project} of={item} />
            <RemoveButton label={t.remove(item.name)} onClick={() => photoStore.remove(item)} />
          </li>
        )}
      </Gallery>
    </Card>
  );
}

export function DataStep({
  photoStore,
  intake: { task, skipped },
}: {
  photoStore: PhotoStore;
  intake: Intake;
}): JSX.Element {
  const { classes } = photoStore.state;
  const newClass = (): string => freeName(photoStore.state.classes, t.newClass);
  const onFiles = (files: File[], label?: string): void => {
    if (files.length === 0) return;
    skipped.value = [];
    void task.run(
      async (work) => (skipped.value = await photoStore.addFiles(files, { label, loose: newClass() }, work)),
    );
  };
  const busy = task.busy.value;
  return (
    <>
      <div class="grid camera-sources">
        <Card title={t.files}>
          <DropZone
            multiple
            folders
            accept={ACCEPTED}
            disabled={busy}
            label={t.drop}
            hint={t.dropHint}
            onFiles={onFiles}
          />
          <TaskStatus task={task} label={t.reading} />
          <SkippedFiles skipped={skipped.value} />
        </Card>
        <Recorder photoStore={photoStore} />
      </div>
      <div class="card-head">
        <h2>{t.classes}</h2>
        <Button onClick={() => photoStore.addClass(newClass())}>{t.addClass}</Button>
      </div>
      {classes.length > 0 && (
        <div class="grid">
          {classes.map((label, position) => (
            <ClassCard key={position} {...{ photoStore, label, busy, onFiles }} />
          ))}
        </div>
      )}
    </>
  );
}
