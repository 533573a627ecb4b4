// Puts summaries and reports in words, through core/report.

import { sharedCore } from '../base/core/shared.js';

/** Users' names may hold characters that a terminal would obey. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/**
 * What can be put in words: a kind's `inspect` and `summarize`, `model.profile`, a finding, `inspectDevice`, an
 * invitation's `task`, and its `{ disclosure, preview }`.
 */
export type Described = 'data' | 'score' | 'profile' | 'finding' | 'device' | 'task' | 'disclosure';

/**
 * A result as the command line prints it, in English.
 *
 * @example
 * console.log(await describe('data', inspectTable(table)));
 */
export async function describe(subject: Described, result: object): Promise<string> {
  const json = JSON.stringify(result, (_, value: unknown) =>
    typeof value === 'string' ? value.replace(UNPRINTABLE, ' ') : value,
  );
  return (await sharedCore('report')).call('describe', { subject, json });
}
