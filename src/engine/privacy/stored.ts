// A budget in a store: its limit, which only its owner raises, and the means to keep a copy of it.

import type { PrivacyBudget } from '../../base/types/privacy.js';
import { checkLimit, checkDelta, type Limit } from './accountant.js';
import { contentsOf, type Ledger, limitOf, newId, record } from './ledger.js';
import type { Store } from './stores.js';
import { exportText, restoreText } from './transfer.js';

/** A budget that outlives the tab or the process. */
export interface StoredBudget extends Required<PrivacyBudget> {
  readonly name: string;
  /** The `folder` that it was opened with, if any. */
  readonly folder?: string;
  /** Asks a browser to keep the budget until the user clears it, and gives whether it will. Under Node it is true. */
  persist(): Promise<boolean>;
  /** The limit and all that has been spent, as text for a `.budget.jsonl` file. It holds nothing exact about the data. */
  export(): Promise<string>;
  /** Adds the spending in an export that is not here yet. A lower limit in it holds from the next opening on. */
  restore(text: string): Promise<void>;
}

export interface LimitChoice {
  limit: Limit;
  /** Stores the limit, unless the record has it already. */
  keep: () => Promise<void>;
}

/** Each of epsilon and delta is the owner's if given, else the stored one, else the one that is `offered`. */
export async function chooseLimit(
  place: string,
  ledger: Ledger,
  own: Partial<Limit>,
  offered: Partial<Limit> = {},
): Promise<LimitChoice> {
  const stored = limitOf(await contentsOf(ledger));
  const [epsilon, delta] = (['epsilon', 'delta'] as const).map((key) => own[key] ?? stored?.[key] ?? offered[key]);
  await checkLimit(place, { epsilon, delta });
  const limit = { epsilon, delta } as Limit;
  await checkDelta(place, limit.delta);
  const isStored = stored?.epsilon === epsilon && stored?.delta === delta;
  const entry = { id: newId(), ...limit, replaces: (own.epsilon ?? own.delta) !== undefined };
  return { limit, keep: () => record(ledger, isStored ? [] : [entry]) };
}

export function keepingOf(
  store: Store,
  ledger: Ledger,
  limit: Limit,
): Pick<StoredBudget, 'persist' | 'export' | 'restore'> {
  return {
    persist: () => store.persist(),
    export: () => exportText(ledger, limit),
    restore: (text) => restoreText(ledger, text),
  };
}

/** It does not wait for the answer, which may be the user's. */
export function warnUnlessKept(store: Store, { description }: Ledger): void {
  const risk = 'which would refill it; keep a copy from its export()';
  void store.persist().then((isKept) => {
    if (!isKept) console.warn(`homegrad: this browser may clear ${description}, ${risk}`);
  });
}
