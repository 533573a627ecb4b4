// Made-up rows, and the rows that a problem holds out.

import { modelFor, prepareTable, readTable } from '../../../dist/data.js';

export { normal, seeded } from '../table/support.mjs';

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const day = (number) => new Date(Date.UTC(2020, 0, 1 + number)).toISOString().slice(0, 10);

export function shuffled(rows, random) {
  const keyed = rows.map((row) => [random(), row]);
  return keyed.sort((a, b) => a[0] - b[0]).map(([, row]) => row);
}

export const problemOf = async (rows, options) => prepareTable(await readTable(rows), { target: 'y', ...options });

/** The score of a linear model that has not been trained. */
export async function reportOf(problem) {
  const { input, loss } = problem.spec;
  const spec = { input, loss, layers: [{ type: 'dense', units: problem.labels?.length ?? 1 }] };
  const model = await modelFor(problem, spec, { backend: 'wasm', threads: 1, seed: 1 });
  return problem.score(model).finally(() => model.dispose());
}

/** The problem's kind of split and its reason, the rows that it scores, and all the others. */
export async function splitOf(rows, options) {
  const problem = await problemOf(rows, options);
  const held = new Set((await reportOf(problem)).rows);
  const [test, rest] = [rows.filter((_, i) => held.has(i)), rows.filter((_, i) => !held.has(i))];
  return { problem, split: problem.split, reason: problem.splitReason, held, test, rest };
}
