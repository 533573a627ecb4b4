// The screens of a federation: links that lead nowhere, consent, the privacy budget, and a crowd.
// tests/federation/browsers.test.mjs has the rounds themselves.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';

import { WebSocket } from 'ws';

import { loadModel } from '../../dist/index.js';
import { root } from '../../tools/files.mjs';
import { recordingProxy, startFederate } from '../federation/harness.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { FULL } from '../support/extent.mjs';
import { expectAccessible, openTab, startStudio } from './harness.mjs';
import { choose, downloadBy, press } from './steps.mjs';
import { fillStorage, refuseBlobs } from './storage.mjs';
import { agree, coordinate, pick, reach, roster, stat } from './together.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** Each visitor's storage refuses what Safari's private windows do. */
async function visit(t, link, options = {}) {
  const context = await browser.newContext({ serviceWorkers: 'block', locale: 'en-US', ...options });
  t.after(() => context.close());
  await context.addInitScript(refuseBlobs);
  return openTab(context, link);
}

const table = (rows) =>
  ['size,label', ...Array.from({ length: rows }, (_, i) => `${i % 40},${i % 40 < 20 ? 'small' : 'large'}`)].join('\n');

const IN_OTHER_UNITS = table(200).replaceAll(/^\d+/gm, (size) => `${Number(size) + 1}000`);

const PRIVATE = {
  title: 'Sizes',
  data: {
    kind: 'table',
    target: 'label',
    columns: [
      { name: 'size', type: 'number', range: [0, 40] },
      { name: 'label', type: 'category', levels: ['small', 'large'] },
    ],
  },
  rounds: 3,
  quorum: 1,
  secure: false,
  privacy: { epsilon: 4, delta: 1e-5 },
};

test('an invitation shows what would leave, sends none of it before consent, and says why a link fails', async (t) => {
  const coordinator = await coordinate(t, {
    title: MARKUP,
    data: { kind: 'table', target: 'species' },
    rounds: 2,
    quorum: 1,
    secure: false,
  });
  const proxy = await recordingProxy(t, coordinator.url);
  const link = proxy.through(coordinator.invitation);
  const page = await visit(t, `${proxy.url}/`);
  const paste = async (text) => (await page.getByLabel('Invited? Paste the link:').fill(text), press(page, 'Open'));
  await paste('javascript:alert(1)//#/join/a');
  await page.getByText('This is not a whole link.').waitFor();
  await paste(link.slice(0, -1));
  await page.getByText('This link is not valid').waitFor();
  await expectAccessible(page);
  await page.goBack();
  await paste(`Join us (${link}).`);

  await page.getByRole('heading', { name: MARKUP }).waitFor();
  assert.ok(await page.getByRole('button', { name: 'Agree and join' }).isDisabled());
  await page.getByText('the other participant can work out your update').waitFor();
  await press(page, 'Use a share of the sample');
  const means = page.locator('[data-code=statistics] tbody');
  const shown = await means.innerText();
  assert.match(shown, /bill_length_mm/);
  assert.match(await page.locator('[data-code=columnNames]').innerText(), /flipper_length_mm/);
  await choose(page, 'other.csv', table(50));
  await page
    .getByRole('alert')
    .getByText(/species/)
    .waitFor();
  await page.reload();
  assert.equal(await means.innerText(), shown, 'a refused file replaces nothing');
  const sent = proxy.frames.filter(({ direction }) => direction === 'up');
  assert.deepEqual(new Set(sent.map(({ data }) => JSON.parse(data.subarray(8)).type)), new Set(['hello']));

  const organiser = await visit(t, coordinator.organiserLink, { permissions: ['clipboard-read', 'clipboard-write'] });
  await reach(organiser, 'lobby');
  assert.equal(new URL(organiser.url()).hash, '#/organise');
  await organiser.reload();
  await press(organiser, 'Copy');
  assert.equal(await organiser.evaluate(() => navigator.clipboard.readText()), coordinator.invitation);
  assert.ok(!(await organiser.content()).includes(coordinator.organiserLink.split('/').at(-1)));

  await page.evaluate(() => {
    const { wakeLock } = navigator;
    wakeLock.request = async () => ((globalThis.isAwake = true), { release: () => (globalThis.isAwake = false) });
  });
  await agree(page, { name: MARKUP });
  await reach(page, 'lobby');
  await page.waitForFunction(() => globalThis.isAwake);
  await press(page, 'Leave');
  await organiser.getByRole('cell', { name: 'Left' }).waitFor();
  await page.waitForFunction(() => !globalThis.isAwake);
  await press(page, 'Back to the invitation');
  await press(page, 'Agree and join');
  await reach(page, 'lobby');
  await press(organiser, 'Start');
  await reach(page, 'finished');
  await reach(organiser, 'finished');
  assert.deepEqual(
    (await roster(organiser)).map(([, name]) => name),
    [MARKUP],
  );

  const stranger = await visit(t, coordinator.invitation, { locale: 'zh-CN' });
  await stranger.getByText('这次联合训练已经结束').waitFor();

  // The model outlives the coordinator, and a link that it has never opened waits for one. With no service worker, the
  // page must have fetched its code by then.
  const answer = page.locator('.sheet-answer').getByText(/Adelie|Gentoo|Chinstrap/);
  await answer.first().waitFor();
  await coordinator.kill();
  await page.getByRole('link', { name: 'All projects' }).click();
  await page.getByRole('link', { name: MARKUP }).click();
  await answer.first().waitFor();
  await stranger.evaluate(() => (globalThis.location.hash = '#/join/another'));
  await stranger.getByText('无法连接到协调服务器').waitFor();
  await expectAccessible(stranger);
});

test('over plain http, both links say that the connection is not secure', async (t) => {
  const page = await visit(t, 'about:blank');
  await page.route('**/*', (route) => {
    const path = new URL(route.request().url()).pathname.replace(/^\/$/, '/index.html');
    return route.fulfill({ path: join(root, 'dist/studio', path) });
  });
  page.on('websocket', () => assert.fail('it opened a socket'));
  for (const kind of ['join', 'organise']) {
    await page.goto(`http://classroom.test/#/${kind}/secret`);
    await page.getByText('This connection is not secure').waitFor();
  }
  assert.deepEqual(page.errors, []);
});

test('the budget and its limit are the user’s own, and outlast a reload, a new file and a cleared browser', async (t) => {
  const coordinator = await coordinate(t, PRIVATE);
  const [page, organiser] = [await visit(t, coordinator.invitation), await visit(t, coordinator.organiserLink)];
  const spent = async (limit) => {
    const text = await page
      .locator('.together-budget .note', { hasText: `of ${limit} spent, at δ 0.00001` })
      .innerText();
    return Number(/ε ([\d.]+)/.exec(text)[1]);
  };
  const limit = page.getByLabel('Your privacy limit');
  await page.locator('.drop-zone').waitFor();
  await choose(page, 'grams.csv', IN_OTHER_UNITS);
  await page.getByText('seem to be in other units than expected: size').waitFor();
  await pick(page, table(200));
  await page.getByText('has not promised to keep your budget').waitFor();
  await limit.fill('0.1');
  await page.getByText('Enter 0.2 or more.').first().waitFor();
  assert.ok(await page.getByRole('button', { name: 'Agree and join' }).isDisabled());
  await limit.fill('2');
  assert.equal(await spent(2), 0);
  await expectAccessible(page);
  await agree(page, { name: 'Careful' });
  await reach(page, 'lobby');
  await page.reload();
  await reach(page, 'lobby');
  await press(organiser, 'Start');
  await reach(page, 'finished');
  const total = await spent(2);
  assert.ok(total > 1.5 && total <= 2, String(total));
  await page.reload();
  assert.equal(await spent(2), total);
  const copy = await downloadBy(page, 'Export the budget');

  await page.getByRole('link', { name: 'All projects' }).click();
  await press(page, 'Delete Sizes');
  page.once('dialog', (dialog) => dialog.accept());
  await press(page, 'Erase for good Sizes');
  await page.getByRole('button', { name: 'Erase for good Sizes' }).waitFor({ state: 'detached' });
  await page.goto(coordinator.invitation);
  const anew = page.getByLabel('about other people');
  await pick(page, table(200), 'renamed.csv');
  assert.equal(await spent(2), total);
  assert.equal(await anew.count(), 0);
  await pick(page, table(201), 'longer.csv');
  await anew.waitFor();
  assert.equal(await spent(2), total);
  await limit.fill('4');
  await page.getByText('Agreeing raises this data’s limit, which is ε 2.').waitFor();
  await anew.check();
  await page.getByText('ε 0.00 of 4 spent').waitFor();
  await page.getByRole('button', { name: /^Undo/ }).click();
  await page.getByRole('status').filter({ hasText: 'renamed.csv' }).waitFor();

  const cleared = await visit(t, coordinator.invitation);
  await pick(cleared, table(200));
  await cleared.getByText('ε 0.00 of 4 spent').waitFor();
  const [chooser] = await Promise.all([cleared.waitForEvent('filechooser'), press(cleared, 'Restore a budget')]);
  await chooser.setFiles({ ...copy, mimeType: 'text/plain' });
  await cleared.getByText(`ε ${total.toFixed(2)} of 2 spent`).waitFor();
  assert.deepEqual([...page.errors, ...cleared.errors], []);
});

test('only a trained model is offered, it is stored first and stays, and the organiser closes the coordinator', async (t) => {
  const task = { ...PRIVATE, data: { ...PRIVATE.data, scaling: 'declared' }, privacy: undefined };
  const [idle, coordinator] = await Promise.all([
    coordinate(t, { ...task, quorum: 2 }),
    coordinate(t, { ...task, rounds: 10_000 }, []),
  ]);
  const [page, organiser] = [await visit(t, idle.invitation), await visit(t, idle.organiserLink)];
  const modelFile = page.getByRole('button', { name: 'Model file' });
  const stop = async () => (await press(organiser, 'Stop'), press(organiser, 'Really stop'));
  await pick(page, table(200));
  await agree(page, { name: 'Early' });
  await reach(page, 'lobby');
  await press(organiser, 'Start');
  await stop();
  for (const tab of [page, organiser]) {
    await reach(tab, 'stopped');
    assert.equal(await tab.getByRole('button', { name: /model/i }).count(), 0);
  }

  await Promise.all([page.goto(coordinator.invitation), organiser.goto(coordinator.organiserLink)]);
  await pick(page, IN_OTHER_UNITS);
  await agree(page, { name: 'Ward' });
  await press(organiser, 'Start');
  await organiser.getByRole('cell', { name: 'Held back' }).waitFor();
  await press(page, 'My units are right');
  await page.getByRole('button', { name: 'Download the latest model' }).waitFor();
  await press(page, 'Leave');
  await modelFile.waitFor();
  await press(page, 'Back to the invitation');
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.reload();
  const model = await loadModel(new Uint8Array((await downloadBy(page, 'Model file')).buffer));
  assert.deepEqual(model.labels, ['small', 'large']);
  await model.dispose();

  await stop();
  const unserved = organiser.getByRole('status').filter({ hasText: /has not fetched the final model.*Ward/ });
  await unserved.waitFor();
  await fillStorage(page);
  await page.getByRole('button', { name: /^Agree and/ }).click();
  await reach(page, 'failed');
  await modelFile.waitFor();
  await organiser.reload();
  await unserved.waitFor();
  await expectAccessible(organiser);
  await fillStorage(page, false);
  await press(page.locator('.card', { has: page.locator('[data-phase]') }), 'Try again');
  await page.locator('[data-phase=finished]').waitFor();
  await organiser.getByText('Every participant has the final model.').waitFor();
  await organiser.reload();
  await organiser.getByRole('button', { name: 'Model file' }).waitFor();
  await press(organiser, 'Close the coordinator');
  await press(organiser, 'Really close');
  assert.equal((await coordinator.done).code, 0);
  await organiser.getByText('It is not running.').waitFor();
  await organiser.getByRole('button', { name: 'Model file' }).waitFor();
});

test('a participation of version 1 opens with its scores, its spending and its model, and no coordinator', async (t) => {
  const page = await visit(t, (await startStudio(t)).url);
  await choose(page, 'sizes.homegrad', readFileSync(new URL('version-1-together.homegrad', import.meta.url)));
  await page.getByRole('link', { name: 'Sizes' }).click();
  await page.getByText('ε 4.00 of 4 spent').waitFor();
  assert.equal(await stat(page, 'Shared model').innerText(), '100.0%');
  const model = await loadModel(new Uint8Array((await downloadBy(page, 'Model file')).buffer));
  t.after(() => model.dispose());
  assert.deepEqual([model.labels, model.privacy.epsilon], [['small', 'large'], 4]);
  assert.deepEqual(page.errors, []);
});

/** A participant who only says hello and joins. */
async function bystander(t, { url, invitation }, name) {
  const socket = new WebSocket(`${url}/federation`);
  t.after(() => socket.terminate());
  await once(socket, 'open');
  const secret = invitation.split('/').at(-1);
  for (const header of [
    { type: 'hello', role: 'participant', secret },
    { type: 'join', identity: name.padEnd(16, '.'), name },
  ]) {
    const json = Buffer.from(JSON.stringify(header));
    socket.send(Buffer.concat([Buffer.from('HGF\x01'), Buffer.from(Uint32Array.of(json.length).buffer), json]));
    await once(socket, 'message');
  }
}

if (FULL) {
  test('the organiser can find and remove one of 500, and stop', async (t) => {
    const coordinator = await startFederate(t, ['--stay']);
    const [page, organiser] = [await visit(t, coordinator.invitation), await visit(t, coordinator.organiserLink)];
    for (let i = 1; i < 500; i++) await bystander(t, coordinator, `Desk ${i}`);
    await press(page, 'Use a share of the sample');
    await agree(page, { name: 'Window seat' });
    await stat(organiser, 'Connected').getByText('500').waitFor();
    assert.equal((await roster(organiser)).length, 50);
    await expectAccessible(organiser);
    await organiser.getByLabel('Find a name').fill('window');
    await press(organiser, 'Remove Window seat');
    await press(organiser, 'Really remove Window seat');
    await reach(page, 'removed');
    await press(organiser, 'Start');
    await press(organiser, 'Stop');
    await press(organiser, 'Really stop');
    await organiser.locator('[data-phase=finished], [data-phase=stopped]').waitFor();
    assert.deepEqual([...page.errors, ...organiser.errors], []);
  });

  test('a share of the digits trains a model that can be drawn for', async (t) => {
    const task = {
      title: 'Digits',
      data: { kind: 'arrays', shape: [28, 28], labels: 10 },
      rounds: 3,
      quorum: 1,
      secure: false,
    };
    const coordinator = await coordinate(t, task);
    const [page, organiser] = [await visit(t, coordinator.invitation), await visit(t, coordinator.organiserLink)];
    await press(page, 'Use a share of the sample');
    await page.getByText('1,000 examples').waitFor();
    await agree(page, { name: 'Writer' });
    await press(organiser, 'Start');
    await reach(page, 'finished');
    const pad = page.getByRole('application');
    await pad.scrollIntoViewIfNeeded();
    const { x, y, width } = await pad.boundingBox();
    await page.mouse.move(x + width / 2, y + width / 5);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + (4 * width) / 5);
    await page.mouse.up();
    await page
      .locator('.together-digits li')
      .nth(1)
      .filter({ hasText: /^1\s*([5-9]\d|100)%/ })
      .waitFor();
    const model = await loadModel(new Uint8Array((await downloadBy(page, 'Model file')).buffer), { worker: false });
    assert.deepEqual(model.labels, [...'0123456789']);
    await model.dispose();
    assert.deepEqual(page.errors, []);
  });
}
