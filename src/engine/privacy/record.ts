// What a model's weights have cost in privacy. It is outside every snapshot, so a rollback refunds nothing.

import { checkOptions } from '../../base/options.js';
import type { Spending } from '../../base/types/privacy.js';
import type { PrivacyGuarantee } from '../../base/types/results.js';
import { HomegradError } from '../../base/errors.js';
import { addUp, epsilonOf } from './accountant.js';
import { memberOf, plain } from '../arguments.js';
import { readMetadata } from '../metadata.js';

const VERSION = 1;

/** The `privacy` member of a model file. */
interface Saved {
  version: number;
  /** Infinity is text. */
  epsilon: number | string;
  delta: number;
  spent: Spending[];
  hadPlainSteps: boolean;
  isCarried?: true;
}

const isAmount = (value: unknown): value is number => typeof value === 'number' && value >= 0;
const isChance = (value: unknown): value is number => isAmount(value) && value > 0 && value < 1;

export class PrivacyRecord {
  /** None before the first private step. It is replaced and never changed, which is how the worker tells. */
  guarantee: PrivacyGuarantee | undefined;
  spent: Spending[] = [];
  /** Whether there were any since the first private step. */
  hadPlainSteps = false;
  /** The figures came with the weights. The steps behind them are not known, so no others can be added to them. */
  isCarried = false;

  constructor(text: string | undefined) {
    const isSpending = (each: unknown): boolean =>
      ['sampleRate', 'noiseMultiplier', 'steps'].every((name) => isAmount(memberOf(each, name)));
    const holds = ({ version, epsilon, delta, spent, hadPlainSteps }: Saved): boolean => {
      if (version > VERSION) {
        throw new HomegradError(
          'unsupportedVersion',
          "the model file's privacy is of a later version; update homegrad",
        );
      }
      const hasFigures = (isAmount(epsilon) || epsilon === 'Infinity') && isChance(delta);
      const hasSteps = Array.isArray(spent) && spent.every(isSpending) && typeof hadPlainSteps === 'boolean';
      return version === VERSION && hasFigures && hasSteps;
    };
    const saved = readMetadata('privacy', text, 'what save() wrote', holds) as Saved | undefined;
    if (!saved) return;
    this.state(saved.spent, Number(saved.epsilon), saved.delta);
    this.isCarried = saved.isCarried === true;
    if (saved.hadPlainSteps) this.notePlainStep();
  }

  /** Takes the option `privacy` of a new model. */
  carryOver(cost: unknown): void {
    checkOptions('model options: privacy', cost, {
      form: 'record',
      // Another model's `privacy` may be given as it is. Its steps are not this model's.
      fields: { epsilon: { form: 'any' }, delta: { form: 'any' }, steps: { form: 'any' } },
    });
    const [epsilon, delta] = [memberOf(cost, 'epsilon'), memberOf(cost, 'delta')];
    if (!isAmount(epsilon) || !isChance(delta)) {
      const expected = 'an epsilon from 0 to Infinity, and a delta between 0 and 1';
      throw new HomegradError('invalidOption', `model options: privacy must have ${expected}`);
    }
    this.state([], epsilon, delta);
    this.isCarried = true;
  }

  /** The caller has made sure that any plain steps, or carried weights, took only public examples. Gives the epsilon. */
  async add(spending: Spending, delta: number): Promise<number> {
    const spent = addUp([...this.spent, spending]);
    const epsilon = await epsilonOf(spent, delta);
    this.state(spent, epsilon, delta);
    this.hadPlainSteps = this.isCarried = false;
    return epsilon;
  }

  notePlainStep(): void {
    if (!this.guarantee || this.hadPlainSteps) return;
    this.hadPlainSteps = true;
    this.state(this.spent, Infinity, this.guarantee.delta);
  }

  text(): string | undefined {
    if (!this.guarantee) return undefined;
    const { spent, hadPlainSteps, isCarried } = this;
    const { epsilon, delta } = this.guarantee;
    const saved = { version: VERSION, epsilon, delta, spent, hadPlainSteps, ...(isCarried && { isCarried }) };
    return JSON.stringify(plain(saved, 'privacy', 'internal'));
  }

  private state(spent: Spending[], epsilon: number, delta: number): void {
    this.spent = spent;
    this.guarantee = Object.freeze({ epsilon, delta, steps: spent.reduce((sum, { steps }) => sum + steps, 0) });
  }
}
