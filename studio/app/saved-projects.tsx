// The list of the projects in this browser.

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

import { type Entry, listEntries } from '../storage/database.js';
import { deleteProject, exportProject, importProject, renameProject } from '../storage/projects.js';
import { listChanges } from '../storage/tabs.js';
import { Button, Card, ErrorNotice, ProgressBar, type Task, useTask } from '../ui/index.js';
import { locale, messages } from './i18n.js';
import { KindIcon, kinds } from './kinds.js';
import { NameEditor } from './name-editor.js';
import { addressOf } from './route.js';

const t = messages({
  en: {
    title: 'Your projects',
    none: 'Projects save themselves in this browser, and will be listed here.',
    import: 'Import a project',
    rename: 'Rename',
    export: 'Export',
    delete: 'Delete',
  },
  zh: {
    title: '我的项目',
    none: '项目会自动保存在此浏览器中，并列在这里。',
    import: '导入项目',
    rename: '重命名',
    export: '导出',
    delete: '删除',
  },
});

function Row({ entry, task }: { entry: Entry; task: Task }): JSX.Element {
  const { id, kind, name, savedAt } = entry;
  const [isRenaming, setRenaming] = useState(false);
  const rename = (next: string): void => {
    setRenaming(false);
    if (next !== name) void task.run(() => renameProject(id, next));
  };
  // The second click of a double one would land on the row that moves up.
  const remove = ({ detail }: MouseEvent): void => void (detail <= 1 && task.run(() => deleteProject(id)));
  const named = (action: string) => ({ small: true, 'aria-label': `${action} ${name}`, children: action });
  return (
    <li>
      <KindIcon kind={kind} />
      <div class="saved-name">
        {isRenaming ? <NameEditor name={name} onDone={rename} /> : <a href={addressOf(entry)}>{name}</a>}
        <p class="note">
          {kinds[kind].title} ·{' '}
          {new Date(savedAt).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short' })}
        </p>
      </div>
      <div class="row">
        <Button {...named(t.rename)} onClick={() => setRenaming(true)} />
        <Button {...named(t.export)} onClick={() => void task.run(() => exportProject(id))} />
        <Button {...named(t.delete)} kind="danger" onClick={remove} />
      </div>
    </li>
  );
}

export function SavedProjects(): JSX.Element {
  const entries = useSignal<Entry[] | undefined>(undefined);
  const [listing, task] = [useTask(), useTask()];
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void listing.run(async () => (entries.value = await listEntries())), [listChanges.value]);

  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    currentTarget.value = '';
    if (file) void task.run(() => importProject(file));
  };
  const importButton = (
    <Button small onClick={() => input.current?.click()}>
      {t.import}
    </Button>
  );
  return (
    <Card title={t.title} actions={importButton}>
      <input ref={input} type="file" hidden onChange={onChange} />
      <ErrorNotice error={task.error.value ?? listing.error.value} />
      {entries.value?.length === 0 && <p class="muted">{t.none}</p>}
      {Boolean(entries.value?.length) && (
        <ul class="saved">
          {entries.value?.map((entry) => (
            <Row key={entry.id} entry={entry} task={task} />
          ))}
        </ul>
      )}
      {task.busy.value && <ProgressBar />}
    </Card>
  );
}
