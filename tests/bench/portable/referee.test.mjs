// Heats among scripted workers that fail, hang or are stopped.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { referee } from '../../../bench/remote/referee.mjs';
import { tabulate } from '../../../bench/remote/table.mjs';

const TIMES = { homegrad: 2, tfjs: 10, jax: 30 };

/** `trouble(name, round)` may give a reply in place of the usual one, or null for none. */
function arenaOf(trouble, signal) {
  const alive = new Set();
  const launch = (hear) => {
    let round = 0;
    alive.add(hear);
    const send = ({ ticket: { contestant } }) => {
      const usual = { value: { msPerStep: TIMES[contestant], loss: 2 / ++round } };
      const reply = trouble(contestant, round);
      if (reply !== null) queueMicrotask(() => hear(reply ?? usual));
    };
    return { send, end: () => alive.delete(hear) };
  };
  return { alive, launch, signal, peers: ['tfjs', 'jax'], length: { rounds: 3, roundMs: 100 } };
}

for (const [when, at, reason] of [
  ['at once', 1, /cannot train it: out of memory/],
  ['in a timed round', 7, /failed midway: out of memory/],
]) {
  test(`a peer that fails ${when} is left out, and the others are compared`, async () => {
    const arena = arenaOf((name, round) => (name === 'tfjs' && round === at ? { error: 'out of memory' } : undefined));
    const heat = await referee('mlp', 'wasm', arena);
    assert.deepEqual([heat.fasterPeer, heat.ratio, heat.failure, arena.alive.size], ['jax', 15, undefined, 0]);
    assert.match(tabulate([heat]), /\| MLP +\| wasm +\| +2\.00 \| +see below \| +30\.0 \| 15\.0x \|/);
    assert.match(tabulate([heat]), reason);
  });
}

test("homegrad's own failure voids the heat, and no peer is blamed", async () => {
  const arena = arenaOf((name, round) => (name === 'homegrad' && round === 7 ? { error: 'device lost' } : undefined));
  const { timings, withdrawn, ratio, failure } = await referee('mlp', 'wasm', arena);
  assert.deepEqual([timings, withdrawn, ratio, failure, arena.alive.size], [[], [], undefined, 'device lost', 0]);
});

test('stopping ends every worker, even one that hangs', async () => {
  const stop = new AbortController();
  const hang = () => (setImmediate(() => stop.abort()), null);
  const arena = arenaOf((name) => (name === 'jax' ? hang() : undefined), stop.signal);
  await assert.rejects(referee('mlp', 'wasm', arena), { name: 'AbortError' });
  assert.equal(arena.alive.size, 0);
});
