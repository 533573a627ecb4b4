// The flags of private training, and what is said of it.

import type { PrivacyGuarantee, PrivacyOptions } from '../index.js';
import { openBudget } from '../privacy/index.js';
import { at, Failure, usageError } from './failure.js';
import { optional, positiveFlag, textFlag } from './flags.js';
import { note } from './terminal.js';

const DELTA = 1e-5;
/** What a run leaves by rounding would buy a model of pure noise, in place of the one that it saved. */
const ALL_BUT_CRUMBS = 0.99;

export const privacyFlags = {
  schema: optional(textFlag('FILE', 'JSON that declares the columns, labels or ranges, so that none is fitted', '')),
  epsilon: optional(positiveFlag('train with differential privacy, and spend at most this; it needs --schema', 3)),
  delta: optional(positiveFlag(`the delta that goes with --epsilon (default: ${DELTA})`, DELTA)),
  budget: optional(textFlag('FOLDER', 'keep what this data has spent here, across runs', '')),
  'total-epsilon': optional(positiveFlag('the most that all runs on --budget may spend (default: --epsilon)', 8)),
};

type Values = Record<'epsilon' | 'delta' | 'total-epsilon', number | undefined> & { budget: string | undefined };

export async function privacyOf(flags: Values): Promise<PrivacyOptions | undefined> {
  const { epsilon, delta = DELTA, budget: folder, 'total-epsilon': total } = flags;
  if (total !== undefined && folder === undefined) throw usageError('--total-epsilon needs --budget', 'train');
  if (epsilon === undefined) {
    if ((flags.delta ?? folder) === undefined) return undefined;
    throw usageError(`--${folder === undefined ? 'delta' : 'budget'} needs --epsilon`, 'train');
  }
  if (delta >= 1)
    throw usageError(`--delta expects a chance well below 1, such as ${DELTA}, but got ${delta}`, 'train');
  if (folder === undefined) return { epsilon, delta };
  const budget = await at(folder, () => openBudget('data', { epsilon: total ?? epsilon, delta, folder }));
  const spent = await budget.spent();
  if (spent < ALL_BUT_CRUMBS * budget.epsilon) return { epsilon, delta, budget };
  const cure = 'to spend more on this data, raise --total-epsilon';
  throw new Failure(`${folder}: the budget has spent epsilon ${spent.toPrecision(3)} of ${budget.epsilon}; ${cure}`);
}

export function warnOfDelta({ delta = DELTA }: PrivacyOptions, rows: number): void {
  if (delta * rows >= 1)
    note(`Warning: a delta of ${delta} allows whole examples to leak; keep --delta below ${(1 / rows).toPrecision(1)}`);
}

/** `json` joins the command's own. */
export async function describePrivacy(
  { budget }: PrivacyOptions,
  spent: PrivacyGuarantee,
  exhausted: boolean,
): Promise<{ json: object; text: string }> {
  const total = budget && { spent: await budget.spent(), epsilon: budget.epsilon };
  const sentences = [
    `Privacy: epsilon ${spent.epsilon.toPrecision(3)} at delta ${spent.delta}.`,
    exhausted && 'Training stopped there.',
    total && `The budget has spent ${total.spent.toPrecision(3)} of ${total.epsilon}.`,
    'That covers the model file. The losses and scores shown here are exact, so keep them with the data.',
  ];
  return { json: { privacy: { ...spent, exhausted, budget: total } }, text: sentences.filter(Boolean).join(' ') };
}
