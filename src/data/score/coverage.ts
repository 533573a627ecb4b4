// Names the classes that a split leaves unlearned or unscored.

import type { DataWarning } from '../problem.js';

const MOST_NAMED = 10;

/** A warning for each of the first few classes that no example has, and one for the rest. */
function lacking(
  code: string,
  labels: readonly string[],
  isAbsent: (position: number) => boolean,
  say: (names: string) => string,
): DataWarning[] {
  const absent = labels.filter((_, position) => isAbsent(position));
  const names = absent.map((label) => JSON.stringify(label));
  const each = absent.slice(0, MOST_NAMED).map((subject, i) => ({ code, subject, message: say(names[i]) }));
  return absent.length > MOST_NAMED ? [...each, { code, message: say(names.slice(MOST_NAMED).join(', ')) }] : each;
}

/** `trained` and `scored` hold each example's position among the labels. A regression has no labels. */
export function coverageWarnings(
  labels: readonly string[] | undefined,
  trained: Iterable<number>,
  scored: Iterable<number>,
): DataWarning[] {
  if (!labels) return [];
  const [learned, tested] = [new Set(trained), new Set(scored)];
  const unscored = (names: string): string =>
    `no held-out example has the class ${names}, so the score says nothing of it; add examples of it`;
  return [
    ...lacking(
      'absentClass',
      labels,
      (code) => !learned.has(code),
      (names) => `no training example has the class ${names}`,
    ),
    ...lacking('unscoredClass', labels, (code) => learned.has(code) && !tested.has(code), unscored),
  ];
}
