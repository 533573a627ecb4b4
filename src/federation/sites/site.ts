// A participant's data. All that it gives to be sent is taken from its preview, or has noise added.

import type { CoreModule, RequestOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import type { DataWarning } from '../../data/problem.js';
import type { Model } from '../../index.js';
import { HeldBack } from './held-back.js';
import { type BudgetAccount, noisyCount, noisyStatistics } from './noise.js';
import { countOf, readScore, SCORE_LENGTH, scoreSums } from './score.js';
import type { LocalData, Survey } from './survey/survey.js';
import type { Adopted, DataTask, OpenSite, Outline, RoundScore, SiteData, SiteOptions, TrainingPlan } from './types.js';

const SURVEYS = {
  table: () => import('./survey/table.js'),
  arrays: () => import('./survey/arrays.js'),
  photos: () => import('./survey/photos.js'),
  tensors: () => import('./survey/tensors.js'),
};

const survey: Survey = async (task, ...rest) => ((await SURVEYS[task.data.kind]()).survey as Survey)(task, ...rest);

function siteOver(
  core: CoreModule<'sites'>,
  site: RequestOf<'sites', 'openSite'> & { task: DataTask },
  local: LocalData,
  account: BudgetAccount,
): OpenSite {
  const { task, summary } = site;
  const { description, preview, warnings: own, heldBack: outOfRange } = core.call('openSite', site);
  // To join and then be held back would tell the coordinator something that no budget paid for.
  if (outOfRange && task.privacy) throw new HeldBack(outOfRange);
  const warnings = [...local.warnings, ...own];
  const told = new Set(warnings.map(({ code, subject }) => `${code} ${subject}`));
  let noisySums: Promise<Float64Array> | undefined;
  let noisyRows: Promise<number> | undefined;

  async function statistics(outline: Outline): Promise<Float64Array> {
    const { heldBack, sums } = core.call('answerOutline', { site, message: outline });
    if (heldBack) throw new HeldBack(heldBack);
    return sums ?? (await (noisySums ??= noisyStatistics(core.call('sumsForNoise', site), account))).slice();
  }

  async function adopt(plan: TrainingPlan): Promise<Adopted> {
    const verdict = core.call('judgePlan', { site, message: plan });
    const { train, test, warnings: notes } = await local.encode(plan);
    if (verdict.heldBack) throw new HeldBack(verdict.heldBack);
    const sendsScores = core.call('checkSiteExamples', { task, train: countOf(train), test: countOf(test) });
    return {
      train: train as Adopted['train'],
      weight: task.privacy ? await (noisyRows ??= noisyCount(summary.train, account)) : countOf(train),
      warnings: [...notes, ...verdict.warnings].filter(({ code, subject }) => !told.has(`${code} ${subject}`)),
      async score(model) {
        const sums = await scoreSums(model, test);
        return { own: await readScore(plan, sums), sums: sendsScores ? sums : new Float64Array(SCORE_LENGTH) };
      },
    };
  }

  return {
    rows: summary.train + summary.test,
    heldOut: summary.test,
    split: local.split,
    splitReason: local.splitReason,
    warnings,
    preview,
    describe: () => structuredClone(description),
    sumsLength: (outline) => core.call('answerOutline', { site, message: outline }).length,
    statistics,
    adopt,
  };
}

/** Reads and checks a participant's data, and sends nothing. Rejects with the cause if it does not suit the task. */
export async function openSite(
  task: DataTask,
  data: SiteData,
  options: SiteOptions = {},
  federation = '',
): Promise<OpenSite> {
  const local = await survey(task, data, task.data.test, options);
  const site = { task, summary: local.summary, unitsChecked: options.unitsChecked };
  return siteOver(await sharedCore('sites'), site, local, { budget: options.budget, federation });
}

/** The organiser's own examples, all of which are scored on. */
export interface TestSet {
  under(plan: TrainingPlan): Promise<{ score(model: Model): Promise<RoundScore | undefined>; warnings: DataWarning[] }>;
}

/** Rejects with the cause if the data does not suit the task. */
export async function openTest(task: DataTask, data: SiteData, options: SiteOptions = {}): Promise<TestSet> {
  const local = await survey(task, data, 1, options);
  return {
    async under(plan) {
      const { test, warnings } = await local.encode(plan);
      return {
        score: async (model) => readScore(plan, await scoreSums(model, test)),
        warnings: [...local.warnings, ...warnings],
      };
    },
  };
}
