// What keeps a budget from refilling: one place for each user, a stored limit, copies, and a delta that means something.

import '../../support/own-state.mjs';

import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { openBudget } from '../../../dist/privacy.js';
import { startCommand } from '../../federation/harness.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const LIMIT = { epsilon: 3, delta: 1e-5 };
const KIND = { sampleRate: 0.1, noiseMultiplier: 2 };
const sample = (version) => readFileSync(new URL(`samples/v${version}.budget.jsonl`, import.meta.url), 'utf8');
const stepsIn = async (budget) => (await budget.history()).reduce((sum, { steps }) => sum + steps, 0);
const chargeLine = (id, steps) => `\n${JSON.stringify({ version: 1, id, ...KIND, steps })}`;

function folderWith(files = {}) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test('another working folder does not refill a budget, and spending in ./budgets is counted once', async (t) => {
  const start = process.cwd();
  t.after(() => process.chdir(start));
  const from = (folder, name = 'ward') => (process.chdir(folder), openBudget(name, LIMIT));
  const first = folderWith({
    'budgets/ward.budget.jsonl': sample(1),
    'budgets/lab.budget.jsonl': chargeLine('lab', 7),
    'budgets/torn.budget.jsonl': '{"vers',
  });
  const copy = folderWith({ 'budgets/ward.budget.jsonl': sample(1) + chargeLine('later', 5) });
  const empty = folderWith();

  const [budget] = await Promise.all([from(first), from(first)]);
  assert.equal(await stepsIn(budget), 31);
  await assert.rejects(from(first, 'torn'), { code: 'invalidFile' });
  await budget.charge({ ...KIND, steps: 2 });
  assert.equal(await stepsIn(await from(empty)), 33);
  assert.equal(await stepsIn(await from(empty, 'lab')), 7);
  assert.equal(await stepsIn(await from(copy)), 38);
  appendFileSync(join(first, 'budgets/ward.budget.jsonl'), chargeLine('again', 1));
  assert.equal(await stepsIn(await from(first)), 39);
  assert.deepEqual(readdirSync(empty), []);
});

test('a limit is stored, and restoring neither raises it nor gives spending back', async () => {
  const folder = scratchFolder();
  const open = (name, limit) => openBudget(name, { ...limit, folder });
  await assert.rejects(open('a'), { code: 'invalidOption', message: /epsilon/ });
  const budget = await open('a', LIMIT);
  await budget.charge({ ...KIND, steps: 4 });
  const release = await budget.releaseOnce('rows', async () => ({ noiseMultiplier: 20, values: [93.5] }));
  const early = await budget.export();
  await budget.charge({ ...KIND, steps: 2 });
  await open('a', { epsilon: 1 });

  const [, { id }] = early.trim().split('\n').map(JSON.parse);
  const refunds = `${JSON.stringify({ version: 2, withdrawn: id })}${chargeLine(id, 0)}`;
  for (const text of [early, early, early + refunds]) await budget.restore(text);
  const after = await open('a');
  assert.deepEqual([after.epsilon, after.delta, await stepsIn(after)], [1, 1e-5, 7]);

  const elsewhere = await open('b', { epsilon: 8, delta: 1e-4 });
  await elsewhere.charge({ ...KIND, steps: 10 });
  await elsewhere.restore(await after.export());
  const restored = await open('b');
  assert.deepEqual([restored.epsilon, restored.delta, await stepsIn(restored)], [1, 1e-5, 17]);
  assert.deepEqual(await restored.releaseOnce('rows', assert.fail), release);

  for (const text of ['', 'a,b\n1,2', early.slice(0, -9)])
    await assert.rejects(restored.restore(text), { code: 'invalidFile' });
  assert.equal(await stepsIn(restored), 17);
});

test('a record of version 2 opens with its limit, its spending and its release', async () => {
  const budget = await openBudget('a', { folder: folderWith({ 'a.budget.jsonl': sample(2) }) });
  assert.deepEqual([budget.epsilon, budget.delta, await stepsIn(budget)], [2, 1e-6, 21]);
  assert.deepEqual(await budget.releaseOnce('rows', assert.fail), { noiseMultiplier: 20, values: [187.25] });
});

test('a delta that protects nobody is refused, and not stored', async () => {
  await openBudget('chance', LIMIT);
  for (const delta of [0.9, 0.01])
    await assert.rejects(openBudget('chance', { delta }), { code: 'invalidOption', message: /protects nobody/ });
  assert.equal((await openBudget('chance')).delta, 1e-5);
});

test('homegrad train keeps a named budget and its limit from any folder, and takes over a folder', async (t) => {
  const columns = [
    { name: 'size', type: 'number', range: [0, 40] },
    { name: 'label', type: 'category', levels: ['a', 'b'] },
  ];
  const inputs = folderWith({
    'rows.csv': ['size,label', ...Array.from({ length: 200 }, (_, i) => `${i % 40},${'ab'[i % 2]}`)].join('\n'),
    'schema.json': JSON.stringify({ target: 'label', columns }),
  });
  const common = ['train', join(inputs, 'rows.csv'), '--schema', join(inputs, 'schema.json'), '--epochs', 1, '--json'];
  const train = (cwd, ...flags) => startCommand(t, [...common, ...flags], { cwd }).done;
  const first = folderWith({ 'clinic/data.budget.jsonl': sample(1) });
  const run = await train(first, '--epsilon', 5, '--budget', 'clinic', '--total-epsilon', 2);
  assert.equal(run.code, 0, run.stderr);
  assert.ok(JSON.parse(run.stdout).privacy.epsilon < 1.7, 'what the folder had spent counts');

  for (const [flags, code, message] of [
    [['--budget', 'clinic'], 1, /has spent epsilon (2\.00|1\.99) of 2;/],
    [['--budget', join(first, 'clinic')], 1, /has spent epsilon (2\.00|1\.99) of 2;/],
    [['--delta', 0.9], 2, /protects nobody/],
  ]) {
    const result = await train(inputs, '--epsilon', 5, ...flags);
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, message);
  }
});
