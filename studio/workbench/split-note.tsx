// Which examples are held out for the score, and the library's reason for choosing so.

import type { SplitChoice } from 'homegrad/data';
import type { JSX } from 'preact';
import { messages } from '../base/i18n.js';

const t = messages<Record<SplitChoice['split'], string>>({
  en: {
    random: 'Split at random',
    group: 'Split by group',
    time: 'Split by time',
    runs: 'Split within each run',
    given: 'Split as in the files',
    hash: 'Split by a hash',
    none: 'No split',
  },
  zh: {
    random: '随机划分',
    group: '按组划分：同组样本及其副本留在同一侧',
    time: '按时间划分：留出最新的数据',
    runs: '按段划分：留出每段同类数据的末尾',
    given: '沿用文件自带的划分',
    hash: '按哈希值划分',
    none: '未划分',
  },
});

/** A report of the first release names no split, and gets no note. */
export function SplitNote({ of: { split, splitReason } }: { of: Partial<SplitChoice> }): JSX.Element | null {
  if (!split) return null;
  return (
    <p class="note wb-split">
      <strong>{t[split]}</strong> · <span lang="en">{splitReason}</span>
    </p>
  );
}
