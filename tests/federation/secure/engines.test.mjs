// Each engine has a WebCrypto of its own. They must agree on every key, box and mask.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { launchChromium, launchFirefox, openPage } from '../../support/browsers.mjs';
import { cases } from '../../support/extent.mjs';
import { serve } from '../../support/server.mjs';
import { launchWebKit } from '../../support/webkit.mjs';
import { Attempt, CONTEXT, contributionOf, plainSum, SHAPE } from './attempt.mjs';
import { secureUrl } from './load.mjs';
import { decode, encode } from './replay.mjs';

const sample = JSON.parse(readFileSync(new URL('samples/v1.json', import.meta.url), 'utf8'));

const inTab = (launch) => async (t, url) => {
  const browser = await launch();
  t.after(() => browser.close());
  return openPage(browser, url);
};

async function inWebKit(t, url) {
  const browser = await launchWebKit();
  t.after(() => browser.close());
  await browser.goto(url);
  return browser;
}

async function memberIn(page, member) {
  const { weight, update, sums } = contributionOf(member);
  const given = {
    terms: { context: CONTEXT, shape: SHAPE, minimum: 3, member },
    weight,
    update: [...update],
    sums: [...sums],
  };
  await page.evaluate(({ terms, weight, update, sums }) => {
    const contribute = async () => ({ weight, update: Float32Array.from(update), sums: Float64Array.from(sums) });
    globalThis.held.members[terms.member] = new globalThis.held.secure.SecureMember({ ...terms, contribute });
  }, given);
  const answer = async ([number, text]) => {
    const { members, replay } = globalThis.held;
    return replay.encode(await members[number].answer(replay.decode(text)));
  };
  return { answer: async (request) => decode(await page.evaluate(answer, [member, encode(request)])) };
}

const ENGINES = cases(
  [
    ['Chromium', inTab(launchChromium)],
    ['Firefox', inTab(launchFirefox)],
  ],
  ['WebKit', inWebKit],
);

for (const [name, open] of ENGINES) {
  test(`members in ${name} and in Node make one sum, and a collector in ${name} reads the sample`, async (t) => {
    const server = await serve();
    t.after(() => server.close());
    const page = await open(t, server.url);
    const url = await secureUrl(new URL('/dist/index.js', server.url).href);
    await page.evaluate(async (from) => {
      globalThis.held = {
        secure: await import(from),
        replay: await import('/tests/federation/secure/replay.mjs'),
        members: {},
      };
    }, url);

    // One member of each engine drops out, so each key is rebuilt and used against the other's. The rest are all needed.
    const attempt = new Attempt({ members: [1, 2, 3, 4, 5, 6] });
    for (const member of [1, 3, 5]) attempt.members.set(member, await memberIn(page, member));
    assert.deepEqual(await attempt.run({ silent: { masked: [3, 4] } }), { result: plainSum([1, 2, 5, 6]) });

    const replay = (recording) => globalThis.held.replay.replayCollector(globalThis.held.secure, recording);
    assert.deepEqual(await page.evaluate(replay, sample), { requests: sample.requests, sum: sample.sum });
  });
}
