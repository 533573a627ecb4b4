// What a suite is, and the parts that several share.

import { timeRun } from '../timing.mjs';
import { frameworksFor, workloadOf } from '../workloads.mjs';

/**
 * @typedef {{ model: string, backend: string, isOptional?: boolean }} Case
 *   An optional one runs only when its suite and its back end are both named.
 *
 * @typedef {object} Context
 * @property {import('../harness.mjs').Harness} harness
 * @property {string[]} frameworks Those who may take part.
 * @property {Required<Omit<import('../timing.mjs').Length, 'checkSteps'>>} length
 *
 * @typedef {object} Suite
 * @property {string} title
 * @property {Case[]} cases
 * @property {(context: Context, which: Case) => Promise<import('../report.mjs').Result[]>} measure
 * @property {(results: import('../report.mjs').Result[]) => string | undefined} [conclude] A sentence on them all.
 */

/** @param {string[]} models @param {string[]} backends @returns {Case[]} */
export const casesOf = (models, backends) => models.flatMap((model) => backends.map((backend) => ({ model, backend })));

/** @param {Context} context @param {Case} which */
export async function enterAll({ harness, frameworks }, { model, backend }) {
  const runners = [];
  for (const framework of frameworksFor(model, backend)) {
    if (frameworks.includes(framework)) runners.push(await harness.runner({ framework, model, backend }));
  }
  return runners;
}

/**
 * A close contest gets three times the rounds, since its verdict hangs on a few per cent.
 * @param {Context} context @param {string} model @param {import('../timing.mjs').Runner[]} runners
 */
export function timeInTurns({ length }, model, runners, { isClose = false } = {}) {
  const times = isClose ? 3 : 1;
  const { checkSteps } = workloadOf(model);
  return timeRun(runners, { ...length, checkSteps, rounds: times * length.rounds, budgetMs: times * length.budgetMs });
}
