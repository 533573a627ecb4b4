// How long `homegrad federate` serves after the rounds, and with what it exits.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { openInvitation, watchFederation } from '../../../dist/federation.js';
import { startFederate } from '../harness.mjs';
import { eventually } from '../rounds/kit.mjs';
import { FULL } from '../../support/extent.mjs';
import { share } from './penguins.mjs';

/** In full, longer than a page may take to reload or a participant to reconnect. */
const awhile = () => sleep(FULL ? 12_000 : 400);

async function joinSite(t, { invitation: link }, index, options) {
  const invitation = await openInvitation(link);
  const site = await invitation.prepare(new Blob([share(index)]));
  const settings = { name: `Site ${index}`, alone: false, model: { backend: 'wasm', threads: 1 }, ...options };
  const participation = await invitation.join(site, settings);
  t.after(() => participation.leave());
  return participation;
}

async function watch(t, { organiserLink }) {
  const organiser = await watchFederation(organiserLink);
  t.after(() => organiser.close());
  return organiser;
}

test("it outlasts a reload of the organiser's page, and ends when the organiser closes it", async (t) => {
  const coordinator = await startFederate(t, ['--rounds', 1, '--start-at', 3]);
  const before = await watch(t, coordinator);
  await assert.rejects(before.shutDown(), { code: 'busy' });
  await Promise.all([0, 1, 2].map(async (index) => (await joinSite(t, coordinator, index)).finished));
  await coordinator.printed(/Saved /);
  before.close();
  await awhile();
  const after = await watch(t, coordinator);
  assert.ok(after.status.hasModel && after.status.participants.every(({ served }) => served));
  await after.shutDown();
  assert.equal((await coordinator.done).code, 0);
});

test('unattended, it serves until everyone has the model, or names those who lack it', async (t) => {
  const args = ['--rounds', 1, '--start-at', 3];
  const first = await startFederate(t, args);
  const onModel = () => Promise.reject(new Error('the disk is full'));
  const all = await Promise.all([{}, {}, { onModel }].map((options, index) => joinSite(t, first, index, options)));
  const organiser = await watch(t, first);
  await eventually(() => organiser.status.participants.filter(({ served }) => served).length === 2);
  await organiser.shutDown();
  await first.done;

  const { code, stderr } = await (await startFederate(t, [...args, '--serve-for', 0], { cwd: first.cwd })).done;
  assert.deepEqual([code, stderr.match(/^Not served: participant \d "(.*)"/gm).length], [0, 1]);
  assert.match(stderr, /^Not served: participant \d "Site 2"/m);

  const second = await startFederate(t, args, { cwd: first.cwd });
  await awhile();
  await (
    await joinSite(t, second, 2, { identity: all[2].identity })
  ).finished;
  assert.equal((await second.done).code, 0);
  assert.doesNotMatch(second.output.stderr, /Not served/);
});

test('with nothing trained it writes no model and fails, when it is run again too', async (t) => {
  const coordinator = await startFederate(t);
  const organiser = await watch(t, coordinator);
  const participation = await joinSite(t, coordinator, 0);
  await organiser.start();
  await eventually(() => /needs 3\. For fewer.*--plain/.test(organiser.status.message));
  await eventually(() => /a round needs 3, and has 1/.test(participation.status.message));
  await organiser.stop();
  await eventually(() => organiser.status.phase === 'stopped');
  await organiser.shutDown();
  for (const run of [() => coordinator, () => coordinator.restart()]) {
    const { code, stderr } = await (await run()).done;
    assert.deepEqual([code, /nothing trained/.test(stderr)], [1, true]);
  }
  assert.ok(!existsSync(join(coordinator.cwd, 'federated.safetensors')));
});
