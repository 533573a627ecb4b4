// What `homegrad join` keeps: its identity, its data's budget with the limit, and the latest model.

import '../../support/own-state.mjs';

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { watchFederation } from '../../../dist/federation.js';
import { loadModel } from '../../../dist/index.js';
import { startCommand, startFederate } from '../harness.mjs';
import { eventually } from '../rounds/kit.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { earlierBudgetOf, identityOf } from './internals.mjs';

const link = 'https://class.test/#/join/secret';
const PART = { link, data: '/no/such/ward.csv', name: 'Ward' };

const COLUMNS = [
  { name: 'size', type: 'number', range: [0, 400] },
  { name: 'label', type: 'category', levels: ['small', 'large'] },
];
const table = (rows) =>
  ['size,label', ...Array.from({ length: rows }, (_, i) => `${i},${i < 100 ? 'small' : 'large'}`)].join('\n');

function federate(t, task) {
  const cwd = scratchFolder();
  const data = { kind: 'table', target: 'label', columns: COLUMNS };
  writeFileSync(join(cwd, 'task.json'), JSON.stringify({ title: 'Sizes', data, secure: false, quorum: 1, ...task }));
  return startFederate(t, ['task.json'], { cwd });
}

/** From a new working folder each time. */
function takePart(t, { invitation }, rows, ...flags) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'rows.csv'), table(rows));
  const args = ['join', invitation, 'rows.csv', '--no-alone', '--threads', 1, ...flags];
  return {
    ...startCommand(t, args, { cwd }),
    models: () => readdirSync(cwd).filter((name) => name !== 'rows.csv'),
    cwd,
  };
}

async function organise(t, { organiserLink }) {
  const organiser = await watchFederation(organiserLink);
  t.after(() => organiser.close());
  return organiser;
}

test('files of version 1 give what they always have', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'identity'), '\nv1 0000\nv1 00000000-0000-4000-8000-000000000000\n');
  assert.equal(await identityOf(folder, PART), '6cb928c277a6d11829e1b8813ac07266');

  const [data, name] = [join(folder, 'ward.csv'), `federation-${'0'.repeat(32)}`];
  writeFileSync(data, 'a,b\n1,2\n');
  mkdirSync(join(folder, 'budget-names'));
  writeFileSync(join(folder, 'budget-names/191f2d5a2f0daf993c341085caee6be7'), `v1 ${name}\n`);
  assert.equal(await earlierBudgetOf(folder, { link, data }), name);
});

test('first runs agree, and another federation or name is another participant', async () => {
  const folder = scratchFolder();
  const changes = [{}, {}, { link: `${link}2` }, { name: 'Other' }];
  const [first, same, ...others] = await Promise.all(changes.map((one) => identityOf(folder, { ...PART, ...one })));
  assert.equal(same, first);
  assert.equal(new Set([first, ...others]).size, 3);
});

test('a limit outlasts a rejoin, an edit with a move, and a looser task', async (t) => {
  const [first, second] = await Promise.all([
    federate(t, { rounds: 2, privacy: { epsilon: 3, delta: 1e-5 } }),
    federate(t, { rounds: 2, privacy: { epsilon: 8, delta: 1e-4 } }),
  ]);
  const careful = takePart(t, first, 200, '--yes', '--epsilon', 1);
  await first.printed(/joined/);
  careful.child.kill('SIGKILL');

  const again = takePart(t, first, 200, '--yes', '--json');
  await first.printed(/joined[^]*joined/);
  await (await organise(t, first)).start();
  const { code, stdout, stderr } = await again.done;
  assert.equal(code, 0, stderr);
  const { spent, epsilon } = JSON.parse(stdout).privacy;
  assert.ok(epsilon === 1 && spent > 0.9 && spent <= 1, stdout);
  assert.deepEqual(again.models(), ['federated.safetensors']);

  const looser = takePart(t, second, 203);
  const [, shown] = await looser.printed(/epsilon (\S+) of 1 spent, at delta 0\.00001\n.*--epsilon 9 gives/);
  assert.equal(shown, spent.toFixed(2));

  // The folder is as version 1 left it after some rounds.
  const folder = scratchFolder();
  const name = `federation-${'0'.repeat(32)}`;
  for (const part of ['budgets', 'budget-names']) mkdirSync(join(folder, part));
  copyFileSync(
    new URL('../../engine/privacy/samples/v1.budget.jsonl', import.meta.url),
    join(folder, `budgets/${name}.budget.jsonl`),
  );
  const sha256 = (text) => createHash('sha256').update(text).digest('hex');
  const key = sha256(JSON.stringify([second.invitation.split('/').at(-1), 'contents', sha256(table(50))])).slice(0, 32);
  writeFileSync(join(folder, 'budget-names', key), `v1 ${name}\n`);
  await takePart(t, second, 50, '--folder', folder).printed(/epsilon 1\.\d\d of 8 spent/);
});

test('a participant who is removed or killed keeps the latest model, and one who has none fails', async (t) => {
  const [running, idle] = await Promise.all([
    federate(t, { rounds: 5000, quorum: 2 }),
    federate(t, { rounds: 1, quorum: 2 }),
  ]);
  const [removed, killed] = ['Removed', 'Killed'].map((name) => takePart(t, running, 200, '--yes', '--name', name));
  const unlucky = takePart(t, idle, 200, '--yes');
  const organiser = await organise(t, running);
  await organiser.start();
  const hasStored = ({ models }) => models().some((name) => name.startsWith('federated'));
  await eventually(() => [removed, killed].every(hasStored) && organiser.status.participants.length === 2);
  killed.child.kill('SIGKILL');
  await organiser.remove(organiser.status.participants.find(({ name }) => name === 'Removed').id);
  const { code, stdout } = await removed.done;
  assert.equal(code, 1);
  assert.match(stdout, /Saved federated\.safetensors after \d+ of 5,000 rounds/);
  assert.deepEqual(removed.models(), ['federated.safetensors']);
  for (const { cwd, models } of [removed, killed]) {
    const model = await loadModel(
      readFileSync(
        join(
          cwd,
          models().find((name) => name.startsWith('federated')),
        ),
      ),
    );
    assert.deepEqual(model.labels, ['small', 'large']);
    await model.dispose();
  }

  await idle.printed(/joined/);
  const other = await organise(t, idle);
  await other.start();
  await other.stop();
  assert.equal((await unlucky.done).code, 1);
  assert.deepEqual(unlucky.models(), []);
});
