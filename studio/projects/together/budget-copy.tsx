// Asks the browser to keep a privacy budget, says so if it will not, and lets the user keep a copy.

import type { StoredBudget } from 'homegrad/privacy';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

import { messages } from '../../base/i18n.js';
import { askToPersist, isPersistent } from '../../storage/persistence.js';
import { Button, download, ErrorNotice, Notice, useTask } from '../../ui/index.js';

const t = messages({
  en: {
    fragile:
      'This browser has not promised to keep your budget. If it clears it, as Safari does after a week without a visit, what you have spent is forgotten. Export it after the rounds, and restore it before this data joins again.',
    save: 'Export the budget',
    restore: 'Restore a budget',
    restored: 'Restored. What the file had spent counts for this data.',
  },
  zh: {
    fragile:
      '此浏览器没有承诺保留你的预算。如果它被清除（例如 Safari 会在一周未访问后清除），已用的预算就会被遗忘。请在训练结束后导出预算，并在这些数据再次参加之前恢复它。',
    save: '导出预算',
    restore: '恢复预算',
    restored: '已恢复。文件中已用的预算将计入这些数据。',
  },
});

interface Props {
  open: () => StoredBudget | Promise<StoredBudget>;
  /** With it, a file can be restored too. */
  onRestored?: () => void;
}

export function BudgetCopy({ open, onRestored }: Props): JSX.Element {
  const [task, input] = [useTask(), useRef<HTMLInputElement>(null)];
  useEffect(askToPersist, []);
  const [isRestored, setRestored] = useState(false);
  const save = async (): Promise<void> => download('privacy.budget.jsonl', await (await open()).export());
  const restore = async (file: File): Promise<void> => {
    setRestored(false);
    await (await open()).restore(await file.text());
    onRestored?.();
    setRestored(true);
  };
  const onChange = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.item(0);
    currentTarget.value = '';
    if (file) void task.run(() => restore(file));
  };
  return (
    <>
      {!isPersistent.value && <Notice kind="warning">{t.fragile}</Notice>}
      <div class="row">
        <Button small onClick={() => void task.run(save)} children={t.save} />
        {onRestored && <Button small onClick={() => input.current?.click()} children={t.restore} />}
        {onRestored && <input ref={input} type="file" hidden onChange={onChange} />}
      </div>
      {isRestored && <Notice>{t.restored}</Notice>}
      <ErrorNotice error={task.error.value} />
    </>
  );
}
