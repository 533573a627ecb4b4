// Shows what would leave this machine, and asks whether it may.

import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Disclosure, SitePreview } from '../../federation/index.js';
import { usageError } from '../failure.js';
import { count, note, printable } from '../terminal.js';

const figure = (value: number): string => String(Number(value.toPrecision(6)));

/** The very names and figures behind one disclosure. */
function valuesOf(code: Disclosure['code'], preview: SitePreview): string[] | undefined {
  const { columnNames, categoryNames, classNames, shape, magnitudes, statistics, rowCount } = preview;
  const values: Partial<Record<Disclosure['code'], string[]>> = {
    columnNames: columnNames && [columnNames.map(({ name, type }) => `${name} (${type})`).join(', ')],
    categoryNames: categoryNames?.map(({ column, names }) => `${column}: ${names.join(', ') || 'none'}`),
    classNames: classNames && [classNames.join(', ')],
    shape: shape && [`[${shape.shape.join(', ')}]${shape.pixels ? ' pixels' : ''}`],
    magnitudes: magnitudes?.map(
      ({ name, size, spread }) => `${name}: size about ${figure(size)}, spread about ${figure(spread)}`,
    ),
    statistics: statistics?.map(
      (one) =>
        `${one.name}: ${count(one.count, 'value')}, mean ${figure(one.mean)}, deviation ${figure(one.deviation)}`,
    ),
    rowCount: rowCount === undefined ? undefined : [count(rowCount, 'row')],
  };
  return values[code];
}

export function describeDisclosure(disclosure: readonly Disclosure[], preview: SitePreview): string {
  const lines = disclosure.flatMap(({ code, message }) => [
    `  - ${message}`,
    ...(valuesOf(code, preview) ?? []).map((value) => `      ${value}`),
  ]);
  return ['What will leave this machine:', ...lines].map(printable).join('\n');
}

/** Only a plain yes is consent. */
export async function askConsent(): Promise<boolean> {
  process.stderr.write('Join, and send this? [y/N] ');
  const lines = createInterface({ input: process.stdin, terminal: false });
  const [answer] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as (string | undefined)[];
  lines.close();
  if (!process.stdin.isTTY || answer === undefined) note('');
  if (answer === undefined) throw usageError('there was no answer, so nothing was sent; to agree, give --yes', 'join');
  return /^y(es)?$/i.test(answer.trim());
}
