// What a model's weights have cost in privacy. It is outside every snapshot, so a rollback refunds nothing.

import type { Spending } from '../api/privacy.js';
import type { PrivacyGuarantee } from '../api/results.js';
import { HomegradError } from '../errors.js';
import { addUp, epsilonOf } from '../privacy/accountant.js';
import { memberOf, plain } from './arguments.js';
import { readNote } from './notes.js';

const VERSION = 1;

/** The `privacy` member of a model file. */
interface Saved {
  version: number;
  /** Infinity is text. */
  epsilon: number | string;
  delta: number;
  spent: Spending[];
  hadPlainSteps: boolean;
}

export class PrivacyRecord {
  /** None before the first private step. It is replaced and never changed, which is how the worker tells. */
  guarantee: PrivacyGuarantee | undefined;
  spent: Spending[] = [];
  /** Whether there were any since the first private step. */
  hadPlainSteps = false;

  constructor(text: string | undefined) {
    const isAmount = (value: unknown): boolean => typeof value === 'number' && value >= 0;
    const isSpending = (each: unknown): boolean =>
      ['sampleRate', 'noiseMultiplier', 'steps'].every((name) => isAmount(memberOf(each, name)));
    const holds = ({ version, epsilon, delta, spent, hadPlainSteps }: Saved): boolean => {
      if (version > VERSION) {
        throw new HomegradError(
          'unsupportedVersion',
          "the model file's privacy is of a later version; update homegrad",
        );
      }
      const hasFigures = (isAmount(epsilon) || epsilon === 'Infinity') && isAmount(delta) && delta > 0 && delta < 1;
      const hasSteps = Array.isArray(spent) && spent.every(isSpending) && typeof hadPlainSteps === 'boolean';
      return version === VERSION && hasFigures && hasSteps;
    };
    const saved = readNote('privacy', text, 'what save() wrote', holds) as Saved | undefined;
    if (!saved) return;
    this.state(saved.spent, Number(saved.epsilon), saved.delta);
    if (saved.hadPlainSteps) this.notePlainStep();
  }

  /** The caller has made sure that any plain steps took only public examples. Gives the epsilon. */
  async add(spending: Spending, delta: number): Promise<number> {
    const spent = addUp([...this.spent, spending]);
    const epsilon = await epsilonOf(spent, delta);
    this.state(spent, epsilon, delta);
    this.hadPlainSteps = false;
    return epsilon;
  }

  notePlainStep(): void {
    if (!this.guarantee || this.hadPlainSteps) return;
    this.hadPlainSteps = true;
    this.state(this.spent, Infinity, this.guarantee.delta);
  }

  text(): string | undefined {
    if (!this.guarantee) return undefined;
    const { spent, hadPlainSteps } = this;
    const { epsilon, delta } = this.guarantee;
    return JSON.stringify(plain({ version: VERSION, epsilon, delta, spent, hadPlainSteps }, 'privacy', 'internal'));
  }

  private state(spent: Spending[], epsilon: number, delta: number): void {
    this.spent = spent;
    this.guarantee = Object.freeze({ epsilon, delta, steps: spent.reduce((sum, { steps }) => sum + steps, 0) });
  }
}
