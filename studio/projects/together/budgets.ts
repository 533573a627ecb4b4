// Which privacy budget some data is charged to. The budgets themselves outlive every project.

import { type Invitation, openBudgetFor, type SiteBudget } from 'homegrad/federation';
import { openBudget, type StoredBudget } from 'homegrad/privacy';

import { codeOf } from './patience.js';
import type { Picked, Source } from './picked.js';
import { digestOf, type State, taskOf } from './state.js';

const KEY = 'homegrad-studio-budgets';

/** Each budget's name by the digests of the files that have been charged to it, and the name last used. */
interface Register {
  version: 1;
  latest: string;
  byFile: Record<string, string | undefined>;
}

export interface BudgetChoice {
  name: string;
  /** Where the files are new here, the user may say that they are about other people, and start this one. */
  fresh?: string;
  digests: string[];
}

/** With no register, all data shares one budget, which errs on the safe side. */
function register(): Register {
  const empty: Register = { version: 1, latest: 'studio', byFile: {} };
  try {
    return { ...empty, ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Register>) };
  } catch {
    return empty;
  }
}

/** `found` is the library's choice. Data that neither it nor the register knows goes on with the last budget. */
export async function budgetChoiceFor(
  { federation }: Invitation,
  { files, sample }: Picked,
  found: SiteBudget,
): Promise<BudgetChoice> {
  // A public sample must not use up what protects the user's own data.
  if (sample) return { name: `studio-sample-${federation.slice(0, 32)}`, digests: [] };
  const digests: string[] = [];
  for (const file of files) digests.push((await digestOf(await file.arrayBuffer())).slice(0, 12));
  const { latest, byFile } = register();
  const known = digests.map((digest) => byFile[digest]).find(Boolean);
  if (known) return { name: known, digests };
  return { name: found.isKnown ? found.name : latest, fresh: `studio-${digests[0]}`, digests };
}

/** It throws where it cannot be stored, since the next visit would not find this budget. */
export function rememberBudget(name: string, digests: string[]): void {
  if (digests.length === 0) return;
  const { byFile } = register();
  for (const digest of digests) byFile[digest] ??= name;
  localStorage.setItem(KEY, JSON.stringify({ version: 1, latest: name, byFile } satisfies Register));
}

/** A typed limit raises the stored one only at the moment of agreeing, and never through a reload or an import. */
export async function agreedBudget(
  invitation: Invitation,
  { data, read }: Source,
  { consent, epsilon: typed }: State,
  isAgreeing: boolean,
): Promise<SiteBudget | undefined> {
  if (consent?.budget === undefined) return undefined;
  const options = { name: consent.budget, read };
  const stored = await openBudgetFor(invitation, data, options);
  const own = typed ?? (stored.isKnown ? undefined : consent.epsilon);
  if (own === undefined || (!isAgreeing && own >= stored.limit)) return stored;
  return openBudgetFor(invitation, data, { ...options, epsilon: Math.min(own, stored.reach) });
}

/** It needs no coordinator. A record with no limit of its own takes the one that the project last showed. */
export function storedBudget(name: string, terms: string, epsilon: number): Promise<StoredBudget> {
  return openBudget(name).catch((error: unknown) => {
    if (codeOf(error) !== 'invalidOption') throw error;
    return openBudget(name, { epsilon, delta: taskOf(terms).privacy?.delta });
  });
}
