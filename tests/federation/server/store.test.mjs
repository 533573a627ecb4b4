// The coordinator's folder: private, whole, and one coordinator's at a time.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../../support/scratch.mjs';
import { FolderStore } from './internals.mjs';

const scratch = scratchFolder();
let folders = 0;
const newFolder = () => join(scratch, String(++folders), 'federation');
const fileIn = (folder) => join(folder, 'coordinator.state');
const text = async (store) => Buffer.from(await store.load()).toString();

const VERSION_1 = `{"format":"homegrad-coordinator","version":1,"port":8029,"sha256":"83dfa91c21499631c87ec085be8bd702c09743ed6318f804bd4f2a4753b462df"}\nstate\nbytes`;

function folderWith(files) {
  const folder = newFolder();
  mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return folder;
}

test('the state and the port come back, and only the owner can read them', async () => {
  const folder = newFolder();
  const store = await FolderStore.open(folder);
  assert.equal(await store.load(), undefined);
  await Promise.all([store.save(Buffer.from('first')), store.keepPort(4321), store.save(Buffer.from('second'))]);
  await store.close();
  await assert.rejects(store.save(Buffer.from('late')), { code: 'disposed' });
  assert.deepEqual(readdirSync(folder), ['coordinator.state']);
  assert.deepEqual([statSync(folder).mode & 0o777, statSync(fileIn(folder)).mode & 0o777], [0o700, 0o600]);
  const again = await FolderStore.open(folder);
  assert.deepEqual([await text(again), again.port], ['second', 4321]);
});

test('a file of version 1 is read, whatever a kill left beside it', async () => {
  const store = await FolderStore.open(folderWith({ 'coordinator.state': VERSION_1, 'coordinator.state.tmp': 'half' }));
  assert.deepEqual([await text(store), store.port], ['state\nbytes', 8029]);
  await store.save(Buffer.from('next'));
});

test('a damaged file or a later one is refused, and left as it is', async () => {
  const damaged = [
    '',
    'null\n',
    VERSION_1.slice(0, -1),
    VERSION_1.replace('bytes', 'bytez'),
    VERSION_1.replace('8029', '8028'),
  ];
  const cases = [
    ...damaged.map((one) => [one, 'invalidFile']),
    [VERSION_1.replace(':1,', ':2,'), 'unsupportedVersion'],
  ];
  for (const [contents, code] of cases) {
    const folder = folderWith({ 'coordinator.state': contents });
    await assert.rejects(FolderStore.open(folder), { code, message: /coordinator\.state is/ });
    assert.equal(readFileSync(fileIn(folder), 'utf8'), contents);
    assert.deepEqual(readdirSync(folder), ['coordinator.state']);
  }
});

test('a save that fails leaves the last state', async () => {
  const folder = folderWith({ 'coordinator.state': VERSION_1 });
  const store = await FolderStore.open(folder);
  mkdirSync(`${fileIn(folder)}.tmp`);
  await assert.rejects(store.save(Buffer.from('next')), { code: 'storageUnavailable' });
  assert.equal(readFileSync(fileIn(folder), 'utf8'), VERSION_1);
});

test('a folder takes one coordinator at a time', async () => {
  const folder = newFolder();
  const store = await FolderStore.open(folder);
  await assert.rejects(FolderStore.open(folder), { code: 'busy', message: new RegExp(`process ${process.pid}`) });
  await store.close();
  const racers = await Promise.allSettled(Array.from({ length: 8 }, () => FolderStore.open(folder)));
  assert.ok(racers.filter(({ status }) => status === 'fulfilled').length <= 1);
});

test('the lock of a process that is gone does not count, even when another has its id', async () => {
  const gone = `lock-${spawnSync(process.execPath, ['--version']).pid}--a`;
  const reused = process.platform === 'linux' ? { [`lock-${process.pid}-0t0-b`]: '' } : {};
  const folder = folderWith({ [gone]: '', ...reused });
  await (await FolderStore.open(folder)).close();
  assert.deepEqual(readdirSync(folder), []);
});
