// What the screens of both projects are made of: pictures, long lists, and work on many files.

import './camera.css';

import { type Signal, useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { formatNumber, messages } from '../base/i18n.js';
import { Button, Details, ErrorNotice, once, ProgressBar, type Task, useTask } from '../ui/index.js';
import { fileOf, type Store } from './copies.js';
import type { Skipped } from './files.js';

const t = messages({
  en: {
    cancel: 'Cancel',
    more: (n: number) => `Show more (${formatNumber(n)})`,
    skipped: (n: number) => (n === 1 ? '1 file was skipped' : `${formatNumber(n)} files were skipped`),
  },
  zh: {
    cancel: '取消',
    more: (n: number) => `显示更多（${formatNumber(n)}）`,
    skipped: (n: number) => `已跳过 ${formatNumber(n)} 个文件`,
  },
});

interface PictureProps {
  /** Called again only when `id` changes. */
  open: () => Promise<Blob | undefined>;
  id: unknown;
  alt: string;
}

export function Picture({ open, id, alt }: PictureProps): JSX.Element {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    // Its name stands in for a picture that cannot be had.
    const made = open().then(
      (file) => file && URL.createObjectURL(file),
      () => undefined,
    );
    let wanted = true;
    void made.then((address) => wanted && setUrl(address));
    return () => {
      wanted = false;
      // An image that is still loading would fail with a revoked address.
      void made.then((address) => address && setTimeout(() => URL.revokeObjectURL(address), 5000));
    };
  }, [id]);
  if (!url) return <span class="picture" role="img" aria-label={alt} />;
  return <img class="picture" src={url} alt={alt} title={alt} decoding="async" draggable={false} />;
}

export function StoredPicture({ store, of }: { store: Store; of: { id: string; name: string } }): JSX.Element {
  return <Picture id={of.id} alt={of.name} open={() => store.getFile(fileOf(of.id))} />;
}

interface GalleryProps<Item> {
  items: readonly Item[];
  /** How many are shown at first. */
  page: number;
  class?: string;
  children: (item: Item, position: number) => ComponentChildren;
}

export function Gallery<Item>({ items, page, class: extra = '', children }: GalleryProps<Item>): JSX.Element {
  const [shown, setShown] = useState(page);
  return (
    <>
      <ul class={`gallery ${extra}`}>{items.slice(0, shown).map(children)}</ul>
      {items.length > shown && (
        <Button small onClick={() => setShown(shown + 4 * page)}>
          {t.more(items.length - shown)}
        </Button>
      )}
    </>
  );
}

interface RemoveProps {
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function RemoveButton({ label, disabled, onClick }: RemoveProps): JSX.Element {
  return (
    <button type="button" class="remove" aria-label={label} title={label} disabled={disabled} onClick={once(onClick)}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d="m6 6 12 12M18 6 6 18" />
      </svg>
    </button>
  );
}

/** A task's progress while it runs, and then its failure. Only this is drawn again as it goes. */
export function TaskStatus({ task, label }: { task: Task; label: string }): JSX.Element {
  if (!task.busy.value) return <ErrorNotice error={task.error.value} />;
  return (
    <div class="task-status">
      <ProgressBar {...task.progress.value} label={label} />
      <Button small onClick={task.cancel}>
        {t.cancel}
      </Button>
    </div>
  );
}

/** The reading of dropped files. It belongs to the project's screen, so that it goes on when the step changes. */
export interface Intake {
  task: Task;
  skipped: Signal<Skipped[]>;
}

export function useIntake(): Intake {
  return { task: useTask(), skipped: useSignal<Skipped[]>([]) };
}

export function SkippedFiles({ skipped }: { skipped: readonly Skipped[] }): JSX.Element | null {
  if (skipped.length === 0) return null;
  return (
    <Details title={t.skipped(skipped.length)} open={skipped.length <= 3}>
      <Gallery items={skipped} page={10} class="skipped">
        {({ name, reason }) => (
          <li class="note">
            <strong>{name}</strong>
            {reason}
          </li>
        )}
      </Gallery>
    </Details>
  );
}
