// The identity and the budget's name that `homegrad join` derives. A change to either would lose what users have.

import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../support/scratch.mjs';
import { budgetNameOf, identityOf } from './internals.mjs';

const link = 'https://class.test/#/join/secret';
const PART = { link, data: '/no/such/ward.csv', name: 'Ward' };

test('files of version 1 give what they always have', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'identity'), '\nv1 0000\nv1 00000000-0000-4000-8000-000000000000\n');
  assert.equal(await identityOf(folder, PART), '6cb928c277a6d11829e1b8813ac07266');

  const [data, name] = [join(folder, 'ward.csv'), `federation-${'0'.repeat(32)}`];
  writeFileSync(data, 'a,b\n1,2\n');
  mkdirSync(join(folder, 'budget-names'));
  writeFileSync(join(folder, 'budget-names/191f2d5a2f0daf993c341085caee6be7'), `v1 ${name}\n`);
  assert.equal(await budgetNameOf(folder, { link, data }), name);
});

test('first runs agree, and another federation or name is another participant', async () => {
  const folder = scratchFolder();
  const changes = [{}, {}, { link: `${link}2` }, { name: 'Other' }];
  const [first, same, ...others] = await Promise.all(changes.map((one) => identityOf(folder, { ...PART, ...one })));
  assert.equal(same, first);
  assert.equal(new Set([first, ...others]).size, 3);
});

test('a budget follows its data through edits and moves, and other data has its own', async () => {
  const folder = scratchFolder();
  const nameOf = (name) => budgetNameOf(folder, { link, data: join(folder, name) });
  mkdirSync(join(folder, 'photos'));
  const names = [];
  for (const [data, file] of [
    ['ward.csv', 'ward.csv'],
    ['photos', 'photos/a.png'],
  ]) {
    writeFileSync(join(folder, file), data);
    names.push(await nameOf(data));
    appendFileSync(join(folder, file), 'more');
    assert.equal(await nameOf(data), names.at(-1));
    renameSync(join(folder, data), join(folder, `moved-${data}`));
    assert.equal(await nameOf(`moved-${data}`), names.at(-1));
  }
  assert.notEqual(names[0], names[1]);
});
