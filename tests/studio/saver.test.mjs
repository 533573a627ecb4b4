// An open project on the browser's real IndexedDB, without its screens: which files it keeps, and a real full quota.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { build } from 'esbuild';

import { root } from '../../tools/files.mjs';
import { FULL } from '../support/extent.mjs';
import { openStudio } from './harness.mjs';

/** `open()` opens one project, whose state names one file. `replace(size)` gives it another. */
const PROGRAM = `
  import { claim, insert } from './database.ts';
  import { openProject } from './open-project.ts';
  let count = 0;
  globalThis.open = async () => {
    await globalThis.opened?.close();
    await insert({ kind: 'table', name: 'A', files: new Map() }, false, 'a');
    globalThis.opened = openProject(await claim('a'), { initial: {}, filesOf: ({ file }) => (file ? [file] : []) });
  };
  globalThis.replace = async (size) => {
    const [file, noise] = ['f' + ++count, () => crypto.getRandomValues(new Uint8Array(Math.min(size, 50_000)))];
    void opened.project.keepFile(file, new Blob(Array.from({ length: Math.ceil(size / 50_000) }, noise)));
    opened.project.change(() => 'replace', { file });
    await opened.risk();
    return opened.status.value;
  };
  globalThis.stored = async () => {
    await open();
    await opened.risk();
    return (await claim('a')).files.sort();
  };`;

async function start(t) {
  const stdin = { contents: PROGRAM, resolveDir: join(root, 'studio/storage') };
  const alias = { homegrad: join(root, 'src/base/errors.ts') };
  const [{ outputFiles }, studio] = await Promise.all([
    build({ stdin, alias, bundle: true, write: false }),
    openStudio(t),
  ]);
  await studio.page.evaluate(outputFiles[0].text);
  return studio;
}

if (FULL) {
  test('a file goes when neither the state nor the history names it', async (t) => {
    const { page } = await start(t);
    const stored = (program) => page.evaluate(`open().then(async () => { ${program}; return stored(); })`);
    assert.deepEqual(await stored('await replace(9); await replace(9)'), ['f1', 'f2']);
    assert.deepEqual(await stored('opened.travel("undo")'), ['f1', 'f2']);
    assert.deepEqual(await stored('await replace(9)'), ['f1', 'f3'], 'a change ends what could be redone');
    assert.deepEqual(await stored('await opened.project.putFile("stray", new Blob())'), ['f1', 'f3']);
    const large = 'for (const size of [110e6, 110e6]) await replace(size)';
    assert.deepEqual(await stored(large), ['f1', 'f3', 'f4', 'f5']);
    assert.deepEqual(await stored('await replace(9)'), ['f5', 'f6'], 'the history holds 200 MB');
    assert.deepEqual(await stored('await opened.eraseHistory()'), ['f6']);
  });

  test('files that are put together share a transaction, and a read between them keeps its place', async (t) => {
    const { page } = await start(t);
    await page.evaluate('open()');
    const outcome = await page.evaluate(`(async () => {
      const [{ prototype }, { putFile, getFile }] = [IDBDatabase, opened.project];
      const { transaction } = prototype;
      let writes = 0;
      prototype.transaction = function (stores, mode) {
        writes += mode === 'readwrite';
        return transaction.call(this, stores, mode);
      };
      const put = (name, text) => putFile(name, new Blob([text]));
      const read = async (name) => (await getFile(name)).text();
      const results = await Promise.all([put('x', '1'), put('y', '2'), read('x'), put('x', '3'), read('x'), read('y')]);
      return [writes, ...results.filter(Boolean)];
    })()`);
    assert.deepEqual(outcome, [2, '1', '3', '2']);
  });

  test('with a real quota, erasing the history makes room for what was not saved', async (t) => {
    const { page, context, server } = await start(t);
    const session = await context.newCDPSession(page);
    await session.send('Storage.overrideQuotaForOrigin', { origin: server.url, quotaSize: 10e6 });
    await page.evaluate('open()');
    const statuses = [];
    for (let file = 0; file < 3; file++) statuses.push(await page.evaluate('replace(4e6)'));
    assert.deepEqual(statuses, ['saved', 'saved', 'unsaved']);
    await page.evaluate('opened.eraseHistory()');
    // The browser frees the room a little later.
    for (let tries = 0; tries < 300 && (await page.evaluate('opened.risk()')); tries++) await page.waitForTimeout(200);
    assert.deepEqual(await page.evaluate('stored()'), ['f3']);
  });
}
