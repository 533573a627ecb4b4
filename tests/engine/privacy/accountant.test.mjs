// The accountant against that of Opacus.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { privacySpent } from '../../../dist/index.js';
import { openBudget } from '../../../dist/privacy.js';
import { scratchFolder } from '../../support/scratch.mjs';

const opacus = JSON.parse(readFileSync(new URL('opacus.json', import.meta.url)));
const newBudget = (epsilon) => openBudget('a', { epsilon, delta: 1e-5, folder: scratchFolder() });
const gap = (actual, expected) => Math.abs(actual / expected - 1);

test("epsilon is within a millionth of Opacus's", async (t) => {
  let worst = 0;
  for (const [sampleRate, noiseMultiplier, steps, delta, expected] of opacus.alone) {
    const plan = { sampleRate, noiseMultiplier, steps, delta };
    const actual = await privacySpent(plan);
    assert.ok(gap(actual, expected) < 1e-6, `${JSON.stringify(plan)}: ${actual} is not ${expected}`);
    worst = Math.max(worst, gap(actual, expected));
  }
  t.diagnostic(`the largest gap in ${opacus.alone.length} cases is ${worst}`);
});

test('steps of different kinds compose as they do in Opacus', async () => {
  const budget = await newBudget(10);
  for (const [sampleRate, noiseMultiplier, steps] of opacus.composed.history) {
    await budget.charge({ sampleRate, noiseMultiplier, steps });
  }
  assert.ok(gap(await budget.spent(), opacus.composed.epsilon) < 1e-6);
});

test("the chosen noise is Opacus's, rounded up to three digits", async () => {
  for (const [sampleRate, steps, epsilon, expected] of opacus.chosen) {
    const noiseMultiplier = await (await newBudget(epsilon)).noiseFor({ sampleRate, steps });
    assert.ok(gap(noiseMultiplier, expected) < 0.01, `${noiseMultiplier} is not ${expected}`);
    assert.ok((await privacySpent({ sampleRate, noiseMultiplier, steps, delta: 1e-5 })) <= epsilon);
  }
});

test('no step costs nothing, and a step without noise costs everything', async () => {
  const plan = { sampleRate: 0.1, noiseMultiplier: 0, steps: 1, delta: 1e-5 };
  assert.equal(await privacySpent(plan), Infinity);
  assert.equal(await privacySpent({ ...plan, steps: 0 }), 0);
  assert.equal(await privacySpent({ ...plan, sampleRate: 0 }), 0);
  assert.ok((await privacySpent({ ...plan, sampleRate: 1e-30, noiseMultiplier: 1e30 })) > 0);
});

test('a wrong plan is refused by name', async () => {
  const plan = { sampleRate: 0.1, noiseMultiplier: 1, steps: 10, delta: 1e-5 };
  for (const [change, message] of [
    [{ sampleRate: 256 }, /sampleRate/],
    [{ noiseMultiplier: NaN }, /noiseMultiplier.*NaN/],
    [{ steps: 1.5 }, /steps/],
    [{ delta: 0 }, /delta.*above 0 and below 1/],
    [{ delta: undefined }, /delta/],
    [{ step: 3 }, /did you mean "steps"/],
  ]) {
    await assert.rejects(privacySpent({ ...plan, ...change }), { code: 'invalidOption', message });
  }
  await assert.rejects(privacySpent(), { code: 'invalidOption' });
});
