// A participant's budget belongs to its data: no federation, task, edit or move refills it or raises its limit.

import '../../support/own-state.mjs';

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { openBudgetFor, openInvitation } from '../../../dist/federation.js';
import { openBudget } from '../../../dist/privacy.js';
import { root } from '../../../tools/files.mjs';
import { startFederate } from '../../federation/harness.mjs';
import { scratchFolder } from '../../support/scratch.mjs';

const vega = (name) => readFileSync(join(root, 'node_modules/vega-datasets/data', name), 'utf8');
const KIND = { sampleRate: 0.1, noiseMultiplier: 2 };
const TABLE = { kind: 'table', target: 'weather' };

const invitation = (federation, privacy, data = TABLE) => ({
  federation,
  task: { data, privacy: { epsilon: 3, delta: 1e-5, ...privacy } },
});
const spendAll = async (budget) => budget.charge({ ...KIND, steps: await budget.stepsLeft(KIND) });

const [HEADER, ...DAYS] = vega('seattle-weather.csv').trim().split('\n');
const csv = (rows, header = HEADER) => new Blob([[header, ...rows].join('\n')]);

/** Charges the first, and gives for each of the others whether it finds that spending. */
async function sharedWith(task, first, others) {
  const folder = scratchFolder();
  const open = (id, data) => openBudgetFor(invitation(id, {}, task), data, { folder });
  await spendAll(await open('one', first));
  return Promise.all(others.map(async (data) => (await (await open('two', data)).spent()) > 0));
}

test('a table keeps its budget through edits and another format, and other rows have their own', async () => {
  const ours = DAYS.slice(0, 700);
  const names = HEADER.split(',');
  const records = ours.map((row) => Object.fromEntries(row.split(',').map((cell, i) => [names[i], cell])));
  const same = [
    csv([...ours.slice(20), ...DAYS.slice(700, 760)].reverse()),
    csv(ours.slice(300, 400)),
    csv(DAYS),
    csv(ours.with(3, ours[3].replace(/,[\d.]+,/, ',trace,'))),
    new Blob([JSON.stringify(records.slice(1))]),
  ];
  assert.deepEqual(await sharedWith(TABLE, csv(ours), same), [true, true, true, true, true]);
  assert.deepEqual(await sharedWith(TABLE, csv(ours), [csv(DAYS.slice(700))]), [false]);

  const declared = { ...TABLE, columns: names.slice(1).map((name) => ({ name })) };
  const wider = csv(
    ours.map((row, i) => `${row},note ${i}`),
    `${HEADER},note`,
  );
  assert.deepEqual(await sharedWith(declared, csv(ours), [wider, csv(DAYS.slice(700))]), [true, false]);
});

test('arrays and photos keep their budgets too', async () => {
  const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
  const pair = (rows) => ({
    x: { shape: [rows.length, 2], data: Float32Array.from(rows.flatMap((row) => [row, 1 / row])) },
    y: { shape: [rows.length], data: Int32Array.from(rows, (row) => row % 2) },
  });
  const album = (rows) => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'cats'));
    for (const [i, row] of rows.entries()) writeFileSync(join(folder, 'cats', `${i}.png`), `photo number ${row}`);
    return folder;
  };
  for (const [kind, make] of [
    ['tensors', pair],
    ['arrays', pair],
    ['photos', album],
  ]) {
    const others = [make(range(5, 45)), make(range(41, 80))];
    assert.deepEqual(await sharedWith({ kind }, make(range(1, 41)), others), [true, false], kind);
  }
});

test('only its owner raises a limit, and no federation takes more than its task asks for', async () => {
  const folder = scratchFolder();
  const open = (id, privacy, own) => openBudgetFor(invitation(id, privacy), csv(DAYS), { folder, ...own });
  await open('only looked at', { epsilon: 0.5 });
  const first = await spendAll(await open('one'));
  assert.ok(first > 2.9 && first <= 3);

  const greedy = await open('two', { epsilon: 8, delta: 1e-4 });
  assert.deepEqual([greedy.epsilon, greedy.delta, await greedy.stepsLeft(KIND)], [3, 1e-5, 0]);

  const raised = await open('two', { epsilon: 2 }, { epsilon: 10 });
  const fresh = await openBudget('fresh', { epsilon: 2, delta: 1e-5, folder });
  const steps = await fresh.stepsLeft(KIND);
  assert.equal(await raised.stepsLeft(KIND), steps);
  const plan = { sampleRate: 0.1, steps: 50 };
  assert.equal(await raised.noiseFor(plan), await fresh.noiseFor(plan));
  await assert.rejects(raised.charge({ ...KIND, steps: steps + 1 }), { code: 'budgetSpent' });
  await spendAll(raised);
  assert.equal(await (await open('two', { epsilon: 2 })).stepsLeft(KIND), 0);
  assert.equal((await open('three')).limit, 10);
});

test('a budget that was kept for one federation is taken over by its data', async () => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'federation-one.budget.jsonl'),
    readFileSync(new URL('samples/v1.budget.jsonl', import.meta.url)),
  );
  for (const id of ['one', 'one', 'two']) {
    const history = await (await openBudgetFor(invitation(id), csv(DAYS), { folder })).history();
    assert.deepEqual(history.at(-1), { ...KIND, steps: 30 });
  }
});

test('joining again with no budget keeps the limit, and a delta too high for the rows is refused', async (t) => {
  const columns = [
    { name: 'wind', type: 'number', range: [0, 10] },
    { name: 'weather', type: 'category', levels: ['drizzle', 'fog', 'rain', 'snow', 'sun'] },
  ];
  const cwd = scratchFolder();
  const task = { title: 'Days', data: { ...TABLE, columns }, rounds: 2, privacy: { epsilon: 3, delta: 0.002 } };
  writeFileSync(join(cwd, 'task.json'), JSON.stringify(task));
  const invited = await openInvitation((await startFederate(t, ['task.json'], { cwd })).invitation);
  const limitOn = async (data, budget) => {
    const participation = await invited.join(await invited.prepare(data, { budget }));
    await participation.leave();
    return participation.status.privacy.epsilon;
  };
  const [north, south] = [csv(DAYS.slice(0, 200)), csv(DAYS.slice(200, 400))];
  assert.equal(await limitOn(north, await openBudgetFor(invited, north, { epsilon: 1 })), 1);
  assert.equal(await limitOn(south, await openBudget('south', { epsilon: 2, delta: 1e-5 })), 2);
  assert.deepEqual([await limitOn(north), await limitOn(south), await limitOn(csv(DAYS.slice(400, 600)))], [1, 2, 3]);
  await assert.rejects(invited.prepare(csv(DAYS.slice(600))), { code: 'invalidOption', message: /protects nobody/ });
  await assert.rejects(
    startFederate(t, ['task.json', '--delta', 0.9, '--folder', 'other'], { cwd }),
    /protects nobody/,
  );
});
