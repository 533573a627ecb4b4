// Which privacy budget some data is charged to. The budgets themselves outlive every project.

import type { PrivacyBudget } from 'homegrad';
import type { Invitation } from 'homegrad/federation';
import { openBudget } from 'homegrad/privacy';

import type { Picked } from './picked.js';
import { digestOf } from './state.js';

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

/** A file that was saved again has another digest, so even unknown files go on with the last budget by default. */
export async function budgetChoiceFor({ federation }: Invitation, { files, sample }: Picked): Promise<BudgetChoice> {
  // A public sample must not use up what protects the user's own data.
  if (sample) return { name: `studio-sample-${federation.slice(0, 32)}`, digests: [] };
  const digests: string[] = [];
  for (const file of files) digests.push((await digestOf(await file.arrayBuffer())).slice(0, 12));
  const { latest, byFile } = register();
  const known = digests.map((digest) => byFile[digest]).find(Boolean);
  return known ? { name: known, digests } : { name: latest, fresh: `studio-${digests[0]}`, digests };
}

/** It throws where it cannot be stored, since the next visit would not find this budget. */
export function rememberBudget(name: string, digests: string[]): void {
  if (digests.length === 0) return;
  const { byFile } = register();
  for (const digest of digests) byFile[digest] ??= name;
  localStorage.setItem(KEY, JSON.stringify({ version: 1, latest: name, byFile } satisfies Register));
}

export async function budgetFor(
  { task }: Invitation,
  name: string,
  own = Infinity,
): Promise<PrivacyBudget | undefined> {
  return task.privacy && openBudget(name, { epsilon: Math.min(own, task.privacy.epsilon), delta: task.privacy.delta });
}
