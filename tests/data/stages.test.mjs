// The stages of a run, as User Timing measures.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { PREFIX, timeByStage } from '../../bench/runs/stages.mjs';
import { prepareTable, readTable, train } from '../../dist/data.js';

test('a run names its stages to an observer, and leaves none in the timeline', async () => {
  const entries = [];
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  observer.observe({ type: 'measure' });
  const rows = Array.from({ length: 600 }, (_, i) => ({ a: Math.sin(i), b: Math.cos(3 * i), big: Math.sin(i) > 0 }));
  const problem = await prepareTable(await readTable(rows), { target: 'big', validation: 0.1 });
  const { model } = await train(problem, { epochs: 1 });
  await model.dispose();
  const names = new Set([...entries, ...observer.takeRecords()].map(({ name }) => name));
  observer.disconnect();
  const stages = ['reading', 'baselines', 'preparing', 'compiling', 'validation', 'training', 'scoring'];
  assert.deepEqual([...names].sort(), stages.map((stage) => PREFIX + stage).sort());
  assert.deepEqual(performance.getEntriesByType('measure'), []);
});

test('the benchmark counts each moment once, for the latest stage to begin', () => {
  const spans = [
    ['inner', 0, 2],
    ['outer', 0, 10],
    ['inner', 5, 6],
    ['beside', 8, 13],
    ['filler', 9, 15, true],
    ['inner', 20, 21],
  ].map(([name, start, end, isFiller]) => ({ name, start, end, isFiller }));
  assert.deepEqual(Object.fromEntries(timeByStage(spans)), { inner: 4, outer: 5, beside: 5, filler: 2 });
});
