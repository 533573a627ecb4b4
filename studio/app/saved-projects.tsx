// The list of the projects in this browser.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

import { type Entry, isFull } from '../storage/database.js';
import {
  DELETED_DAYS,
  deleteProject,
  eraseProject,
  exportProject,
  importProject,
  listProjects,
  renameProject,
  restoreProject,
} from '../storage/projects.js';
import { isPersistent } from '../storage/persistence.js';
import { listChanges } from '../storage/tabs.js';
import { Button, Card, ErrorNotice, once, ProgressBar, type Task, useTask } from '../ui/index.js';
import { locale, messages } from '../base/i18n.js';
import { KindIcon, kinds } from '../ui/kinds.js';
import { NameEditor } from './name-editor.js';
import { addressOf } from '../base/route.js';

const t = messages({
  en: {
    title: 'Your projects',
    none: 'Projects save themselves in this browser, and will be listed here.',
    fragile:
      'This browser has not promised to keep them. It may clear them when its disk runs low, when a private window closes, or in Safari after a week without a visit. Export what you want to keep.',
    import: 'Import a project',
    rename: 'Rename',
    export: 'Export',
    delete: 'Delete',
    undo: 'Undo delete',
    bin: 'Deleted projects',
    kept: `A deleted project stays in this browser for ${DELETED_DAYS} days, unless you erase it.`,
    erase: 'Erase for good',
    sure: (name: string) => `Erase “${name}” for good, with its data and models? This cannot be undone.`,
    full: 'The browser’s storage is too full to keep a deleted project.',
  },
  zh: {
    title: '我的项目',
    none: '项目会自动保存在此浏览器中，并列在这里。',
    fragile:
      '此浏览器未承诺保留这些项目。磁盘空间不足、无痕窗口关闭，或在 Safari 中一周未访问时，它们都可能被清除。请导出需要保留的项目。',
    import: '导入项目',
    rename: '重命名',
    export: '导出',
    delete: '删除',
    undo: '撤销删除',
    bin: '已删除的项目',
    kept: `已删除的项目会在此浏览器中保留 ${DELETED_DAYS} 天，除非你将其永久清除。`,
    erase: '永久清除',
    sure: (name: string) => `要永久清除“${name}”及其数据和模型吗？此操作无法撤销。`,
    full: '浏览器的存储空间已满，无法保留已删除的项目。',
  },
});

function Row({ entry, task }: { entry: Entry; task: Task }): JSX.Element {
  const { id, kind, name, savedAt, deletedAt } = entry;
  const [isRenaming, setRenaming] = useState(false);
  const rename = (next: string): void => {
    setRenaming(false);
    if (next !== name) void task.run(() => renameProject(id, next));
  };
  const runOnce = (work: () => Promise<unknown>) => once(() => task.run(work));
  const erase = async (why = ''): Promise<unknown> => confirm(`${why} ${t.sure(name)}`.trim()) && eraseProject(id);
  const remove = (): Promise<unknown> =>
    deleteProject(id).catch((error: unknown) => {
      if (!isFull(error)) throw error;
      return erase(t.full);
    });
  const named = (action: string) => ({ small: true, 'aria-label': `${action} ${name}`, children: action });
  return (
    <li>
      <KindIcon kind={kind} />
      <div class="saved-name">
        {deletedAt ? (
          name
        ) : isRenaming ? (
          <NameEditor name={name} onDone={rename} />
        ) : (
          <a href={addressOf(entry)}>{name}</a>
        )}
        <p class="note">
          {kinds[kind].title} ·{' '}
          {new Date(deletedAt ?? savedAt).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' })}
        </p>
      </div>
      {deletedAt ? (
        <div class="row">
          <Button {...named(t.undo)} onClick={runOnce(() => restoreProject(id))} />
          <Button {...named(t.erase)} kind="danger" onClick={runOnce(erase)} />
        </div>
      ) : (
        <div class="row">
          <Button {...named(t.rename)} onClick={() => setRenaming(true)} />
          <Button {...named(t.export)} onClick={() => void task.run(() => exportProject(id))} />
          <Button {...named(t.delete)} kind="danger" onClick={runOnce(remove)} />
        </div>
      )}
    </li>
  );
}

export function SavedProjects(): JSX.Element {
  const entries = useSignal<Entry[] | undefined>(undefined);
  const [listing, task] = [useTask(), useTask()];
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void listing.run(async () => (entries.value = await listProjects())), [listChanges.value]);

  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    currentTarget.value = '';
    if (file) void task.run(() => importProject(file));
  };
  const present = entries.value?.filter(({ deletedAt }) => !deletedAt) ?? [];
  const deleted = entries.value?.filter(({ deletedAt }) => deletedAt) ?? [];
  const list = (some: Entry[]): JSX.Element | false =>
    some.length > 0 && (
      <ul class="saved">
        {some.map((entry) => (
          <Row key={entry.id} entry={entry} task={task} />
        ))}
      </ul>
    );
  const importButton = (
    <Button small onClick={() => input.current?.click()}>
      {t.import}
    </Button>
  );
  return (
    <Card title={t.title} actions={importButton}>
      <input ref={input} type="file" hidden onChange={onChange} />
      <ErrorNotice error={task.error.value ?? listing.error.value} />
      {entries.value && present.length === 0 && <p class="muted">{t.none}</p>}
      {list(present)}
      {present.length > 0 && !isPersistent.value && <p class="note">{t.fragile}</p>}
      {deleted.length > 0 && (
        <div>
          <h3>{t.bin}</h3>
          <p class="note">{t.kept}</p>
        </div>
      )}
      {list(deleted)}
      {task.busy.value && <ProgressBar />}
    </Card>
  );
}
