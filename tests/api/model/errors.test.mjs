// An error prints a short message and the caller's own frame: in Node and on a page, directly and through the worker.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import * as homegrad from 'homegrad';
import { checkpoint } from 'homegrad/checkpoints';
import { prepareTable, readTable } from 'homegrad/data';
import { openBudget } from 'homegrad/privacy';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { serve } from '../../support/server.mjs';
import { failuresOf, failuresOfModel } from './failing-calls.mjs';

const root = new URL('../../../', import.meta.url);

/** The library's own errors start at the caller. */
function assertFromCaller(failures, least) {
  const own = Object.entries(failures).filter(([, { name }]) => name === 'HomegradError');
  assert.ok(own.length >= least, `only ${own.map(([call]) => call)} were refused`);
  for (const [call, { stack }] of own) assert.match(stack, /^HomegradError: .+\n +at .*failing-calls\.mjs:\d+/, call);
  for (const [call, { stack }] of Object.entries(failures)) assert.match(stack, /failing-calls\.mjs/, call);
}

test("an uncaught error ends a script with a few lines that name the caller's", () => {
  const calls = JSON.stringify(new URL('./failing-calls.mjs', import.meta.url));
  for (const [script, frame] of [
    [`(await import(${calls})).predictWrongly(await import('homegrad'))`, /at .*predictWrongly .*failing-calls\.mjs/],
    [`(await import('homegrad')).defineLayer(7)`, /\[eval1]:1/],
    [`await (await import('homegrad/data')).readTable(new Uint8Array())`, /\[eval1]:1/],
  ]) {
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: root });
    assert.equal(status, 1);
    assert.match(String(stderr), /^HomegradError: /m);
    assert.match(String(stderr), frame);
    assert.ok(stderr.length < 1200, String(stderr));
  }
});

test('every function of every entry gives the stack of its caller', async () => {
  const { exports } = JSON.parse(readFileSync(new URL('package.json', root)));
  for (const path of Object.keys(exports).filter((path) => !path.endsWith('.json'))) {
    const entry = await import(`homegrad${path.slice(1)}`);
    // It cannot fail, and is slow.
    const names = Object.keys(entry).filter((name) => name !== 'inspectDevice');
    assertFromCaller(await failuresOf(entry, names), 1);
  }
});

test('and so do the methods of what they give', async () => {
  const folder = scratchFolder();
  const rows = Array.from({ length: 30 }, (_, size) => ({ size: size % 7, kind: size % 2 ? 'odd' : 'even' }));
  const problem = await prepareTable(await readTable(rows), { target: 'kind' });
  const model = await homegrad.createModel(problem.spec, { labels: ['other', 'labels'] });
  await assert.rejects(problem.score(model), { stack: /^HomegradError: .+\n +at .*errors\.test\.mjs/ });
  assertFromCaller(await failuresOfModel(homegrad), 18);
  assertFromCaller(await failuresOf(checkpoint('run', { folder }), ['fit']), 1);
  assertFromCaller(await failuresOf(await openBudget('rows', { epsilon: 1, delta: 1e-5, folder }), ['restore']), 1);
});

test("a callback's own error comes back untouched", async () => {
  const model = await homegrad.createModel({ input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' });
  const x = { shape: [1, 1], data: Float32Array.of(1) };
  const thrown = new Error('mine');
  const { stack } = thrown;
  const onEpoch = () => assert.fail(thrown);
  await assert.rejects(model.fit({ x, y: x }, { onEpoch }), (error) => error === thrown && error.stack === stack);
});

test('a page gets the same, with and without the worker', async (t) => {
  const [browser, server] = await Promise.all([launchChromium(), serve()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await openPage(browser, server.url);
  const run = (name, options) =>
    page.evaluate(
      async ([name, options]) => {
        const calls = await import('/tests/api/model/failing-calls.mjs');
        return calls[name](await import('/dist/index.js'), options);
      },
      [name, options],
    );
  assertFromCaller(await run('failuresOf', ['createModel', 'loadModel', 'exportOnnx', 'defineLayer']), 4);
  for (const worker of [true, false]) {
    assertFromCaller(await run('failuresOfModel', { worker }), 18);
    const [{ stack }] = await Promise.all([page.waitForEvent('pageerror'), run('predictWrongly', { worker })]);
    assert.match(stack, /^HomegradError: x: expects shape .+\n +at .*predictWrongly .*failing-calls\.mjs:\d+/);
  }
});
