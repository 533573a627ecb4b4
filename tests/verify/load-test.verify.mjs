// One coordinator process completes rounds with hundreds of participants, and holds a running sum of their updates.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { ROUNDS, runLoadTest } from '../../bench/federation/run.mjs';

async function assertCompletes(t, participants, ...flags) {
  const figures = await runLoadTest(participants, ...flags);
  const { history, peakMegabytes, reconnections } = figures;
  t.diagnostic(`${[participants, ...flags].join(' ')}: a peak of ${peakMegabytes.toFixed(0)} MB`);
  assert.deepEqual(
    history.map((round) => round.participants),
    Array(ROUNDS).fill(participants),
  );
  assert.equal(reconnections, 0);
  assert.ok(history.at(-1).score.accuracy > 0.6, `accuracy is ${history.at(-1).score.accuracy}`);
  return figures;
}

test('500 participants send at once, and the coordinator keeps no update under FedAvg', async (t) => {
  const [few, many] = [await assertCompletes(t, 50, '--plain'), await assertCompletes(t, 500, '--plain')];
  // The trimmed mean must keep them all, so it shows that this measure would see it.
  const keeping = await assertCompletes(t, 500, '--plain', '--strategy', 'trimmedMean');
  const shareHeld = ({ peakMegabytes }) => (peakMegabytes - few.peakMegabytes) / (450 * few.updateMegabytes);
  assert.ok(shareHeld(many) < 1 / 3, `each further participant took ${shareHeld(many)} of an update`);
  assert.ok(shareHeld(keeping) > 0.9, `under the trimmed mean each took ${shareHeld(keeping)} of an update`);
});

test('50 participants complete rounds under secure aggregation', (t) => assertCompletes(t, 50));
