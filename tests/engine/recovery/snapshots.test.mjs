// When snapshots are taken and which are kept, on a stand-in for a device whose reads take a set time.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { importSource } from '../../backends/harness.mjs';

const { Snapshots } = await importSource('src/engine/snapshots.ts');

function engineOf(values, onRead = () => undefined) {
  const state = {
    revision: 0,
    bindings: () => [],
    replaceSlots: () => undefined,
    read: async () => (onRead(), new Map([['w', values.slice()]])),
    write: (kept) => values.set(kept.get('w')),
  };
  return { state, core: { call: () => ({}) }, device: { target: { backend: 'webgl2' } } };
}

test('snapshots take under 1% of training, whatever one costs', async (t) => {
  let now = 0;
  t.mock.method(performance, 'now', () => now);
  for (const cost of [0.2, 5, 400]) {
    const [snapshots, engine] = [new Snapshots(), engineOf(new Float32Array(4), () => (now += cost))];
    await snapshots.take(engine);
    const start = now;
    for (let runs = 0; runs < 10_000; runs++) {
      engine.state.revision++;
      snapshots.count(50);
      if (snapshots.isDue) await snapshots.take(engine, { verifies: true });
    }
    const share = (now - start) / (10_000 * 50);
    assert.ok(share > 0 && share < 0.01, `snapshots of ${cost} ms take ${share}`);
  }
});

test('a state that is not finite never replaces a verified snapshot', async () => {
  for (const bad of [NaN, Infinity, -Infinity]) {
    const values = Float32Array.of(1, 3e38, -3e38);
    const [snapshots, engine] = [new Snapshots(), engineOf(values)];
    await snapshots.take(engine, { verifies: true });
    values[1] = bad;
    engine.state.revision++;
    await snapshots.take(engine, { verifies: true });
    await snapshots.rollBack(engine);
    assert.deepEqual(values, Float32Array.of(1, 3e38, -3e38));
  }
});
