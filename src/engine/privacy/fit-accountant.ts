// Pays for the steps of a private fit before they are taken, from the model's own limit and from any budget.

import type { PrivacyBudget } from '../../base/types/privacy.js';
import type { PrivacyReport } from '../../base/types/results.js';
import type { PrivacyOptions } from '../../base/types/training.js';
import { HomegradError } from '../../base/errors.js';
import { checkDelta, epsilonOf, leastNoise, type Limit, mostSteps, usualDelta } from './accountant.js';
import type { Sampling } from '../core.js';
import type { PrivateCredit } from '../job.js';
import type { ModelMetadata } from '../metadata.js';
import type { PrivacyRecord } from './record.js';

/** The training that one charge pays for. A budget's is a write to the disk, and an abort forfeits the rest of it. */
const CHARGE_MILLISECONDS = 1000;

/** Noise is rounded up to three digits, so a fit that uses all of a limit can leave the rest of it. */
const ALL_BUT_CRUMBS = 0.97;

type Terms = Omit<PrivacyOptions, 'budget'> & { budget?: PrivacyBudget; delta: number };

/** Crumbs of a limit can always buy steps, but only with noise that would spoil the model. */
async function isCrumbs(noise: number, spent: number, limit: Limit, sampling: Sampling): Promise<boolean> {
  if (spent < ALL_BUT_CRUMBS * limit.epsilon) return false;
  const whole = { sampleRate: sampling.sampleRate, steps: Math.max(sampling.totalSteps, 1) };
  return noise > 2 * ((await leastNoise([], whole, limit)) ?? 0);
}

export class FitAccountant implements PrivateCredit {
  /** The steps that have been paid for and not yet taken. A step that is taken again is paid for again. */
  steps = 0;

  private constructor(
    private readonly terms: Terms,
    private readonly record: PrivacyRecord,
    private readonly sampling: Sampling,
    readonly report: PrivacyReport,
  ) {}

  /** Settles the noise for the steps after `done`, or rejects if the model cannot take one. It charges nothing. */
  static async open(
    options: PrivacyOptions,
    model: { privacy: PrivacyRecord; metadata: ModelMetadata },
    sampling: Sampling,
    done: number,
  ): Promise<FitAccountant> {
    const { epsilon, budget, pretrained } = options;
    const { privacy: record, metadata } = model;
    const { sampleRate, rows } = sampling;
    const refuse = (problem: string, cure: string): never => {
      throw new HomegradError('invalidOption', `privacy: ${problem}; ${cure}, or if that was public, set pretrained`);
    };
    if (!pretrained && (record.guarantee ? record.hadPlainSteps : sampling.isTrained)) {
      refuse('the model has learnt from data without privacy', 'start from a new model');
    }
    if (!pretrained && record.isCarried) {
      refuse("the model's weights were trained elsewhere, at a cost that cannot be added to", 'start from a new model');
    }
    if (!pretrained && typeof metadata.preprocessing?.kind === 'string' && metadata.preprocessing.declared !== true) {
      refuse("the model's preprocessing was fitted to data", 'declare the columns, labels and ranges');
    }

    const delta =
      options.delta ?? record.guarantee?.delta ?? budget?.delta ?? (await usualDelta(options.examples ?? rows));
    await checkDelta('privacy', Math.max(delta, budget?.delta ?? 0), rows);
    const ahead = { sampleRate, steps: Math.max(sampling.totalSteps - done, 1) };
    const noiseMultiplier =
      options.noiseMultiplier ??
      Math.max(
        epsilon ? ((await leastNoise(record.spent, ahead, { epsilon, delta })) ?? Infinity) : 0,
        (await budget?.noiseFor(ahead)) ?? 0,
      );
    const report = {
      epsilon: 0,
      delta: budget?.delta ?? delta,
      steps: 0,
      noiseMultiplier,
      sampleRate,
      exhausted: false,
    };
    const accountant = new FitAccountant({ ...options, delta }, record, sampling, report);
    const isChosen = options.noiseMultiplier === undefined;
    const isOwn =
      noiseMultiplier === Infinity ||
      (await accountant.leftOfOwn()) < 1 ||
      (isChosen &&
        epsilon !== undefined &&
        (await isCrumbs(noiseMultiplier, await epsilonOf(record.spent, delta), { epsilon, delta }, sampling)));
    const isShared =
      (await accountant.leftOfBudget()) < 1 ||
      (isChosen && budget !== undefined && (await isCrumbs(noiseMultiplier, await budget.spent(), budget, sampling)));
    if (isOwn || isShared) {
      const limit = isOwn ? `the model's epsilon of ${epsilon}` : `the budget's epsilon of ${budget?.epsilon}`;
      const problem = isChosen ? `${limit} is spent; stop here` : `another step would pass ${limit}; add more noise`;
      throw new HomegradError('budgetSpent', `privacy: ${problem}, or raise that`);
    }
    report.epsilon = (await budget?.spent()) ?? record.guarantee?.epsilon ?? 0;
    return accountant;
  }

  /** Pays for some steps after `done`, within its epoch: just one at a pace of zero. Or else notes that none is left. */
  async pay(done: number, msPerStep: number): Promise<void> {
    const { report, terms, record } = this;
    const { sampleRate, noiseMultiplier } = report;
    const { stepsPerEpoch } = this.sampling;
    const wanted = msPerStep > 0 ? Math.ceil(CHARGE_MILLISECONDS / msPerStep) : 1;
    let steps = Math.min(wanted, stepsPerEpoch - (done % stepsPerEpoch), await this.leftOfOwn());
    while (steps > 0) {
      const spending = { sampleRate, noiseMultiplier, steps };
      try {
        const shared = await terms.budget?.charge(spending);
        const own = await record.add(spending, terms.delta);
        report.epsilon = shared ?? own;
        this.steps += steps;
        return;
      } catch (error) {
        if (!(error instanceof HomegradError && error.code === 'budgetSpent')) throw error;
        steps = Math.min(steps - 1, await this.leftOfBudget());
      }
    }
    report.exhausted = true;
  }

  get noiseMultiplier(): number {
    return this.report.noiseMultiplier;
  }

  /** Call it before the steps run. */
  spend(steps: number): void {
    this.steps -= steps;
    this.report.steps += steps;
  }

  private async leftOfOwn(): Promise<number> {
    const { epsilon, delta } = this.terms;
    const { sampleRate, noiseMultiplier } = this.report;
    return epsilon ? mostSteps(this.record.spent, { sampleRate, noiseMultiplier }, { epsilon, delta }) : Infinity;
  }

  private async leftOfBudget(): Promise<number> {
    const { sampleRate, noiseMultiplier } = this.report;
    return (await this.terms.budget?.stepsLeft({ sampleRate, noiseMultiplier })) ?? Infinity;
  }
}
