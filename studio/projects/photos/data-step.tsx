// Gathers photos into classes.

import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';

import { ACCEPTED } from '../../camera/files.js';
import { freeName, NameInput } from '../../camera/names.js';
import { Gallery, type Intake, RemoveButton, SkippedFiles, StoredPicture, TaskStatus } from '../../camera/parts.js';
import { acceptOf, Button, Card, DropZone } from '../../ui/index.js';
import type { Album } from './album.js';
import { Recorder } from './recorder.js';
import { t } from './texts.js';

interface ClassProps {
  album: Album;
  label: string;
  busy: boolean;
  onFiles: (files: File[], label: string) => void;
}

function ClassCard({ album, label, busy, onFiles }: ClassProps): JSX.Element {
  const { classes, photos } = album.state;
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
          onChange={(name) => album.renameClass(label, name)}
        />
        <RemoveButton label={t.removeClass(label)} disabled={busy} onClick={() => album.removeClass(label)} />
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
            <StoredPicture store={album.project} of={item} />
            <RemoveButton label={t.remove(item.name)} onClick={() => album.remove(item)} />
          </li>
        )}
      </Gallery>
    </Card>
  );
}

export function DataStep({ album, intake: { task, skipped } }: { album: Album; intake: Intake }): JSX.Element {
  const { classes } = album.state;
  const newClass = (): string => freeName(album.state.classes, t.newClass);
  const onFiles = (files: File[], label?: string): void => {
    if (files.length === 0) return;
    skipped.value = [];
    void task.run(async (work) => (skipped.value = await album.addFiles(files, { label, loose: newClass() }, work)));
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
        <Recorder album={album} />
      </div>
      <div class="card-head">
        <h2>{t.classes}</h2>
        <Button onClick={() => album.addClass(newClass())}>{t.addClass}</Button>
      </div>
      {classes.length > 0 && (
        <div class="grid">
          {classes.map((label, position) => (
            <ClassCard key={position} {...{ album, label, busy, onFiles }} />
          ))}
        </div>
      )}
    </>
  );
}
