// How much of a privacy budget is spent.

import type { JSX } from 'preact';

import { formatNumber, messages } from '../../base/i18n.js';
import { ProgressBar } from '../../ui/index.js';
import type { Spent } from './state.js';

const t = messages({
  en: {
    spent: (spent: string, limit: string) => `Privacy budget: ε ${spent} of ${limit} spent`,
    delta: (delta: string) => `, at δ ${delta}`,
  },
  zh: {
    spent: (spent: string, limit: string) => `隐私预算：已用 ε ${spent}，上限 ${limit}`,
    delta: (delta: string) => `，δ 为 ${delta}`,
  },
});

export function BudgetMeter({ spent, epsilon, delta }: Spent): JSX.Element {
  const label = t.spent(formatNumber(spent, 2), formatNumber(epsilon)) + (delta ? t.delta(formatNumber(delta)) : '');
  return (
    <div class="together-budget">
      <ProgressBar done={spent} total={epsilon} label={label} />
    </div>
  );
}
