// The coordinator's aggregates, beside Flower's on the same updates.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { assertNear, firstRound, floats, LINE } from './kit.mjs';

const { rounds, cases } = JSON.parse(readFileSync(new URL('flower.json', import.meta.url), 'utf8'));

for (const { strategy, moved } of cases) {
  test(`${JSON.stringify(strategy)} moves the weights as Flower does, for ${rounds.length} rounds`, async (t) => {
    const task = { spec: { ...LINE, input: [8] }, rounds: rounds.length, strategy };
    const { peers, start } = await firstRound(t, task, 10);
    const seen = [];
    for (const updates of rounds) {
      const requests = await Promise.all(peers.map((peer) => peer.next('train')));
      seen.push(floats(requests[0].payload));
      peers.forEach((peer, i) => {
        if (i < updates.length) peer.give(requests[i], updates[i].examples, updates[i].change);
        else peer.send({ type: 'pass', id: requests[i].id, spent: false });
      });
    }
    seen.push(floats((await peers[0].next('final')).payload));
    moved.forEach((expected, round) =>
      assertNear(
        seen[round + 1].map((weight, i) => weight - start[i]),
        expected,
      ),
    );
  });
}

test("running statistics are averaged, whatever the coordinator's optimiser, and no variance falls below 0", async (t) => {
  const spec = { input: [1], layers: [{ type: 'batchNorm' }], loss: 'mse' };
  const { peers, request, start } = await firstRound(t, { spec, strategy: { type: 'fedAdam' } }, 2);
  // The bias, the running mean, the running variance and the weight.
  assert.deepEqual(start, [0, 0, 1, 1]);
  for (const peer of peers) peer.give(request, 1, [5, 5, -5, 0]);
  const [bias, ...rest] = floats((await peers[0].next('final')).payload);
  assert.ok(bias > 0 && bias < 0.01);
  assert.deepEqual(rest, [5, 0, 1]);
});
