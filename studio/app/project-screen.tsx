// The frame around a project: its name, whether it is saved, and what keeps it from opening.

import { computed } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useErrorBoundary, useMemo, useState } from 'preact/hooks';

import { secureThePage } from '../offline/install.js';
import type { OpenProject } from '../storage/open-project.js';
import { askFor } from '../storage/tabs.js';
import { Button, ErrorNotice, Notice, ProgressBar, useTask } from '../ui/index.js';
import { Heading } from './heading.js';
import { messages } from './i18n.js';
import { KindIcon, kinds, type ScreenModule, SCREENS } from './kinds.js';
import { NameEditor } from './name-editor.js';
import type { Kind, StoredKind } from './project.js';
import { useProject } from './use-project.js';

const t = messages({
  en: {
    opening: 'Opening…',
    elsewhere: 'This project is open in another tab. It will open here when you leave it there.',
    takeOver: 'Use it here',
    missing: 'This project is not in this browser. It may have been deleted.',
    unsecured:
      'The studio could not be installed here, so it will not work offline, and its privacy policy may not bind its workers.',
    saving: 'Saving…',
    saved: 'Saved',
    unsaved: 'Not saved',
    retry: 'Try again',
    rename: 'Rename',
    export: 'Export project',
  },
  zh: {
    opening: '正在打开…',
    elsewhere: '此项目已在另一个标签页中打开。离开那边之后，它会在这里打开。',
    takeOver: '在这里使用',
    missing: '此浏览器中没有这个项目，它可能已被删除。',
    unsecured: '无法在此安装工作室，因此不能离线使用，其隐私限制也可能无法约束后台线程。',
    saving: '正在保存…',
    saved: '已保存',
    unsaved: '未保存',
    retry: '重试',
    rename: '重命名',
    export: '导出项目',
  },
});

export function Bar({ kind, children }: { kind: Kind; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="project-bar">
      <KindIcon kind={kind} />
      {children ?? <Heading text={kinds[kind].title} />}
    </div>
  );
}

function ProjectBar({ opened }: { opened: OpenProject }): JSX.Element {
  const { project, failure, writing } = opened;
  const [isRenaming, setRenaming] = useState(false);
  const task = useTask();
  const status = useMemo(() => computed(() => (failure.value ? t.unsaved : writing.value ? t.saving : t.saved)), []);
  const rename = (name: string): void => {
    setRenaming(false);
    project.name.value = name;
  };
  return (
    <>
      <Bar kind={project.kind}>
        <Heading text={project.name.value} hidden={isRenaming} />
        {isRenaming && <NameEditor name={project.name.value} onDone={rename} />}
        <div class="row no-print">
          <span class="note save-status">{status}</span>
          <Button small onClick={() => setRenaming(true)}>
            {t.rename}
          </Button>
          <Button small disabled={task.busy.value} onClick={() => void task.run(opened.export)}>
            {t.export}
          </Button>
        </div>
      </Bar>
      <ErrorNotice error={failure.value} actions={<Button small onClick={opened.save} children={t.retry} />} />
      <ErrorNotice error={task.error.value} />
    </>
  );
}

/** A screen that fails, as on a state that it cannot make sense of, leaves the frame and its Export button working. */
function Guard({ children }: { children: ComponentChildren }): JSX.Element {
  const [error, retry] = useErrorBoundary(reportError) as [unknown, () => void];
  if (!error) return <div class="stack">{children}</div>;
  return <ErrorNotice error={error} actions={<Button small onClick={retry} children={t.retry} />} />;
}

export function ProjectScreen({ kind, id }: { kind: StoredKind; id: string }): JSX.Element {
  const opening = useProject(kind, id);
  if (opening.is === 'open') {
    const { opened, module, isSecured } = opening;
    return (
      <div class="stack" key="open">
        <ProjectBar opened={opened} />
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
      {opening.is === 'failed' && <ErrorNotice error={opening.error} />}
      {opening.is === 'elsewhere' && (
        <Notice actions={<Button small onClick={() => askFor(id)} children={t.takeOver} />}>{t.elsewhere}</Notice>
      )}
    </div>
  );
}

/** A federation's screens have a bar of their own, which names the task. */
export function LazyScreen({ name, secret }: { name: keyof typeof SCREENS; secret?: string }): JSX.Element {
  const [module, setModule] = useState<ScreenModule>();
  const task = useTask();
  useEffect(() => void task.run(() => secureThePage().then<ScreenModule>(SCREENS[name]).then(setModule)), []);
  return (
    <>
      {name === 'playground' ? <Bar kind={name} /> : !module && <Bar kind="together" />}
      <ErrorNotice error={task.error.value} />
      {task.busy.value && <ProgressBar label={t.opening} />}
      <Guard>{module && <module.Screen secret={secret} />}</Guard>
    </>
  );
}
