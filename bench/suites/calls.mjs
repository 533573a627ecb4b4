// One call of `predict` or `learn` on a tiny model, as an agent's loop makes it.

import { join } from 'node:path';

import * as esbuild from 'esbuild';

import { root } from '../../tools/files.mjs';
import { BUNDLING } from '../harness.mjs';
import { judge } from '../report.mjs';
import { median } from '../timing.mjs';
import { casesOf } from './suite.mjs';

const FASTER = 5;
/** How far the frameworks' mean answers may be from one another, as a share. */
const TOLERANCE = 0.01;

/** @type {import('../calls/loop.mjs').Loop[]} */
const LOOPS = [
  { title: '`predict` of 1', calls: [['predict', 1]] },
  { title: '`learn` from 1', calls: [['learn', 1]] },
  { title: '`learn` from 32', calls: [['learn', 32]] },
  {
    title: '`predict` of 1 and of 32, then `learn` from 32',
    calls: [
      ['predict', 1],
      ['predict', 32],
      ['learn', 32],
    ],
  },
];

/** On so small a model, TensorFlow.js's plain JavaScript can beat its wasm. */
const ENTRANTS = [
  { name: 'homegrad', script: 'homegrad', backend: 'auto' },
  { name: 'tfjs', script: 'tfjs', backend: 'wasm' },
  { name: 'TensorFlow.js on cpu', script: 'tfjs', backend: 'cpu' },
];

/** @param {import('../harness.mjs').Harness} harness @param {(typeof ENTRANTS)[number]} entrant @param {string} model */
async function enter(harness, { name, script, backend }, model) {
  const path = `/build/bench/calls/${script}.js`;
  const contents = `export * from './${script}.mjs'; export * from './loop.mjs';`;
  const stdin = { contents, resolveDir: join(root, 'bench/calls') };
  await esbuild.build({ ...BUNDLING, stdin, outfile: join(root, path) });
  const page = await harness.blankPage();
  const loops = await page.evaluateHandle(
    async (given) => {
      /** @type {typeof import('../calls/loop.mjs') & { start: import('../calls/loop.mjs').Start }} */
      const { enterLoops, start } = await import(given.path);
      return enterLoops(start, given.backend, given.model);
    },
    { path, backend, model },
  );
  return { name, loops };
}

/** @type {import('./suite.mjs').Suite} */
export const calls = {
  title: 'One call on a tiny model',
  cases: casesOf(['table'], ['wasm']),
  async measure({ harness, length }, { model, backend }) {
    const entries = [];
    for (const entrant of ENTRANTS) entries.push(await enter(harness, entrant, model));
    for (const loop of LOOPS) {
      const answers = await Promise.all(entries.map(({ loops }) => loops.evaluate((it, to) => it.check(to), loop)));
      if (answers.every((answer) => Math.abs(answer / answers[0] - 1) < TOLERANCE)) continue;
      throw new Error(`${loop.title} gave different answers: ${answers.join(', ')}`);
    }
    const results = [];
    for (const loop of LOOPS) {
      const lanes = entries.map((entry) => ({ ...entry, rounds: /** @type {number[]} */ ([]) }));
      // The first round warms up.
      for (let i = 0; i <= length.rounds; i++) {
        for (const { loops, rounds } of i % 2 === 0 ? lanes : lanes.toReversed()) {
          const ms = await loops.evaluate((it, to) => it.round(to.loop, to.roundMs), { loop, ...length });
          if (i > 0) rounds.push(ms);
        }
      }
      const timings = lanes.map(({ name, rounds }) => ({ name, rounds, msPerStep: median(rounds), firstLosses: [] }));
      results.push(judge(loop.title, backend, { timings, withdrawn: [] }, { target: FASTER }));
    }
    return results;
  },
};
