// What a participant can do when its numbers seem to be in other units than the others'.

import type { JSX } from 'preact';

import { messages } from '../../base/i18n.js';
import { Button, Notice } from '../../ui/index.js';

const t = messages({
  en: {
    odd: (columns: string) =>
      `You are held back, because these columns seem to be in other units than expected: ${columns}. Convert them, and pick the file again.`,
    right: 'My units are right',
  },
  zh: {
    odd: (columns: string) => `你暂时无法参与，因为这些列的单位似乎与预期不同：${columns}。请换算后重新选择文件。`,
    right: '我的单位没有错',
  },
});

/** Shows nothing for any other error. */
export function OddUnits({ error, onChecked }: { error: unknown; onChecked: () => void }): JSX.Element | null {
  const units = (error as { units?: { columns: string[] } } | undefined)?.units;
  if (!units) return null;
  return (
    <Notice kind="warning" actions={<Button small onClick={onChecked} children={t.right} />}>
      {t.odd(units.columns.join(', '))}
    </Notice>
  );
}
