// Asks whether what has been shown may leave this machine.

import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { usageError } from '../failure.js';
import { note } from '../terminal.js';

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
