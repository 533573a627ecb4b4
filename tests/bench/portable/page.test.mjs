// The benchmark page as a visitor uses it, from a subfolder of a plain static host.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { buildPage } from '../../../bench/page-app/build.mjs';
import { installNpmPackages } from '../../../tools/setup/packages.mjs';
import { launchChromium, openPage } from '../../support/browsers.mjs';
import { FULL } from '../../support/extent.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { serve } from '../../support/server.mjs';

const host = scratchFolder();
const folder = join(host, 'some/path');
await installNpmPackages('bench');
await buildPage(folder);
const server = await serve({ folder: host });
const browser = await launchChromium({ driver: 'swiftshader' });
after(() => Promise.all([browser.close(), server.close()]));

async function visit() {
  const page = await openPage(browser, `${server.url}/some/path/`);
  page.setDefaultTimeout(180_000);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByText('Ready.').waitFor();
  return page;
}

const press = (page, name) => page.getByRole('button', { name }).click();
const box = (page, name) => page.getByRole('checkbox', { name, exact: true });

test('it warns of a software driver, asks for a choice, and stops', async () => {
  const page = await visit();
  assert.match(await page.innerText('#device'), /SwiftShader.*\(software\)/);
  assert.match(await page.innerText('#software'), /Software driver for .*WebGL/);
  await box(page, 'wasm').uncheck();
  await press(page, 'Start');
  assert.match(await page.innerText('#error'), /at least one model and one back end/);

  await box(page, 'wasm').check();
  await Promise.all([page.waitForEvent('worker'), press(page, 'Start')]);
  await press(page, 'Stop');
  await page.getByText('Stopped after 0 of 2.').waitFor();
  assert.equal(await page.innerText('#error'), '');
  assert.ok(await page.isEnabled('#start'));
  assert.ok(await page.isDisabled('#download'));
  assert.deepEqual(page.errors, []);
  await page.close();
});

if (FULL)
  test('it survives a peer that does not load, and hands over the same results in three forms', async () => {
    for (const file of readdirSync(folder)) if (file.startsWith('bench-jax-')) rmSync(join(folder, file));
    const page = await visit();
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await box(page, 'CNN').uncheck();
    await press(page, 'Start');
    await page.getByText('Finished.').waitFor();

    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download JSON')]);
    const { version, machine, heats: runs } = JSON.parse(readFileSync(await download.path(), 'utf8'));
    const [{ timings, withdrawn, ratio, failure }] = runs;
    assert.deepEqual([version, machine.drivers.webgl2.software, runs.length, failure], [1, true, 1, undefined]);
    assert.deepEqual(
      [...timings, ...withdrawn].map(({ name }) => name),
      ['homegrad', 'tfjs', 'jax'],
    );
    assert.equal(ratio, timings[1].msPerStep / timings[0].msPerStep);

    const shown = parseFloat(await page.innerText('.ratio strong'));
    assert.ok(Math.abs(shown - ratio) <= 0.1, `${shown} is not ${ratio}`);
    assert.match(await page.innerText('.run'), /jax-js cannot train it/);
    assert.equal(await page.locator('.bar').count(), 2);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

    await press(page, 'Copy as text');
    await page.getByText('Copied').waitFor();
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(text, /SwiftShader.*\(software\)/);
    assert.equal(parseFloat(/\| MLP .*\| +([\d.]+)x \|/.exec(text)[1]), shown);
    assert.deepEqual(
      server.requests.filter((path) => !path.startsWith('/some/path/')),
      [],
    );
  });
