// Privacy's part in a fit: a private one pays for its steps before it takes them, and a plain one voids any guarantee.

import type { PrivacyOptions } from '../../../base/types/training.js';
import { memberOf, plain } from '../../arguments.js';
import type { Sampling } from '../../core.js';
import type { Callback } from '../callback.js';
import type { FitContext } from '../fit-context.js';
import type { FitJob } from '../fit-job.js';
import { FitAccountant } from '../../privacy/fit-accountant.js';

export class PrivacyCallback implements Callback {
  /** It outlasts a rollback, which refunds nothing. */
  private accountant: FitAccountant | undefined;

  constructor(private readonly context: FitContext) {}

  /** Asked by a private job before it changes anything. */
  readonly creditFor = async (sampling: Sampling): Promise<FitAccountant> => {
    const { model, options, resumed, result } = this.context;
    const terms = { ...(memberOf(options.json, 'privacy') as PrivacyOptions), budget: options.budget };
    this.accountant ??= await FitAccountant.open(terms, model, sampling, resumed?.progress.steps ?? 0);
    result.privacy = this.accountant.report;
    return this.accountant;
  };

  hold(job: FitJob): Promise<void> | undefined {
    const { accountant } = this;
    if (accountant?.steps !== 0 || accountant.report.exhausted) return undefined;
    return accountant.pay(job.steps, this.context.model.pause.stepping ? 0 : job.boundStep('main').step.msPerStep);
  }

  onRunBegin(): void {
    if (!this.accountant) this.context.model.privacy.notePlainStep();
  }

  /** A finished fit that is resumed gives its report again. */
  onTurnEnd({ engine }: FitJob): void {
    if (this.accountant) engine.core.call('notePrivacy', plain(this.accountant.report, 'privacy', 'internal'));
  }
}
