// Five browser contexts on four back ends train together through the studio's screens, under a real `homegrad federate`,
// with every mishap that a class has. All of their traffic is recorded and searched.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { loadModel } from '../../dist/index.js';
import { expectAccessible, openTab } from '../studio/harness.mjs';
import { downloadBy, press } from '../studio/steps.mjs';
import { agree, coordinate, pick, reach, roster, stat } from '../studio/together.mjs';
import { launchChromium } from '../support/browsers.mjs';
import { cases } from '../support/extent.mjs';
import { recordingProxy } from './harness.mjs';
import { spy } from './page-spy.mjs';
import { findCells, findTexts, likeness } from './searches.mjs';

const COLUMNS = ['age', 'pulse', 'weight', 'glucose', 'sodium', 'iron'];
const [ROWS, ROUNDS] = [100, 6];
const READABLE = 0.95;

const TASK = {
  title: 'Five clinics',
  data: { kind: 'table', target: 'outcome', ignore: ['patient'] },
  spec: {
    input: [COLUMNS.length],
    layers: [
      { type: 'dense', units: 32, activation: 'tanh' },
      { type: 'dense', units: 2 },
    ],
    loss: 'crossEntropy',
  },
  fit: { epochs: 2, batchSize: 20, optimizer: { type: 'sgd', learningRate: 0.3 } },
  rounds: ROUNDS,
  quorum: 3,
  // Longer than the test, so that a round which waits for a held update stays open.
  deadline: 600,
};

const CAST = [
  { name: 'North', backend: 'wasm', shown: 'WebAssembly', heldFrom: 3 },
  { name: 'East', backend: 'webgl2', shown: 'WebGL 2' },
  { name: 'South', backend: 'webgpu', shown: 'WebGPU' },
  { name: 'Gone', backend: 'wasm', shown: 'WebAssembly', heldFrom: 1, serviceWorkers: 'block' },
  { name: 'Late', backend: 'webgl1', shown: 'WebGL 1' },
];

/** Each clinic has its own range of ages. Every cell has digits enough to be unlike any other number. */
function clinic(site) {
  let state = 12345 + 7919 * site;
  const draw = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const cells = Array.from({ length: ROWS }, () =>
    COLUMNS.map((_, column) => (20 + (column === 0 ? 10 * site : 0) + 40 * draw()).toFixed(7)),
  );
  const patients = cells.map(() => `patient-${draw().toString(36).slice(2, 9)}`);
  const lines = cells.map((row, i) => [patients[i], ...row, Number(row[1]) > Number(row[3]) ? 'well' : 'ill']);
  return { cells, patients, csv: [['patient', ...COLUMNS, 'outcome'], ...lines].join('\n') };
}

/** The coordinator also serves the code, which is fetched as it is needed. A page outlives it by its service worker. */
async function open(browser, link, { heldFrom, serviceWorkers = 'allow' }) {
  const context = await browser.newContext({ serviceWorkers, locale: 'en-US' });
  const [reports, urls] = [[], []];
  await context.exposeFunction('report', (report) => void reports.push(report));
  await context.addInitScript(spy, { heldFrom });
  context.on('request', (request) => urls.push(request.url()));
  const page = await openTab(context, link);
  page.on('websocket', (socket) => urls.push(socket.url()));
  return { context, page, reports, urls };
}

/** Waits until its page holds an update back, and fails with what the page says if it stops first. */
async function holding({ page }) {
  const hasStopped = () => globalThis.isHolding() || globalThis.document.querySelector('[data-phase=failed]');
  await page.waitForFunction(hasStopped, null, { polling: 100 });
  assert.ok(await page.evaluate(() => globalThis.isHolding()), await page.locator('main').innerText());
}

async function readModel(bytes) {
  const model = await loadModel(new Uint8Array(bytes), { backend: 'wasm', worker: false });
  const weights = Object.values(await model.getWeights()).flatMap(({ data }) => [
    ...new Uint32Array(data.slice().buffer),
  ]);
  const { preprocessing } = model;
  await model.dispose();
  return { weights, preprocessing };
}

const floatBytes = (numbers) => Buffer.from(Float32Array.from(numbers).buffer);
const rowsIn = (places) => new Set(places.map((place) => place.split(',')[0])).size;

function expectNoRows(traffic, sites, { inputs }) {
  for (const { cells, patients, csv, reports } of sites) {
    const texts = [...patients, ...cells.flat().map((cell) => cell.slice(0, -1))];
    const raw = cells.map((row) => row.map(Number));
    const scaled = raw.map((row) => inputs.map(({ name, mean, scale }) => (row[COLUMNS.indexOf(name)] - mean) / scale));
    assert.deepEqual(findTexts(traffic, texts), []);
    assert.deepEqual(findCells(traffic, [...raw, ...scaled]), []);

    // Each search finds the rows where they are: in the file, as floats, and in what the page gave its own worker.
    assert.equal(findTexts([Buffer.from(csv)], texts).length, texts.length);
    assert.equal(rowsIn(findCells([Buffer.of(1), Buffer.from(Float64Array.from(raw[7]).buffer)], raw)), 1);
    const trainedOn = reports.flatMap((report) => (report.inputs ? floatBytes(report.inputs) : []));
    assert.equal(rowsIn(findCells(trainedOn, scaled)), ROWS);
  }
}

function expectUpdates(frames, sites, secure) {
  const [up, down] = ['up', 'down'].map((way) =>
    frames.flatMap(({ direction, data }) => (direction === way ? data : [])),
  );
  const trainings = sites.map(({ reports }) => reports.filter((report) => report.trained));
  const updateOf = ({ trained, start }) => trained.map((weight, i) => weight - start[i]);
  // The last round, in which all who are left took part.
  const last = trainings
    .flat()
    .filter(({ round }) => round === Math.max(...trainings.flat().map((each) => each.round)));
  assert.equal(last.length, 4);
  if (!secure) return assert.ok(Math.min(...likeness(up, last.map(updateOf))) > 0.9999, 'plain updates are found');

  // The shared weights, which resemble anyone's own, only ever go down.
  const all = trainings.flat();
  const highest = Math.max(...likeness(up, [...all.map(updateOf), ...all.map(({ trained }) => trained)]));
  assert.ok(highest < READABLE, `something sent is ${highest} like an update`);
  assert.ok(Math.max(...likeness(down, all.map(updateOf))) < 0.9999, 'no update is passed on');

  // The search finds what does travel in the clear, and would find an update in fixed point whose mask was left off.
  assert.ok(likeness(down, [last[0].start])[0] > 0.9999);
  const unmasked = BigInt64Array.from(updateOf(last[0]), (change) => BigInt(Math.round(80 * change * 2 ** 20)));
  assert.ok(likeness([up[0], Buffer.from(unmasked.buffer)], [updateOf(last[0])])[0] > 0.9999);
}

for (const secure of cases([true], false)) {
  test(`five browsers end with the same weights and send no rows, ${secure ? 'with' : 'without'} secure aggregation`, async (t) => {
    const [first, browser] = await Promise.all([coordinate(t, { ...TASK, secure }), launchChromium()]);
    t.after(() => browser.close());
    const proxy = await recordingProxy(t, first.url);
    const desk = await open(browser, proxy.through(first.organiserLink), { serviceWorkers: 'block' });
    const organiser = desk.page;
    const link = proxy.through(await organiser.getByLabel('The invitation’s link').inputValue());
    assert.equal(link, proxy.through(first.invitation));
    const listed = (count) =>
      organiser
        .locator('.together-participants tbody tr')
        .nth(count - 1)
        .waitFor();

    const arrive = async (index) => {
      const site = { ...CAST[index], ...clinic(index), ...(await open(browser, link, CAST[index])) };
      await pick(site.page, site.csv);
      if (index === 0) await expectAccessible(site.page);
      await agree(site.page, site);
      return site;
    };
    const [north, east, south, gone] = await Promise.all([0, 1, 2, 3].map(arrive));
    await listed(4);
    await expectAccessible(organiser);
    await press(organiser, 'Start');

    // One has trained and has not delivered, so its round stays open while another joins. Then its tab is closed.
    await holding(gone);
    const late = await arrive(4);
    const fetched = proxy.requests.length;
    await listed(5);
    await gone.context.close();

    // The coordinator is killed with a round half collected, and one of those who wait for it reloads.
    await holding(north);
    await expectAccessible(east.page);
    await expectAccessible(organiser);
    await first.kill();
    const code = proxy.requests.slice(fetched).flatMap(({ url }) => (url.startsWith('/lib/') ? url : []));
    assert.deepEqual(code, [], 'the kill cannot cut off a download');
    const rest = [north, east, south, late];
    for (const { page } of [...rest, desk]) await reach(page, 'reconnecting');
    await north.page.reload();
    await reach(north.page, 'reconnecting');
    // Three would do for a quorum, so the next round is held until all four are back.
    for (const { page } of rest) await page.evaluate(() => globalThis.holdNext());
    assert.equal((await first.restart()).resumed, true);
    await stat(organiser, 'Connected').getByText('4').waitFor();
    for (const { page, shown } of rest) await stat(page, 'Back end').getByText(shown).waitFor();
    for (const { page } of rest) await page.evaluate(() => globalThis.release());

    const models = [];
    for (const { page } of [...rest, desk]) {
      await reach(page, 'finished');
      await page.getByText(`${ROUNDS} of ${ROUNDS} rounds finished`).waitFor();
      models.push(await readModel((await downloadBy(page, 'Model file')).buffer));
    }
    for (const { weights } of models) assert.deepEqual(weights, models[0].weights);
    for (const { page } of rest) {
      assert.ok(parseFloat(await stat(page, 'Shared model').innerText()) >= 85);
      assert.match(await stat(page, 'Your data alone').innerText(), /^\d+\.\d%$/);
    }
    await expectAccessible(late.page);
    await expectAccessible(organiser);

    // The reload made no sixth participant, the closed tab's update was not used, and the late one's were.
    const rounds = Object.fromEntries((await roster(organiser)).map(([, name, , count]) => [name, Number(count)]));
    assert.equal((await roster(organiser)).length, 5);
    assert.ok(rounds.Gone === 0 && rounds.Late >= 3 && rounds.Late < ROUNDS, JSON.stringify(rounds));

    const sites = [...rest, gone];
    const host = new URL(proxy.url).host;
    for (const { page, urls } of [...sites, desk]) {
      // The browser itself reports each try at a coordinator that is down.
      assert.deepEqual(
        page.errors.filter((error) => !/WebSocket connection|fetching the script/.test(error)),
        [],
      );
      assert.deepEqual(
        urls.filter((url) => !/^(blob|data):/.test(url) && new URL(url).host !== host),
        [],
      );
    }
    const requests = proxy.requests.map(({ url, headers, body }) => Buffer.from(url + JSON.stringify(headers) + body));
    const secrets = [first.invitation, first.organiserLink].map((each) => each.split('/').at(-1));
    assert.deepEqual(findTexts(requests, secrets), []);
    assert.deepEqual(
      proxy.requests.filter(({ body }) => body.length > 0),
      [],
    );
    const distinct = [...new Set(requests.map(String))].map((request) => Buffer.from(request));
    expectNoRows([...distinct, ...proxy.frames.map(({ data }) => data)], sites, models[0].preprocessing);
    expectUpdates(proxy.frames, sites, secure);
  });
}
