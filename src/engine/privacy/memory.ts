// A budget that lasts as long as its object, for simulated participants.

import type { PrivacyBudget } from '../../base/types/privacy.js';
import type { Limit } from './accountant.js';
import { budgetOver } from './budget.js';

export function memoryBudget(limit: Limit): PrivacyBudget {
  const lines: string[] = [];
  const read = (): Promise<string[]> => Promise.resolve([...lines]);
  const append = (added: string[]): Promise<void> => Promise.resolve(void lines.push(...added));
  return budgetOver({ description: 'the privacy budget', read, append }, limit);
}
