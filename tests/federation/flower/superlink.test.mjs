// A real SuperLink and two SuperNodes, each before a coordinator with two participants.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';

import { Deployment } from '../../../tools/flower/deployment.mjs';
import { FULL } from '../../support/extent.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { accuracyOf, distance, penguins, startSite, tap, weightedMean, weightsOf } from './sites.mjs';

/** Passes connections on to a port of loopback, and keeps what each one sends. */
async function record(t, port) {
  const streams = [];
  const server = createServer((near) => {
    const [far, chunks] = [connect(port, '127.0.0.1'), []];
    streams.push(chunks);
    near.on('data', (chunk) => chunks.push(chunk)).pipe(far);
    far.pipe(near);
    for (const end of [near, far]) end.on('error', () => (near.destroy(), far.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { port: server.address().port, sent: () => Buffer.concat(streams.flat()) };
}

test("the global weights are the weighted mean of the sites' aggregates", { timeout: 600_000 }, async (t) => {
  // Flower's polling makes each exchange last seconds.
  const settings = FULL ? { rounds: 5 } : { rounds: 2, 'strategy-options': '{ "fraction_evaluate": 0 }' };
  const folder = scratchFolder();
  const flower = await Deployment.prepare(folder);
  t.after(() => flower.close());
  const [sites] = await Promise.all([
    Promise.all(penguins.sites.map((tables) => startSite(t, tables))),
    flower.startSuperLink(),
  ]);
  const wire = await record(t, flower.port);
  const taps = await Promise.all(sites.map(({ coordinator }) => tap(t, coordinator)));
  await Promise.all(taps.map(({ config }) => flower.startSuperNode(config, { port: wire.port })));

  const path = join(folder, 'model.safetensors');
  const log = await flower.run({ ...settings, 'model-path': path });
  assert.match(log, /2 sites have the final model/);
  const file = readFileSync(path);

  for (let round = 0; round < settings.rounds; round++) {
    const exchanges = taps.map(({ of }) => of('train')[round]);
    const next = await weightsOf(taps[0].of('train')[round + 1]?.sent ?? file);
    assert.ok(distance(next, await weightedMean(exchanges)) < 1e-6, `round ${round + 1}`);
    const unweighted = exchanges.map(({ received }) => ({ received, result: { examples: 1 } }));
    assert.ok(distance(next, await weightedMean(unweighted)) > 1e-4, 'the sites differ enough to tell');
  }
  const [before, after] = await Promise.all([taps[0].of('model')[0].received, file].map(accuracyOf));
  t.diagnostic(`accuracy from ${before} to ${after}`);
  assert.ok(before < 0.6 && after > 0.9);

  for (const participant of sites.flatMap(({ participants }) => participants)) {
    await participant.finished;
    assert.deepEqual(await weightsOf(await participant.model()), await weightsOf(file));
  }
  const sent = wire.sent();
  assert.ok(sent.includes('num-examples'), 'the recording can be read');
  for (const { key } of sites) assert.ok(!sent.includes(key) && !log.includes(key));
});
