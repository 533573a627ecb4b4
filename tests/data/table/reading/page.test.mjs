// In a page, each format reads from a File, and only its own reader is fetched.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, openPage } from '../../../support/browsers.mjs';
import { serve } from '../../../support/server.mjs';
import { workbook } from './files.mjs';

test('a page reads Windows-1252 text and a workbook, with the readers on demand', async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  const read = (file) =>
    page.evaluate(
      async (bytes) => {
        const { inspectTable, readTable } = await import('/dist/data.js');
        return inspectTable(await readTable(new File([Uint8Array.from(bytes)], 'table'))).preview;
      },
      [...file],
    );
  const hasFetched = (name) => server.requests.some((path) => path.includes(name));

  assert.deepEqual(await read(Buffer.from('a;b\r\n"x ""\xe9""";1,5 \x80\r\n', 'latin1')), [['x "é"', 1.5]]);
  assert.ok(hasFetched('tables.wasm') && !hasFetched('read-xlsx') && !hasFetched('read-json'));
  const rows = '<row><c t="s"><v>0</v></c></row><row><c s="1"><v>45292</v></c></row>';
  assert.deepEqual(await read(await workbook({ Data: rows }, { strings: ['<t>day</t>'] })), [['2024-01-01']]);
  assert.ok(hasFetched('read-xlsx'));
  assert.deepEqual(page.errors, []);
});
