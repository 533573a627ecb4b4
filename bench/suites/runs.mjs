// Whole runs with the defaults, as a user makes them, and the time of each stage.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { runCommandLine } from '../runs/command-line.mjs';
import { INPUTS } from '../runs/inputs.mjs';
import { timeByStage } from '../runs/stages.mjs';
import { runStudio } from '../runs/studio.mjs';
import { casesOf } from './suite.mjs';

const WAYS = { 'command line': runCommandLine, studio: runStudio };

/** @type {import('./suite.mjs').Suite} */
export const runs = {
  title: 'Whole runs, by stage',
  cases: casesOf(Object.keys(INPUTS), ['wasm']),
  async measure({ harness }, { model, backend }) {
    const input = await INPUTS[model](harness);
    await harness.clear();
    const folder = mkdtempSync(join(tmpdir(), 'homegrad-runs-'));
    try {
      const results = [];
      for (const [way, run] of Object.entries(WAYS)) {
        const stages = [...timeByStage(await run(input, folder))].map(([name, value]) => ({ name, value }));
        const figures = [{ name: 'In all', value: stages.reduce((sum, { value }) => sum + value, 0) }, ...stages];
        results.push({
          model: `${model}, ${way}`,
          backend,
          unit: 'ms',
          figures,
          timings: [],
          withdrawn: [],
          isBreakdown: true,
        });
      }
      return results;
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
