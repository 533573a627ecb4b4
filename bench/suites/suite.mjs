// What a suite is, and the parts that several share.

import { runHeat } from '../heat.mjs';
import { contestantsFor, workloadOf } from '../workloads.mjs';

/**
 * @typedef {{ model: string, backend: string }} Case
 *
 * @typedef {object} Context
 * @property {import('../arena.mjs').Arena} arena
 * @property {string[]} contestants Those who may take part.
 * @property {Required<Omit<import('../heat.mjs').Length, 'checkSteps'>>} length
 *
 * @typedef {object} Suite
 * @property {string} title
 * @property {Case[]} cases
 * @property {(context: Context, which: Case) => Promise<import('../report.mjs').Result[]>} measure
 */

/** @param {string[]} models @param {string[]} backends @returns {Case[]} */
export const casesOf = (models, backends) => models.flatMap((model) => backends.map((backend) => ({ model, backend })));

/** @param {Context} context @param {Case} which */
export async function enterAll({ arena, contestants }, { model, backend }) {
  const runners = [];
  for (const contestant of contestantsFor(model, backend)) {
    if (contestants.includes(contestant)) runners.push(await arena.runner({ contestant, model, backend }));
  }
  return runners;
}

/**
 * A close contest gets three times the rounds, since its verdict hangs on a few per cent.
 * @param {Context} context @param {string} model @param {import('../heat.mjs').Runner[]} runners
 */
export function race({ length }, model, runners, { isClose = false } = {}) {
  const times = isClose ? 3 : 1;
  const { checkSteps } = workloadOf(model);
  return runHeat(runners, { ...length, checkSteps, rounds: times * length.rounds, budgetMs: times * length.budgetMs });
}
