// Undo and redo for an open project, and the way to erase what they keep.

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';

import type { Direction } from '../storage/history.js';
import type { OpenProject } from '../storage/open-project.js';
import { Button, ErrorNotice, useTask } from '../ui/index.js';
import { language, messages } from '../base/i18n.js';

const t = messages({
  en: {
    undo: 'Undo',
    redo: 'Redo',
    named: (action: string, what: string) => `${action}: ${what}`,
    erase: 'Erase history',
    sure: 'Erase for good all that you removed or replaced in this project, and every other run with its model? The present data stays, and so does the model in use, with all that it has learned.',
  },
  zh: {
    undo: '撤销',
    redo: '重做',
    named: (action: string, what: string) => `${action}：${what}`,
    erase: '清除历史',
    sure: '要永久清除此项目中已删除或已替换的全部内容，以及其他各次训练及其模型吗？现有数据会保留，正在使用的模型及其学到的内容也会保留。',
  },
});

/** A text field has an undo of its own. */
const isTyping = ({ target }: Event): boolean =>
  target instanceof Element && target.matches('textarea, input:not([type="checkbox"], [type="radio"], [type="range"])');

export function HistoryBar({ opened }: { opened: OpenProject }): JSX.Element {
  const task = useTask();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z' || isTyping(event)) return;
      event.preventDefault();
      opened.travel(event.shiftKey ? 'redo' : 'undo');
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [opened]);

  const history = opened.history.value;
  const button = (direction: Direction): JSX.Element => {
    const what = history[direction].at(-1)?.label[language.value];
    const text = what ? t.named(t[direction], what) : t[direction];
    return (
      <Button small class={direction} title={text} disabled={!what} onClick={() => opened.travel(direction)}>
        {text}
      </Button>
    );
  };
  return (
    <>
      <div class="history-bar no-print">
        {button('undo')}
        {button('redo')}
        <Button
          small
          disabled={!opened.hasHistory.value}
          onClick={() => void (confirm(t.sure) && task.run(opened.eraseHistory))}
        >
          {t.erase}
        </Button>
      </div>
      <ErrorNotice error={task.error.value} />
    </>
  );
}
