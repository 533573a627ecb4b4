// `homegrad/privacy`: budgets that outlive the tab or the process.

import { publicCall, publicMethods } from '../base/call-site.js';
import { checkOptions } from '../base/options.js';
import { checkName } from '../storage/arguments.js';
import { budgetOver } from '../engine/privacy/budget.js';
import { chooseLimit, keepingOf, type StoredBudget, warnUnlessKept } from '../engine/privacy/stored.js';
import { storeAt } from '../engine/privacy/stores.js';
import * as rules from './option-rules.js';

export type { StoredBudget } from '../engine/privacy/stored.js';

/**
 * Options of `openBudget`. A limit that is given is stored, in place of the one before. What was spent still counts.
 * @checked
 */
export interface BudgetOptions {
  /** The most that may be spent. Default: the stored limit. A new budget needs one. */
  epsilon?: number;
  /** Below one over the number of examples, such as 1e-5. Default: the stored one. A new budget needs one. */
  delta?: number;
  /** Under Node, the folder of its file. A browser uses IndexedDB and ignores it. Default: one folder for each user. */
  folder?: string;
}

/**
 * Opens the budget of one body of data, with all that has been charged under that name. Nothing gives spending back.
 *
 * @example
 * const budget = await openBudget('patients', { epsilon: 3, delta: 1e-5 });
 * await model.fit(data, { epochs: 20, batchSize: 256, privacy: { budget } });
 *
 * @throws HomegradError if the name or an option is wrong, or if the record cannot be read.
 */
export const openBudget = publicCall(async function openBudget(
  name: string,
  options: BudgetOptions = {},
): Promise<StoredBudget> {
  checkName('openBudget', name);
  checkOptions('openBudget options', options, rules.budgetOptions);
  const { folder, ...own } = options;
  const store = storeAt(folder);
  const ledger = await store.open(name);
  const { limit, keep } = await chooseLimit('openBudget options', ledger, own);
  await keep();
  warnUnlessKept(store, ledger);
  return Object.freeze(
    publicMethods({ name, folder, ...budgetOver(ledger, limit), ...keepingOf(store, ledger, limit) }),
  );
});
