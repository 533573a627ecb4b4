// Runs among scripted workers that fail, hang or are stopped.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { supervise } from '../../../bench/remote/supervisor.mjs';
import { tabulate } from '../../../bench/remote/table.mjs';

const TIMES = { homegrad: 2, tfjs: 10, jax: 30 };

/** `trouble(name, round)` may give a reply in place of the usual one, or null for none. */
function harnessOf(trouble, signal) {
  const alive = new Set();
  const launch = (hear) => {
    let round = 0;
    alive.add(hear);
    const send = ({ ticket: { framework } }) => {
      const usual = { value: { msPerStep: TIMES[framework], loss: 2 / ++round } };
      const reply = trouble(framework, round);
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
    const harness = harnessOf((name, round) =>
      name === 'tfjs' && round === at ? { error: 'out of memory' } : undefined,
    );
    const run = await supervise('mlp', 'wasm', harness);
    assert.deepEqual([run.fasterPeer, run.ratio, run.failure, harness.alive.size], ['jax', 15, undefined, 0]);
    assert.match(tabulate([run]), /\| MLP +\| wasm +\| +2\.00 \| +see below \| +30\.0 \| 15\.0x \|/);
    assert.match(tabulate([run]), reason);
  });
}

test("homegrad's own failure voids the run, and no peer is blamed", async () => {
  const harness = harnessOf((name, round) =>
    name === 'homegrad' && round === 7 ? { error: 'device lost' } : undefined,
  );
  const { timings, withdrawn, ratio, failure } = await supervise('mlp', 'wasm', harness);
  assert.deepEqual([timings, withdrawn, ratio, failure, harness.alive.size], [[], [], undefined, 'device lost', 0]);
});

test('stopping ends every worker, even one that hangs', async () => {
  const stop = new AbortController();
  const hang = () => (setImmediate(() => stop.abort()), null);
  const harness = harnessOf((name) => (name === 'jax' ? hang() : undefined), stop.signal);
  await assert.rejects(supervise('mlp', 'wasm', harness), { name: 'AbortError' });
  assert.equal(harness.alive.size, 0);
});
