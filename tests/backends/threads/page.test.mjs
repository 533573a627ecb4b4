// wasm threads in a page: they need cross-origin isolation, and without it one thread gives the same bits.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';

import { launchChromium, launchFirefox, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';

const browsers = {};
before(async () => (browsers.chromium = await launchChromium()));
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Trains in a new page once for each set of options. */
async function trainInPage(t, serverOptions, runs, browser = browsers.chromium) {
  const server = await serve(serverOptions);
  const page = await openPage(browser, server.url);
  t.after(() => Promise.all([page.close(), server.close()]));
  const results = await page.evaluate(async (runs) => {
    const [homegrad, problem] = [await import('/dist/index.js'), await import('/tests/backends/threads/problem.mjs')];
    const counts = problem.countItems();
    const results = [];
    for (const options of runs) results.push({ ...(await problem.train(homegrad, options)), ...counts });
    return results;
  }, runs);
  return { results, errors: page.errors, helperLoaded: server.requests.includes('/dist/helper.js') };
}

for (const name of cases(['chromium'], 'firefox')) {
  test(`${name}: an isolated page gets the same bits from threads, in the worker and on its own thread`, async (t) => {
    const browser = (browsers[name] ??= await launchFirefox());
    const runs = [{ threads: 1 }, { threads: 2 }, { threads: 2, worker: false }];
    const { results, errors, helperLoaded } = await trainInPage(t, { isolated: true }, runs, browser);
    const [alone, inWorker, onPage] = results;
    for (const { device, digest } of [inWorker, onPage]) {
      assert.match(device, /2 threads/);
      assert.equal(digest, alone.digest);
    }
    assert.ok(helperLoaded && onPage.own < onPage.offered, 'no helper took any work');
    assert.deepEqual(errors, []);
  });
}

test('a page that is not isolated uses one thread and says why', async (t) => {
  const { results, helperLoaded } = await trainInPage(t, {}, [{ threads: 2 }]);
  assert.match(results[0].device, /1 thread \(the page is not cross-origin isolated\)/);
  assert.equal(helperLoaded, false);
});

test("a page that lacks the helpers' script trains on one thread and says why", async (t) => {
  const read = (file) => readFile(file.replace('helper.js', 'missing.js'));
  const { results } = await trainInPage(t, { isolated: true, read }, [{ threads: 2 }]);
  assert.match(results[0].device, /1 thread \(a helper thread failed: .*helper\.js/);
});
