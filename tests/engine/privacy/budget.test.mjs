// Budgets: their limit, their record in a file and in IndexedDB, and writers that race.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { privacySpent } from '../../../dist/index.js';
import { openBudget } from '../../../dist/privacy.js';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { serve } from '../../support/server.mjs';

const LIMIT = { epsilon: 2, delta: 1e-5 };
const KIND = { sampleRate: 0.1, noiseMultiplier: 2 };
const SAMPLE = readFileSync(new URL('samples/v1.budget.jsonl', import.meta.url), 'utf8');
const stepsIn = (history) => history.reduce((sum, { steps }) => sum + steps, 0);

function budgetFile(text) {
  const folder = scratchFolder();
  const file = join(folder, 'a.budget.jsonl');
  if (text) writeFileSync(file, text);
  return { file, folder, open: (options) => openBudget('a', { ...LIMIT, folder, ...options }) };
}

test('a budget takes steps up to its limit, and remembers them under another limit', async () => {
  const { open } = budgetFile();
  const budget = await open();
  assert.equal(await budget.spent(), 0);
  const steps = await budget.stepsLeft(KIND);
  await assert.rejects(budget.charge({ ...KIND, steps: steps + 1 }), { code: 'budgetSpent' });
  await budget.charge({ ...KIND, steps: 10 });
  const spent = await budget.charge({ ...KIND, steps: steps - 10 });
  assert.equal(spent, await privacySpent({ ...KIND, steps, delta: LIMIT.delta }));
  await assert.rejects(budget.charge({ ...KIND, steps: 1 }), { code: 'budgetSpent', message: /of epsilon 2/ });
  await assert.rejects(budget.charge({ ...KIND, steps: -1 }), { code: 'invalidOption' });

  const [lower, higher] = [await open({ epsilon: 1 }), await open({ epsilon: 3 })];
  assert.deepEqual(await higher.history(), [{ ...KIND, steps }]);
  assert.ok((await higher.stepsLeft(KIND)) > 0);
  assert.equal(await lower.stepsLeft(KIND), 0);
  await assert.rejects(lower.noiseFor({ sampleRate: 0.1, steps: 1 }), { code: 'budgetSpent' });
});

test('a plan with a quarter of the budget fits four times, and not five', async () => {
  const budget = await budgetFile().open();
  const noiseMultiplier = await budget.noiseFor({ sampleRate: 1, steps: 1, share: 0.25 });
  assert.equal(await budget.stepsLeft({ sampleRate: 1, noiseMultiplier }), 4);
});

test('a release is drawn and charged once for its key, also by budgets that race', async () => {
  const { open } = budgetFile();
  let draws = 0;
  const draw = async () => ({ noiseMultiplier: 20, values: [++draws] });
  const raced = await Promise.all([1, 2, 3].map(async () => (await open()).releaseOnce('rows', draw)));
  const [budget, drawn] = [await open(), draws];
  for (const release of raced) assert.deepEqual(release, await budget.releaseOnce('rows', draw));
  assert.equal(draws, drawn);
  assert.deepEqual(await budget.history(), [{ sampleRate: 1, noiseMultiplier: 20, steps: 1 }]);
  assert.deepEqual((await budget.releaseOnce('sums', draw)).values, [drawn + 1]);
  assert.equal(stepsIn(await budget.history()), 2);
  const dear = async () => ({ noiseMultiplier: 0.5, values: [1] });
  for (const attempt of ['first', 'second'])
    await assert.rejects(budget.releaseOnce('dear', dear), { code: 'budgetSpent' }, attempt);
});

test('a record of version 1 opens, also as an editor saves it', async () => {
  for (const text of [SAMPLE, `\uFEFF${SAMPLE.trim().replaceAll('\n', '\r\n')}`]) {
    const budget = await budgetFile(text).open();
    await budget.charge({ ...KIND, steps: 1 });
    assert.deepEqual(await budget.history(), [
      { sampleRate: 1, noiseMultiplier: 20, steps: 1 },
      { ...KIND, steps: 31 },
    ]);
  }
});

test('a damaged record stops the budget, and is left as it is', async () => {
  const { file, open } = budgetFile(SAMPLE);
  const budget = await open();
  appendFileSync(file, '\n{"version":1,"id":"x","sampleRa');
  const damaged = readFileSync(file, 'utf8');
  await assert.rejects(open(), { code: 'invalidFile', message: /damaged at line 9/ });
  await assert.rejects(budget.charge({ ...KIND, steps: 1 }), { code: 'invalidFile' });
  assert.equal(readFileSync(file, 'utf8'), damaged);
  await assert.rejects(budgetFile('{"version":3}').open(), { code: 'unsupportedVersion' });
  await assert.rejects(open({ folder: file }), { code: 'storageUnavailable' });
});

test('wrong names and options are refused', async () => {
  const { open } = budgetFile();
  await assert.rejects(openBudget('../a', LIMIT), { code: 'invalidOption', message: /a name is/ });
  await assert.rejects(open({ epsilon: Infinity }), { code: 'invalidOption', message: /epsilon/ });
  await assert.rejects(open({ delta: 1 }), { code: 'invalidOption', message: /delta/ });
  await assert.rejects(open({ epsilom: 1 }), { code: 'invalidOption', message: /epsilom/ });
});

/** Charges many at once, and gives the steps that were granted. It runs in other processes and in pages. */
async function grab([entry, options, kind]) {
  const budget = await (await import(entry)).openBudget('a', options);
  const results = await Promise.allSettled(Array.from({ length: 12 }, () => budget.charge({ ...kind, steps: 5 })));
  for (const { reason } of results) if (reason && reason.code !== 'budgetSpent') throw reason;
  return 5 * results.filter(({ status }) => status === 'fulfilled').length;
}

test('processes that race are granted the budget once', async () => {
  const { folder, open } = budgetFile();
  const room = await (await open()).stepsLeft(KIND);
  const given = [new URL('../../../dist/privacy.js', import.meta.url), { ...LIMIT, folder }, KIND];
  const script = `(${grab})(${JSON.stringify(given)}).then(console.log)`;
  const runs = await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, ['-e', script])));
  const granted = Number(runs[0].stdout) + Number(runs[1].stdout);
  assert.equal(granted, room - (room % 5));
  assert.equal(stepsIn(await (await open()).history()), granted);
});

test('tabs that race are granted the budget once, and a reload keeps it spent', { timeout: 120_000 }, async (t) => {
  const [server, browser] = await Promise.all([serve(), launchChromium()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const profile = await browser.newContext();
  const tabs = await Promise.all([1, 2].map(() => openPage(profile, server.url)));
  const given = ['/dist/privacy.js', LIMIT, KIND];
  const [first, second] = await Promise.all(tabs.map((tab) => tab.evaluate(grab, given)));
  const room = await (await budgetFile().open()).stepsLeft(KIND);
  assert.equal(first + second, room - (room % 5));
  await tabs[0].reload();
  assert.equal(await tabs[0].evaluate(grab, given), 0);
});
