// The budget that a participant pays from: its data's own, across federations, under the lower of two limits.

import { publicMethods } from '../../base/call-site.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError, type PrivacyBudget } from '../../index.js';
import { addUp, checkDelta, epsilonOf, type Limit } from '../../engine/privacy/accountant.js';
import { budgetOver, isChargedTo } from '../../engine/privacy/budget.js';
import type { BudgetOptions } from '../../api/budgets.js';
import { contentsOf, type Ledger, limitOf } from '../../engine/privacy/ledger.js';
import { budgetsOf, digestOf, enter, type Fingerprint } from '../../engine/privacy/register.js';
import { chooseLimit, keepingOf, type StoredBudget, warnUnlessKept } from '../../engine/privacy/stored.js';
import { type Store, storeAt } from '../../engine/privacy/stores.js';
import { merge } from '../../engine/privacy/transfer.js';
import { checkName } from '../../storage/arguments.js';
import * as rules from '../option-rules.js';
import type { SiteData, SiteOptions } from '../sites/types.js';
import type { Invitation } from '../types.js';

/**
 * Options of `openBudgetFor`. `epsilon` and `delta` are the owner's limit for the data, over all its federations.
 * @checked
 */
export interface SiteBudgetOptions extends BudgetOptions {
  /** The budget to pay from. Default: the one that this data has been charged to, or else a new one. */
  name?: string;
  /** Anything else that marks the same data, such as its path. It is stored as it is. */
  alias?: string;
  /** A budget whose spending belongs to this data too. Default: `federation-` and the federation's id. */
  takeOver?: string;
  /** The options that `prepare` will read the data with. */
  read?: SiteOptions;
}

/** A budget as one federation may use it. Its `epsilon` is the lower of `limit` and `reach`. */
export interface SiteBudget extends StoredBudget {
  /** The owner's limit. Where the owner has never given one, it is that of the first task that the data joined. */
  readonly limit: number;
  /** What the data has spent elsewhere, and the task's epsilon on top of that. */
  readonly reach: number;
  /** Whether it has a stored limit, or any spending. */
  readonly isKnown: boolean;
}

type Terms = Pick<Invitation, 'federation' | 'task'>;

const PLACE = 'openBudgetFor';

/** The federation that a budget was opened for, and what is stored once its owner agrees to join. */
const opened = new WeakMap<PrivacyBudget, { federation?: string; keep: () => Promise<void> }>();

function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

async function fingerprintOf(
  { task }: Terms,
  data: SiteData,
  { alias, read }: SiteBudgetOptions,
): Promise<Fingerprint> {
  const { firstViewsOf, viewsOf } = await import('./fingerprint.js');
  return {
    views: await viewsOf(task.data, data, read ?? {}),
    aliases: alias === undefined ? [] : [alias],
    firstViews: () => firstViewsOf(task.data, data, read ?? {}),
  };
}

/** Data that has been charged to several budgets goes on with the one that has the least left. */
async function nameFor(store: Store, fingerprint: Fingerprint, offered: Limit): Promise<string> {
  let best = { name: `data-${digestOf(fingerprint.views[0])}`, left: Infinity };
  for (const name of await budgetsOf(store.register, fingerprint)) {
    const contents = await contentsOf(await store.open(name));
    const { epsilon, delta } = limitOf(contents) ?? offered;
    const left = epsilon - (await epsilonOf(addUp(contents.charges), delta));
    if (left < best.left) best = { name, left };
  }
  return best.name;
}

/**
 * Opens the budget that `prepare` takes by default, to look at it, to export it or to set its limit. No task raises
 * that limit, and no federation takes more than its task asks for. A limit that is given is stored on joining.
 *
 * @example
 * const budget = await openBudgetFor(invitation, file, { epsilon: 1 });
 * await invitation.join(await invitation.prepare(file, { budget }));
 *
 * @throws HomegradError if the task has no privacy, if an option is wrong, or if the record cannot be read.
 */
export async function openBudgetFor(
  terms: Terms,
  data: SiteData,
  options: SiteBudgetOptions = {},
): Promise<SiteBudget> {
  checkOptions(PLACE, options, rules.siteBudgetOptions);
  const { federation, task } = terms;
  const { folder, takeOver = `federation-${federation}` } = options;
  if (options.name !== undefined) checkName(PLACE, options.name);
  checkName(PLACE, takeOver);
  if (!task.privacy)
    throw new HomegradError('invalidOption', `${PLACE}: this task has no privacy, so it has no budget`);
  await checkDelta("the task's privacy", task.privacy.delta);

  const [store, fingerprint] = [storeAt(folder), once(() => fingerprintOf(terms, data, options))];
  const name = options.name ?? (await nameFor(store, await fingerprint(), task.privacy));
  const ledger = await store.open(name);
  if (options.name === undefined) {
    const earlier = await contentsOf(await store.open(takeOver));
    await merge(ledger, { ...earlier, charges: earlier.charges.map((charge) => ({ ...charge, federation })) });
  }
  const { limit, keep: keepLimit } = await chooseLimit(`${PLACE} options`, ledger, options, task.privacy);
  const keep = once(async () => {
    await keepLimit();
    await enter(store.register, name, await fingerprint());
    warnUnlessKept(store, ledger);
  });

  const { charges, limits } = await contentsOf(ledger);
  const delta = Math.min(limit.delta, task.privacy.delta);
  const elsewhere = await epsilonOf(addUp(charges.filter((charge) => !isChargedTo(federation, charge))), delta);
  const reach = elsewhere > 0 ? Math.ceil(100 * (elsewhere + task.privacy.epsilon)) / 100 : task.privacy.epsilon;
  const charged: Ledger = { ...ledger, append: (lines) => keep().then(() => ledger.append(lines)) };
  const allowance = { federation, epsilon: task.privacy.epsilon };
  const budget = publicMethods({
    ...budgetOver(charged, { epsilon: Math.min(limit.epsilon, reach), delta }, allowance),
    ...keepingOf(store, ledger, limit),
    ...{ name, folder, limit: limit.epsilon, reach, isKnown: charges.length + limits.length > 0 },
    async restore(text: string) {
      await keepingOf(store, ledger, limit).restore(text);
      await enter(store.register, name, await fingerprint());
    },
  });
  opened.set(budget, { federation, keep });
  return Object.freeze(budget);
}

/** The budget that `prepare` charges: the one in `options` if it keeps the task's promise, or else the data's own. */
export async function budgetFor(terms: Terms, data: SiteData, read: SiteOptions): Promise<PrivacyBudget | undefined> {
  const [{ privacy }, given] = [terms.task, read.budget];
  const refuse = (problem: string): HomegradError => new HomegradError('invalidOption', `prepare: ${problem}`);
  if (!privacy && given)
    throw refuse('a budget was given, but this task has no privacy, and its updates have no noise');
  if (!privacy) return undefined;
  if (!given) return openBudgetFor(terms, data, { read });
  if (opened.get(given)?.federation === terms.federation) return given;
  if (opened.get(given)?.federation) throw refuse('the budget was opened for another federation; open it for this one');

  const { epsilon, delta } = privacy;
  await checkDelta("the task's privacy", delta);
  if (given.epsilon > epsilon || given.delta > delta) {
    const limits = `epsilon ${given.epsilon} and delta ${given.delta}, and the task promises ${epsilon} and ${delta}`;
    throw refuse(`the budget allows ${limits}; open it with the task's limit, or a lower one`);
  }
  // The same data finds this budget again when none is given.
  const { name, folder } = given as Partial<StoredBudget>;
  if (!('restore' in given) || name === undefined || folder !== undefined) return given;
  const budget = Object.freeze({ ...given });
  opened.set(budget, { keep: async () => enter(storeAt().register, name, await fingerprintOf(terms, data, { read })) });
  return budget;
}

/** Stores the limit, and which data it is for. Until then, looking at an invitation binds nobody. */
export async function keepBudget(budget?: PrivacyBudget): Promise<void> {
  if (budget) await opened.get(budget)?.keep();
}
