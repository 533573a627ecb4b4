// The flags of private training, and what is said of it.

import { basename, resolve } from 'node:path';
import type { PrivacyBudget, PrivacyGuarantee, PrivacyOptions } from '../index.js';
import { checkDelta, type Limit } from '../engine/privacy/accountant.js';
import { budgetOver } from '../engine/privacy/budget.js';
import { contentsOf, type Ledger } from '../engine/privacy/ledger.js';
import { chooseLimit } from '../engine/privacy/stored.js';
import { storeAt } from '../engine/privacy/stores.js';
import { merge } from '../engine/privacy/transfer.js';
import { NAME } from '../storage/arguments.js';
import { at, Failure, usageError } from './failure.js';
import { optionFlag, optional, positiveFlag, textFlag } from './flags.js';
import { note } from './terminal.js';

const DELTA = 1e-5;
/** What a run leaves by rounding would buy a model of pure noise, in place of the one that it saved. */
export const ALL_BUT_CRUMBS = 0.99;

export const privacyFlags = {
  schema: optional(textFlag('FILE', 'JSON that declares the columns, labels or ranges, so that none is fitted', '')),
  epsilon: optionFlag(
    'PrivacyOptions.epsilon',
    'train with differential privacy, and spend at most this; it needs --schema',
  ),
  delta: optional(positiveFlag(`the delta that goes with --epsilon (default: ${DELTA}, less for much data)`, DELTA)),
  budget: optional(textFlag('NAME', 'keep what this data has spent under this name, or in a folder (./NAME)', '')),
  'total-epsilon': optional(positiveFlag('the most that all runs on --budget may spend (default: as before)', 8)),
};

type Values = Record<'epsilon' | 'delta' | 'total-epsilon', number | undefined> & { budget: string | undefined };

/** A name means the user's own store. That takes over a folder of the name, and from then on stands for it. */
async function ledgerOf(given: string): Promise<Ledger> {
  const [name, inFolder] = [basename(resolve(given)), await storeAt(given).open('data')];
  const earlier = await contentsOf(inFolder);
  const isName = NAME.test(given);
  if (!isName && (!NAME.test(name) || earlier.charges.length === 0)) return inFolder;
  const own = await storeAt().open(name);
  const ids = new Set(earlier.charges.map(({ id }) => id));
  if (!isName && !(await contentsOf(own)).charges.some(({ id }) => ids.has(id))) return inFolder;
  await merge(own, earlier);
  return own;
}

async function budgetOf(given: string, own: Partial<Limit>, epsilon: number): Promise<PrivacyBudget> {
  const ledger = await ledgerOf(given);
  const { limit, keep } = await chooseLimit('--budget', ledger, own, { epsilon, delta: DELTA });
  await keep();
  return budgetOver(ledger, limit);
}

export async function checkDeltaFlag(delta: number | undefined, command: string): Promise<void> {
  if (delta === undefined) return;
  await checkDelta('--delta', delta).catch((error: unknown) => {
    throw usageError((error as Error).message, command);
  });
}

export async function privacyOf(flags: Values): Promise<PrivacyOptions | undefined> {
  const { epsilon, delta, budget: name, 'total-epsilon': total } = flags;
  if (total !== undefined && name === undefined) throw usageError('--total-epsilon needs --budget', 'train');
  if (epsilon === undefined) {
    if ((delta ?? name) === undefined) return undefined;
    throw usageError(`--${name === undefined ? 'delta' : 'budget'} needs --epsilon`, 'train');
  }
  await checkDeltaFlag(delta, 'train');
  if (name === undefined) return { epsilon, delta };
  const budget = await at(name, () => budgetOf(name, { epsilon: total, delta }, epsilon));
  const spent = await budget.spent();
  if (spent < ALL_BUT_CRUMBS * budget.epsilon) return { epsilon, delta: budget.delta, budget };
  const cure = 'to spend more on this data, raise --total-epsilon';
  throw new Failure(`${name}: the budget has spent epsilon ${spent.toPrecision(3)} of ${budget.epsilon}; ${cure}`);
}

/** The fit refuses a higher delta for so many rows, and chooses a lower one where none is given. */
export function warnOfDelta({ delta = 0 }: PrivacyOptions, rows: number): void {
  if (delta <= DELTA && delta * rows >= 1)
    note(`Warning: a delta of ${delta} is high for this much data; keep --delta below ${(1 / rows).toPrecision(1)}`);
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
