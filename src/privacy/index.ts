// `homegrad/privacy`: budgets that outlive the tab or the process.

import type { PrivacyBudget } from '../api/privacy.js';
import { checkName, checkOptions } from '../storage/arguments.js';
import { account } from './accountant.js';
import { budgetOver } from './budget.js';
import { ledgerAt } from './stores.js';

/** Options of `openBudget`. The limit is not stored: a later call may set another, and what was spent still counts. */
export interface BudgetOptions {
  /** The most that may be spent. */
  epsilon: number;
  /** Well below one over the number of examples, such as 1e-5. */
  delta: number;
  /** Under Node, the folder of its file. A browser uses IndexedDB and ignores it. Default: `'budgets'`. */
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
export async function openBudget(name: string, options: BudgetOptions): Promise<PrivacyBudget> {
  checkName('openBudget', name);
  checkOptions('openBudget', options, { epsilon: 'number', delta: 'number', folder: 'string' });
  const { epsilon, delta, folder = 'budgets' } = options;
  await account('checkLimit', { place: 'openBudget options', limit: { epsilon, delta } });
  const budget = budgetOver(ledgerAt(name, folder), { epsilon, delta });
  await budget.history();
  return budget;
}
