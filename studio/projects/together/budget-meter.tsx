// How much of a privacy budget is spent.

import type { JSX } from 'preact';

import { formatNumber, messages } from '../../app/i18n.js';
import { ProgressBar } from '../../ui/index.js';

const t = messages({
  en: { spent: (spent: string, limit: string) => `Privacy budget: ε ${spent} of ${limit} spent` },
  zh: { spent: (spent: string, limit: string) => `隐私预算：已用 ε ${spent}，上限 ${limit}` },
});

export function BudgetMeter({ spent, epsilon }: { spent: number; epsilon: number }): JSX.Element {
  return (
    <div class="together-budget">
      <ProgressBar done={spent} total={epsilon} label={t.spent(formatNumber(spent, 2), formatNumber(epsilon))} />
    </div>
  );
}
