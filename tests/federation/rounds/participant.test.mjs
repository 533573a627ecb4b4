// What a participant holds its coordinator to, what it is shown, and what it spends.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { openInvitation } from '../../../dist/federation.js';
import { createModel } from '../../../dist/index.js';
import { openBudget } from '../../../dist/privacy.js';
import { scratchFolder } from '../../support/scratch.mjs';
import { invitationOver, readFromCoordinator, readToCoordinator, writeMessage } from './internals.mjs';
import { eventually, LINE, openHall, points, taskWith, vectorOf } from './kit.mjs';

/** Keeps the types that participants send, and lets `change` rewrite what the coordinator sends. */
function listen(hall, change = () => undefined) {
  const sent = [];
  hall.tap = ({ frame, up, channel }) => {
    if (up) return void sent.push(readToCoordinator(frame).type);
    const { payload, ...header } = readFromCoordinator(frame);
    const changed = change(header);
    if (changed)
      setImmediate(() => channel.onFrame(writeMessage(changed, ...(changed.type === header.type ? [payload] : []))));
    return !changed;
  };
  return sent;
}

test('only a greeting is sent before the consent', async (t) => {
  const hall = await openHall(t, taskWith(), { autoStart: true });
  const sent = listen(hall);
  const invitation = await invitationOver(hall.dial, hall.token);
  const site = await invitation.prepare(points(1));
  assert.deepEqual([sent, hall.states(), site.rows, invitation.finished], [['hello'], [], 40, false]);
  assert.ok(invitation.disclosure.some(({ code }) => code === 'updates'));
  await assert.rejects(invitation.join({ ...site }), /what this invitation's prepare gave/);
  await assert.rejects(invitation.join(site, { name: 'x'.repeat(65) }), /name must be/);
  await assert.rejects(invitation.join(site, { identity: 'short' }), /identity must be/);
  await assert.rejects(invitation.join(site, { signal: AbortSignal.abort() }), { code: 'aborted' });
  await assert.rejects(invitationOver(hall.dial, 'guess'), { code: 'refused' });
  await hall.kill();
  await assert.rejects(invitation.join(site), { code: 'unreachable' });
});

test('an invitation says so when the aggregates go to another server, and only then', async (t) => {
  for (const driven of [false, true]) {
    const hall = await openHall(t, taskWith(), { driven });
    const { disclosure } = await invitationOver(hall.dial, hall.token);
    assert.equal(
      disclosure.some(({ code }) => code === 'passedOn'),
      driven,
    );
  }
});

test('a wrong link is explained, and is not quoted', async () => {
  for (const [link, reason] of [
    ['127.0.0.1/#/join/abc', /not a URL/],
    ['file:///#/join/abc', /http or https/],
    ['http://127.0.0.1:1/', /from # on is missing/],
    ['http://127.0.0.1:1/#/organise/abc', /organiser's own link/],
  ]) {
    await assert.rejects(
      openInvitation(link),
      ({ code, message }) => code === 'invalidOption' && reason.test(message) && !message.includes('abc'),
    );
  }
});

const BETRAYALS = {
  'a task that is no longer secure': [
    (m) => m.type === 'task' && { ...m, task: { ...m.task, secure: false } },
    /changed the task's secure/,
  ],
  'another federation': [(m) => m.type === 'task' && { ...m, federation: 'other' }, /another federation/],
  'a coordinator that has begun to pass results on': [
    (m) => m.type === 'task' && { ...m, driven: true },
    /passes its results on/,
  ],
  'another model': [
    (m) => m.type === 'plan' && { ...m, plan: { ...m.plan, fit: { ...m.plan.fit, epochs: 9 } } },
    /changed the model/,
  ],
};

for (const [name, [change, reason]] of Object.entries(BETRAYALS)) {
  test(`after a reconnection it refuses ${name}`, async (t) => {
    const hall = await openHall(t, taskWith({ secure: true }));
    const participation = await hall.join(points(1));
    await eventually(() => hall.states()[0] === 'ready');
    listen(hall, change);
    await hall.restart();
    await assert.rejects(participation.finished, { code: 'refused', message: reason });
    assert.equal(participation.status.phase, 'failed');
  });
}

test("it refuses a network that is not the task's, and one that is too large", async (t) => {
  const hall = await openHall(t, taskWith());
  await assert.rejects((await hall.join(points(1), { maxParameters: 2 })).finished, { code: 'tooLarge' });
  listen(hall, (m) => m.type === 'plan' && { ...m, plan: { ...m.plan, spec: { ...LINE, loss: 'mae' } } });
  await assert.rejects((await hall.join(points(1))).finished, /not the task's/);
});

test('having agreed to a secure task, it gives a coordinator that runs plain rounds nothing', async (t) => {
  const hall = await openHall(t, taskWith({ quorum: 3, deadline: 0.2 }), { autoStart: true });
  const sent = listen(hall, (m) => m.type === 'task' && { ...m, task: { ...m.task, secure: true } });
  for (const seed of [1, 2, 3]) await hall.join(points(seed));
  await eventually(() => hall.states().join() === 'stalled,stalled,stalled');
  assert.deepEqual(new Set(sent), new Set(['hello', 'join', 'ready']));
});

test('it sees the shared model beside one that had the same epochs on its own rows', async (t) => {
  const task = taskWith({ rounds: 3, fit: { ...taskWith().fit, epochs: 2 } });
  const hall = await openHall(t, task, { autoStart: true });
  const data = points(1);
  const other = points(2);
  other.y.data.fill(7);
  const participation = await hall.join(data, { alone: true });
  await hall.join(other);
  await participation.finished;
  const { history, updates, bytesSent, backend } = participation.status;
  assert.deepEqual([history.map(({ round }) => round), updates, backend], [[0, 1, 2, 3], 3, 'wasm']);
  assert.deepEqual(history[0].alone, history[0].shared);
  // The other site's answers are nonsense, so here it is better to be alone.
  assert.ok(history[3].alone.loss < 0.1 * history[0].alone.loss && history[3].shared.loss > history[0].shared.loss);
  assert.ok(bytesSent > 3 * 84);
  const fresh = await createModel(LINE);
  assert.deepEqual((await participation.model()).history, fresh.history);
});

const PRIVATE = { epsilon: 4, delta: 1e-5 };
const privateTask = (rounds) => taskWith({ rounds, privacy: PRIVATE, fit: { ...taskWith().fit, batchSize: 100 } });

test('a budget lasts for all the rounds, across a reload, and an update that is asked for twice is paid for once', async (t) => {
  const folder = scratchFolder();
  const open = (name) => openBudget(name, { ...PRIVATE, folder });
  const hall = await openHall(t, privateTask(4), { autoStart: true });
  let updates = 0;
  hall.tap = ({ frame }) => !Buffer.from(frame).includes('"contribution"') || ++updates <= 4;
  const steady = await hall.join(points(1, 500), { budget: await open('steady') });
  const before = await hall.join(points(2, 500), { budget: await open('reloaded') });
  await eventually(() => updates === 6);
  await before.leave();
  const halfway = await (await open('reloaded')).spent();
  hall.tap = undefined;
  await hall.restart();
  const after = await hall.join(points(2, 500), { budget: await open('reloaded'), identity: before.identity });
  assert.ok(halfway > 2 && after.status.privacy.spent >= halfway);
  await Promise.all([steady.finished, after.finished]);

  assert.equal(hall.status().round, 4);
  for (const { status } of [steady, after])
    assert.ok(status.privacy.spent > 3.9 && status.privacy.spent <= 4, `${status.privacy.spent}`);
  const [count, ...training] = await (await open('steady')).history();
  const steps = training.reduce((sum, { steps }) => sum + steps, 0);
  assert.deepEqual([count.steps, steps, steady.status.updates], [1, 4 * Math.ceil(1 / training[0].sampleRate), 5]);
});

test('a spent or tiny budget ends nothing: the rounds wait for others, and its owner still gets the model', async (t) => {
  const folder = scratchFolder();
  const open = (name, epsilon = PRIVATE.epsilon) => openBudget(name, { ...PRIVATE, epsilon, folder });
  const used = await open('used');
  const earlier = await openHall(t, { ...privateTask(1), quorum: 1 }, { autoStart: true });
  await (
    await earlier.join(points(1, 500), { budget: used })
  ).finished;

  for (const [secure, budget] of [
    [false, used],
    [true, await open('tiny', 0.001)],
  ]) {
    const hall = await openHall(t, { ...privateTask(2), secure }, { autoStart: true });
    const join = async (seed) => hall.join(points(seed, 500), { budget: await open(`${secure}-${seed}`) });
    const poor = await hall.join(points(1, 500), { budget });
    for (let seed = 2; seed <= hall.status().task.quorum; seed++) await join(seed);
    await eventually(() => hall.status().waitingFor === 'budgets');
    assert.match(hall.status().message, /1 has too little privacy budget/);
    await join(9);
    await poor.finished;
    assert.deepEqual([hall.status().round, poor.status.updates, poor.status.privacy.exhausted], [2, 0, true]);
    assert.deepEqual(await vectorOf(poor), await vectorOf(hall.coordinator));
  }
});

test('an update with the noise of a far lower limit counts for little, and an ordinary one in full', async (t) => {
  const folder = scratchFolder();
  const hall = await openHall(t, { ...privateTask(3), maxExamples: 1000 }, { autoStart: 2 });
  const weights = new Map();
  hall.tap = ({ frame, up, channel }) => {
    const { type, payload } = up ? readToCoordinator(frame) : {};
    if (type !== 'contribution') return;
    weights.set(channel, [...(weights.get(channel) ?? []), Buffer.from(payload).readDoubleLE()]);
  };
  const join = async (epsilon) =>
    hall.join(points(epsilon, 3000), { budget: await openBudget(`of-${epsilon}`, { ...PRIVATE, epsilon, folder }) });
  const both = [await join(PRIVATE.epsilon), await join(0.2)];
  await Promise.all(both.map(({ finished }) => finished));
  const [careful, ordinary] = [...weights.values()].sort((a, b) => a[0] - b[0]);
  assert.deepEqual(ordinary, [1000, 1000, 1000]);
  assert.ok(careful.length === 3 && Math.max(...careful) < 50, String(careful));
});

test('a budget that is looser than the promise is refused, and so is one that nothing would charge', async (t) => {
  const budget = await openBudget('wide', { ...PRIVATE, epsilon: 5, folder: scratchFolder() });
  await assert.rejects((await openHall(t, privateTask(1))).join(points(1), { budget }), /the task promises 4/);
  await assert.rejects((await openHall(t, taskWith())).join(points(1), { budget }), /this task has no privacy/);
});
