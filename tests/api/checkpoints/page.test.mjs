// Files and checkpoints in a browser: every back end, closed tabs, two tabs and a full quota.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { launchChromium, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';

const LIMIT = { timeout: 180_000 };
const BACKENDS = cases(['wasm', 'webgl2'], 'webgl1', 'webgpu');

let server, browser, profile;
before(async () => {
  [server, browser] = await Promise.all([serve(), launchChromium()]);
  profile = await browser.newContext();
});
after(() => Promise.all([browser?.close(), server?.close()]));

async function openTab(t, context = profile) {
  const page = await openPage(context, server.url);
  t.after(() => page.close());
  await page.evaluate(async () => {
    const paths = ['/dist/index.js', '/dist/checkpoints.js', '/tests/api/checkpoints/problem.mjs'];
    globalThis.all = Object.assign({}, ...(await Promise.all(paths.map((path) => import(path)))));
  });
  return page;
}

test('on each back end two epochs and two more equal four, and the file loads on the others', LIMIT, async (t) => {
  const page = await openTab(t);
  for (const backend of BACKENDS) {
    const { whole, resumed, elsewhere, file, epochs } = await page.evaluate(
      async ([backend, others]) => {
        const { create, data, loadModel } = globalThis.all;
        const [a, b] = [await create({ backend }), await create({ backend })];
        await a.fit(data, { epochs: 4 });
        await b.fit(data, { epochs: 2 });
        const file = await b.save();
        const c = await loadModel(file, { backend });
        await c.fit(data, { epochs: 2 });
        const copies = await Promise.all(others.map((other) => loadModel(file, { backend: other })));
        const saves = await Promise.all([a, c, ...copies].map(async (model) => (await model.save()).join()));
        await Promise.all([a, b, c, ...copies].map((model) => model.dispose()));
        const epochs = [c.history.map(({ epoch }) => epoch), c.labels.length, c.preprocessing.version];
        return { whole: saves[0], resumed: saves[1], elsewhere: saves.slice(2), file: file.join(), epochs };
      },
      [backend, BACKENDS],
    );
    assert.ok(resumed === whole, backend);
    assert.deepEqual(
      elsewhere.map((each) => each === file),
      BACKENDS.map(() => true),
    );
    assert.deepEqual(epochs, [[1, 2, 3, 4], 3, 1]);
  }
});

for (const backend of BACKENDS) {
  test(`${backend}: a closed tab's fit ends in another with the bits of an unbroken one`, LIMIT, async (t) => {
    const [first, second] = [await openTab(t), await openTab(t)];
    const run = (page, stopAt) =>
      page.evaluate(
        ([backend, stopAt]) =>
          globalThis.all.runScript(backend, { modelOptions: { backend }, stopAt }).catch((e) => e.code ?? String(e)),
        [backend, stopAt],
      );
    assert.equal(await run(first, 30), undefined);
    if (backend === 'wasm') assert.equal(await run(second), 'busy');
    await first.close();
    const { before, outcome } = await run(second);
    const expected = await second.evaluate((backend) => globalThis.all.runUnbroken({ backend }), backend);
    assert.ok(before >= 2 && before < JSON.parse(expected).history.length);
    assert.equal(outcome, expected);
  });
}

test('two tabs that write one name leave a whole file of one of them', LIMIT, async (t) => {
  const context = await browser.newContext();
  const tabs = [await openTab(t, context), await openTab(t, context)];
  const churn = async (version) => {
    const { checkpoint, create } = globalThis.all;
    const [run, model] = [
      checkpoint('shared'),
      await create({ preprocessing: { version, text: 'x'.repeat(1e5 * version) } }),
    ];
    for (let i = 0; i < 8; i++) {
      await run.save(model);
      await (await run.load()).dispose();
    }
  };
  await Promise.all(tabs.map((tab, i) => tab.evaluate(churn, i + 1)));
  const { listed, bytes, left } = await tabs[0].evaluate(async () => {
    const { checkpoint, listCheckpoints } = globalThis.all;
    const [run, listed] = [checkpoint('shared'), await listCheckpoints()];
    const bytes = (await (await run.load()).save()).length;
    await run.delete();
    return { listed, bytes, left: [await listCheckpoints(), await run.load()] };
  });
  assert.deepEqual(
    listed.map((entry) => [entry.name, entry.bytes]),
    [['shared', bytes]],
  );
  assert.deepEqual(left, [[], undefined]);
});

test('a page that is hidden saves at once', LIMIT, async (t) => {
  const epochs = await (
    await openTab(t)
  ).evaluate(async () => {
    const { checkpoint, create, data, holdAfter, PLAN } = globalThis.all;
    const { promise: saved, resolve: onSave } = Promise.withResolvers();
    const [run, model] = [checkpoint('hidden', { everySeconds: Infinity, onSave }), await create()];
    await holdAfter(model, 15, () => run.fit(model, data, PLAN));
    Object.defineProperty(document, 'hidden', { value: true });
    document.dispatchEvent(new Event('visibilitychange'));
    await saved;
    return (await run.load()).history.length;
  });
  assert.equal(epochs, 1);
});

test('a full quota keeps the previous checkpoint, and tells the caller', LIMIT, async (t) => {
  const context = await browser.newContext();
  const page = await openTab(t, context);
  const session = await context.newCDPSession(page);
  await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(server.url).origin, quotaSize: 300_000 });
  const outcome = await page.evaluate(async () => {
    const { checkpoint, create, data, listCheckpoints } = globalThis.all;
    const [run, small] = [checkpoint('run'), await create()];
    await run.save(small);
    // Noise, since the browser compresses what it stores.
    const large = await create({ preprocessing: { version: 2, noise: Array.from({ length: 1e5 }, Math.random) } });
    const { code } = await run.fit(large, data).catch((error) => error);
    const [{ bytes }] = await listCheckpoints();
    return [code, large.history.length, (await run.load()).preprocessing.version, bytes < 1e4];
  });
  assert.deepEqual(outcome, ['storageFull', 1, 1, true]);
});

test("a private fit's checkpoint refuses other data in another tab", LIMIT, async (t) => {
  const fit = async (changes) =>
    (await openTab(t)).evaluate(async (changes) => {
      const { checkpoint, createModel } = globalThis.all;
      const x = { shape: [64], data: new Float32Array(64).fill(changes ? 2 : 1) };
      const spec = { input: [1], layers: [{ type: 'dense', units: 1 }], loss: 'mse' };
      const run = checkpoint('private');
      const model = (await run.load()) ?? (await createModel(spec, { backend: 'wasm' }));
      const ending = run.fit(model, { x, y: x }, { privacy: { epsilon: 3 } });
      return ending.then(({ history }) => history.length).catch((error) => error.code);
    }, changes);
  assert.deepEqual([await fit(false), await fit(true), await fit(false)], [1, 'invalidData', 1]);
});
