// First guesses at the parts that columns play. The user sees them, and can change them.

import type { Column, Table } from 'homegrad/data';

const TARGET_NAME = /^(target|label|class|outcome|species|activity|gesture|state|diagnosis|price|目标|标签|类别)$/i;

export const hasColumn = ({ columns }: Table, name: unknown): boolean => columns.some((column) => column.name === name);

/** A column named like an answer, or else the last that could be one. Those of `groups` come last of all. */
export function guessTarget(columns: Column[], groups: string[] = []): string {
  const usable = columns.filter(({ type }) => type === 'number' || type === 'category');
  const named = usable.find(({ name }) => TARGET_NAME.test(name));
  return (named ?? usable.findLast(({ name }) => !groups.includes(name)) ?? columns.at(-1))?.name ?? '';
}
