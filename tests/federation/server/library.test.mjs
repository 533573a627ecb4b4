// `startCoordinator`, as a program uses it.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';

import { startCoordinator } from '../../../dist/coordinator.js';
import { openInvitation } from '../../../dist/federation.js';
import { scratchFolder } from '../../support/scratch.mjs';

const task = { title: 'Birds', data: { kind: 'table', target: 'species' }, rounds: 2 };

test('a closed coordinator frees its folder and its port, and the next keeps to that port or says why not', async (t) => {
  const options = { task, folder: scratchFolder(), port: 0 };
  const first = await startCoordinator(options);
  await Promise.all([first.close(), first.close()]);
  await assert.rejects(first.finished, { code: 'aborted' });

  const squatter = createServer().listen(first.port, '127.0.0.1');
  await once(squatter, 'listening');
  await assert.rejects(startCoordinator(options), { code: 'busy', message: new RegExp(`port ${first.port}`) });
  await once(squatter.close(), 'close');

  const second = await startCoordinator(options);
  t.after(() => second.close());
  assert.deepEqual([second.invitation, second.resumed], [first.invitation, true]);
  assert.equal((await openInvitation(second.invitation)).task.title, 'Birds');
  await assert.rejects(openInvitation(second.organiserLink.replace('organise', 'join')), { code: 'refused' });
});

test('a first start that fails does not bind the folder to its task', async (t) => {
  const squatter = createServer().listen(0, '127.0.0.1');
  t.after(() => squatter.close());
  await once(squatter, 'listening');
  const folder = scratchFolder();
  await assert.rejects(startCoordinator({ task, folder, port: squatter.address().port }), { code: 'busy' });
  const coordinator = await startCoordinator({ task: { ...task, rounds: 3 }, folder, port: 0 });
  t.after(() => coordinator.close());
  assert.equal(coordinator.resumed, false);
});

test('wrong options are named', async () => {
  const wrong = [
    [{ folder: undefined }, /folder is missing/],
    [{ port: 70_000 }, /port must be/],
    [{ tls: { cert: 'x' } }, /tls: key is missing/],
    [{ origins: 'https://app.test' }, /origins must be/],
    [{ autoStart: -1 }, /autoStart must be/],
    [{ publicURL: 'https://class.test' }, /unknown option "publicURL"/],
    [{ task: undefined }, /expected a task/],
  ];
  for (const [change, message] of wrong) {
    const options = { task, folder: scratchFolder(), port: 0, ...change };
    await assert.rejects(startCoordinator(options), { code: 'invalidOption', message });
  }
});
