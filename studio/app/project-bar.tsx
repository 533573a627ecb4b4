// The bar above a project: its name, whether it is saved, and what is asked before work would be lost.

import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';

import type { OpenProject } from '../storage/open-project.js';
import { Button, ErrorNotice, Notice, useTask } from '../ui/index.js';
import { Heading } from '../ui/heading.js';
import { language, messages } from '../base/i18n.js';
import { Bar } from '../ui/kinds.js';
import { NameEditor } from './name-editor.js';
import { guardRoute } from '../base/route.js';

const t = messages({
  en: {
    status: { saving: 'Saving…', saved: 'Saved', unsaved: 'Not saved', importing: 'Importing…' },
    leave: {
      unsaved: 'The latest changes are not saved, and will be lost. “Export project” keeps them. Leave anyway?',
      importing: 'An import is under way, and will be cut off. Leave anyway?',
    },
    inMemory: 'The latest changes exist only in this tab. “Export project” gives a file with all of them.',
    cutOff: (what: string) => `An import was cut off: ${what}. Some or all of it is missing, so bring it in again.`,
    dismiss: 'Dismiss',
    retry: 'Try again',
    rename: 'Rename',
    export: 'Export project',
  },
  zh: {
    status: { saving: '正在保存…', saved: '已保存', unsaved: '未保存', importing: '正在导入…' },
    leave: {
      unsaved: '最新的改动尚未保存，离开后将会丢失。“导出项目”可以保留它们。仍要离开吗？',
      importing: '正在导入，离开会使其中断。仍要离开吗？',
    },
    inMemory: '最新的改动只存在于此标签页中。“导出项目”得到的文件包含全部改动。',
    cutOff: (what: string) => `有一次导入被中断：${what}。部分或全部内容缺失，请重新导入。`,
    dismiss: '知道了',
    retry: '重试',
    rename: '重命名',
    export: '导出项目',
  },
});

export function ProjectBar({ opened }: { opened: OpenProject }): JSX.Element {
  const { project, failure, imports } = opened;
  const [isRenaming, setRenaming] = useState(false);
  const task = useTask();
  const status = useMemo(() => computed(() => t.status[opened.status.value]), [opened]);
  useEffect(() => guardRoute(() => opened.risk().then((risk) => !risk || confirm(t.leave[risk]))), [opened]);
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
      <ErrorNotice
        error={failure.value}
        actions={<Button small onClick={() => void opened.save()} children={t.retry} />}
      >
        {t.inMemory}
      </ErrorNotice>
      <ErrorNotice error={task.error.value} />
      {imports.cutOff.value.map(({ id, label }) => (
        <Notice
          key={id}
          kind="warning"
          actions={<Button small onClick={() => imports.dismiss(id)} children={t.dismiss} />}
        >
          {t.cutOff(label[language.value])}
        </Notice>
      ))}
    </>
  );
}
