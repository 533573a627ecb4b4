// The identity and the budget's name that `homegrad join` derives. A change to either would lose what users have.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../support/scratch.mjs';
import { membershipOf } from './internals.mjs';

const PART = { link: 'https://class.test/#/join/secret', data: '/no/such/ward.csv', name: 'Ward' };

test('a secret of version 1 gives what it always has', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'identity'), '\nv1 0000\nv1 00000000-0000-4000-8000-000000000000\n');
  assert.deepEqual(await membershipOf(folder, PART), {
    identity: '6cb928c277a6d11829e1b8813ac07266',
    budgetName: 'federation-97bebfb6f4439576f0690569e003e8d5',
  });
});

test('first runs agree, another federation sees another identity, and a new name refills no budget', async () => {
  const folder = scratchFolder();
  const changes = [{}, {}, { link: `${PART.link}2` }, { name: 'Other' }];
  const [first, same, elsewhere, renamed] = await Promise.all(
    changes.map((one) => membershipOf(folder, { ...PART, ...one })),
  );
  assert.deepEqual(same, first);
  assert.notEqual(elsewhere.identity, first.identity);
  assert.equal(renamed.budgetName, first.budgetName);
});
