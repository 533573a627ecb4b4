// The frame around a project: its name, whether it is saved, and what keeps it from opening.

import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';

import { restoreProject } from '../storage/projects.js';
import { askFor } from '../storage/tabs.js';
import { Button, ErrorNotice, Notice, ProgressBar, useTask } from '../ui/index.js';
import { HistoryBar } from './history-bar.js';
import { messages } from '../base/i18n.js';
import { Bar } from '../ui/kinds.js';
import { Guard } from './guard.js';
import { ProjectBar } from './project-bar.js';
import type { StoredKind } from '../base/project.js';
import { useProject } from './use-project.js';

const t = messages({
  en: {
    opening: 'Opening…',
    elsewhere: 'This project is open in another tab. It will open here when you leave it there.',
    takeOver: 'Use it here',
    kept: 'That tab has work that is not saved yet, so finish there first.',
    missing: 'This project is not in this browser. It may have been deleted.',
    deleted: 'This project has been deleted. You can restore it, or erase it for good under “All projects”.',
    restore: 'Restore',
    unsecured:
      'The studio could not be installed here, so it will not work offline, and its privacy policy may not bind its workers.',
  },
  zh: {
    opening: '正在打开…',
    elsewhere: '此项目已在另一个标签页中打开。离开那边之后，它会在这里打开。',
    takeOver: '在这里使用',
    kept: '那个标签页还有尚未保存的内容，请先在那边处理。',
    missing: '此浏览器中没有这个项目，它可能已被删除。',
    deleted: '此项目已被删除。你可以恢复它，或在“全部项目”中将其永久清除。',
    restore: '恢复',
    unsecured: '无法在此安装工作室，因此不能离线使用，其隐私限制也可能无法约束后台线程。',
  },
});

export function ProjectScreen({ kind, id }: { kind: StoredKind; id: string }): JSX.Element {
  const [opening, reopen] = useProject(kind, id);
  const [isKept, setKept] = useState(false);
  useEffect(() => setKept(false), [opening.is]);
  const task = useTask();
  if (opening.is === 'open') {
    const { opened, module, isSecured } = opening;
    return (
      <div class="stack" key="open">
        <ProjectBar opened={opened} />
        <HistoryBar opened={opened} />
        {!isSecured && <Notice kind="warning">{t.unsecured}</Notice>}
        <Guard>
          <module.Screen project={opened.project} />
        </Guard>
      </div>
    );
  }
  return (
    <div class="stack" key="closed">
      <Bar kind={kind} />
      {opening.is === 'loading' && <ProgressBar label={t.opening} />}
      {opening.is === 'missing' && <Notice kind="warning">{t.missing}</Notice>}
      {opening.is === 'deleted' && (
        <Notice
          kind="warning"
          actions={
            <Button small onClick={() => void task.run(() => restoreProject(id).then(reopen))} children={t.restore} />
          }
        >
          {t.deleted}
        </Notice>
      )}
      <ErrorNotice error={task.error.value} />
      {opening.is === 'failed' && <ErrorNotice error={opening.error} />}
      {opening.is === 'elsewhere' && (
        <Notice actions={<Button small onClick={() => askFor(id, () => setKept(true))} children={t.takeOver} />}>
          {t.elsewhere} {isKept && <strong>{t.kept}</strong>}
        </Notice>
      )}
    </div>
  );
}
