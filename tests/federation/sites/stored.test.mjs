// A coordinator's file, as each release stored it part of the way through, gives the same answers and trains on.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { startCoordinator } from '../../../dist/coordinator.js';
import { predict } from '../../../dist/data.js';
import { openInvitation } from '../../../dist/federation.js';
import { loadModel } from '../../../dist/index.js';
import { FULL } from '../../support/extent.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { STORED_CASES } from './stored-cases.mjs';
import { MODEL } from './support.mjs';

const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url));

async function answersOf(coordinator, probes) {
  const model = await loadModel(await coordinator.saveModel(), MODEL);
  return [...(await predict(model, probes).finally(() => model.dispose())).predictions];
}

// The first has no vote on units, and the first two have version 1 of the preprocessing.
for (const release of ['release', 'voting', 'bounded']) {
  for (const [kind, { task, sites, probes }] of Object.entries(STORED_CASES)) {
    test(`the federation of ${kind} in ${release}.${kind}.state resumes whole`, async (t) => {
      const { round, predictions } = JSON.parse(sample(`${release}.answers.json`))[kind];
      const folder = scratchFolder();
      writeFileSync(join(folder, 'coordinator.state'), sample(`${release}.${kind}.state`));
      const coordinator = await startCoordinator({ task, folder, port: 0 });
      t.after(() => coordinator.close());
      assert.equal(coordinator.status().round, round);
      const answers = await answersOf(coordinator, probes);
      answers.forEach((answer, i) => assert.ok(Math.abs(answer / predictions[i] - 1) < 1e-6, `${answer} at ${i}`));

      if (!FULL && release !== 'release') return;
      const invitation = await openInvitation(coordinator.invitation);
      const takePart = async (data, i) => {
        const options = { identity: `the site numbered ${i}`, alone: false, model: MODEL };
        return (await invitation.join(await invitation.prepare(data), options)).finished;
      };
      await Promise.all(sites.map(takePart));
      const { history, participants } = coordinator.status();
      assert.deepEqual([history.length, participants.length], [task.rounds, sites.length]);
      assert.ok(history.at(-1).score.r2 > 0.9, String(history.at(-1).score.r2));
    });
  }
}
