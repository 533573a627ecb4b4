// The Python package against real coordinators, with Flower's own strategies but without its transport.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { loadModel } from 'homegrad';
import { openBudget } from 'homegrad/privacy';

import { root } from '../../../tools/files.mjs';
import { flowerEnvironment } from '../../../tools/flower/programs.mjs';
import { FLOWER_PACKAGES, installPythonPackages } from '../../../tools/setup/python.mjs';
import { startFederate } from '../harness.mjs';
import { cases, FULL } from '../../support/extent.mjs';
import {
  accuracyOf,
  joinWith,
  newFolder,
  nodeConfig,
  otherTask,
  penguins,
  startSite,
  tap,
  weightsOf,
} from './sites.mjs';

const programs = await installPythonPackages(FLOWER_PACKAGES);

/** Each run is [sites, run config]. It gives each one's { error, replies, file }. */
async function runApps(...runs) {
  const folder = newFolder();
  const path = (index) => join(folder, `${index}.safetensors`);
  const env = { ...flowerEnvironment(programs, folder), PYTHONPATH: join(root, 'integrations/flower') };
  const running = promisify(execFile)(join(programs, 'python'), [join(root, 'tests/federation/flower/run_apps.py')], {
    env,
  });
  const describe = ([sites, config], index) => ({
    nodes: sites.map((site) => site.config),
    config: { rounds: 1, 'model-path': path(index), ...config },
  });
  running.child.stdin.end(JSON.stringify(runs.map(describe)));
  const results = JSON.parse((await running).stdout);
  return results.map((result, index) => ({ ...result, file: existsSync(path(index)) && readFileSync(path(index)) }));
}

const startSites = (t, changes) => Promise.all(penguins.sites.map((tables) => startSite(t, tables, changes)));
const repliesTo = (type, { replies }) => replies.filter((reply) => reply.type === type);

test("Flower's strategies learn what no site can alone, and everyone gets the result", async (t) => {
  const strategies = cases(
    [['FedAdam', { eta: 0.05 }]],
    ['FedProx', { proximal_mu: 0.01 }],
    ['FedAvg', {}],
    ['FedAvgM', { server_momentum: 0.5 }],
    ['FedYogi', { eta: 0.05 }],
    ['FedAdagrad', { eta: 0.1 }],
    ['FedMedian', {}],
    ['FedTrimmedAvg', {}],
    ['MultiKrum', { num_nodes_to_select: 2 }],
    ['QFedAvg', { client_learning_rate: 0.1, q: 0.001 }],
  );
  const runs = [];
  for (const [strategy, options] of strategies) {
    runs.push([await startSites(t), { strategy, 'strategy-options': JSON.stringify(options), rounds: 10 }]);
  }

  for (const [index, result] of (await runApps(...runs)).entries()) {
    const [sites, { strategy }] = runs[index];
    assert.deepEqual([result.error, result.replies.filter(({ error }) => error)], [null, []], strategy);
    // Each site lacks a species, which is a fifth of the birds or more.
    const accuracy = await accuracyOf(result.file);
    assert.ok(accuracy > 0.9, `${strategy}: ${accuracy}`);
    assert.deepEqual(Object.keys(repliesTo('evaluate', result)[0].metrics), ['loss', 'accuracy', 'num-examples']);
    for (const participant of sites.flatMap(({ participants }) => participants)) {
      await participant.finished;
      assert.deepEqual(await weightsOf(await participant.model()), await weightsOf(result.file), strategy);
    }
  }
});

test('a run goes on when things go wrong at a site', async (t) => {
  const [sound, short, lossy] = await Promise.all([
    startSite(t, penguins.sites[0]),
    startSite(t, [penguins.sites[1][0]], { quorum: 2, deadline: 1 }),
    startSite(t, penguins.sites[1]),
  ]);
  const line = await tap(t, lossy.coordinator, ({ action }) => action === 'train' && line.of('train').length === 1);
  const unscored = { 'strategy-options': '{ "fraction_evaluate": 0 }' };
  const [none, some] = await runApps([[short], unscored], [[sound, short, line], unscored]);

  await t.test('one that misses its quorum gives an error reply', () => {
    const errors = repliesTo('train', some).filter(({ error }) => error);
    assert.deepEqual([some.error, errors.map(({ site }) => site)], [null, [1]]);
    assert.match(errors[0].error, /^homegrad: .*needs 2 participants/);
    assert.match(none.error, /no site completed a round/);
    assert.equal(none.file, false);
  });
  await t.test('an answer that is lost is asked for again, and nobody trains twice', () => {
    assert.equal(line.of('train').length, 2);
    assert.deepEqual(line.of('train')[1], line.of('train')[0]);
    assert.ok(lossy.participants.every(({ status }) => status.updates === 1));
  });
});

if (FULL) {
  test('a round outlasts the killing of its coordinator', async (t) => {
    const args = [join(root, 'integrations/flower/penguins.json'), '--driven', '--plain', '--start-at', 2];
    const coordinator = await startFederate(t, args);
    const early = await joinWith(t, coordinator.invitation, penguins.sites[0][0]);
    const line = await tap(t, coordinator);
    const running = runApps([[line], {}]);
    // The round is waiting for its second participant.
    await line.nextPut();
    await coordinator.kill();
    await coordinator.restart();
    await joinWith(t, coordinator.invitation, penguins.sites[1][0]);

    const [result] = await running;
    assert.deepEqual([result.error, result.replies.filter(({ error }) => error)], [null, []]);
    assert.ok(line.of('train').length > 1);
    await early.finished;
    assert.deepEqual(await weightsOf(await early.model()), await weightsOf(result.file));
  });
}

test("under privacy FedProx's mu is passed on, and a reply has a noisy count and no score", async (t) => {
  const privacy = { epsilon: 2, delta: 1e-5 };
  const site = await startSite(t, [], { privacy, rounds: 2 }, { test: new Blob([penguins.test]) });
  const budget = await openBudget('flower', { ...privacy, folder: newFolder() });
  await joinWith(t, site.coordinator.invitation, penguins.sites[0][0], { budget });
  const line = await tap(t, site.coordinator);
  const proximal = { strategy: 'FedProx', 'strategy-options': '{ "proximal_mu": 0.01 }' };
  const [result] = await runApps([[line], { rounds: 2, ...proximal }]);

  assert.equal(result.error, null);
  assert.deepEqual(
    result.replies.map(({ type, metrics }) => [type, ...Object.keys(metrics)].join(' ')),
    ['query.plan', 'train num-examples', 'train num-examples', 'query.finish'],
  );
  assert.deepEqual(Object.keys(line.of('train')[0].result), ['private', 'examples', 'participants']);
  assert.deepEqual(line.of('train')[0].query, { mu: '0.01', private: 'true' });
  assert.ok((await budget.spent()) > 0);
  const model = await loadModel(new Uint8Array(result.file));
  t.after(() => model.dispose());
  assert.deepEqual(model.privacy, { ...privacy, steps: 0 });
  const request = { method: 'PUT', body: result.file, headers: { authorization: `Bearer ${site.key}` } };
  const answer = await fetch(`${site.coordinator.url}/bridge/v1/evaluate/a`, request);
  assert.match((await answer.json()).message, /trains privately, so it gives no score/);
});

test('a wrong set-up is named, and never the key', async (t) => {
  const [site, other, secret, undriven, gone] = await Promise.all([
    startSite(t, []),
    startSite(t, [], otherTask),
    startSite(t, [], { privacy: { epsilon: 1, delta: 1e-5 } }),
    startSite(t, [], {}, { driven: false }),
    startSite(t, []),
  ]);
  const { organiserLink: link, invitation } = site.coordinator;
  const withLink = (contents) => [{ config: nodeConfig(contents) }];
  const withConfig = (more, { config } = site) => [{ config: { ...config, ...more } }];
  const runs = [
    [
      /nodes 2 and 3 have different plans: plan\.preprocessing.*bill_length_mm.* against .*same task file/,
      [site, other],
    ],
    [/different plans: plan\.private is false against true/, [site, secret]],
    [/start the SuperNode with --node-config/, [{ config: {} }]],
    [/cannot be read: No such file/, withConfig({ 'homegrad-link-file': link })],
    [/must hold only the organiser's link/, withLink(invitation)],
    [/must hold only the organiser's link/, withLink('')],
    [/must hold only the organiser's link/, withLink(link.replace(/:\d+/, ':port'))],
    // It is loopback, but not by a name that the package knows.
    [/must be https unless it is on loopback/, withLink(link.replace('127.0.0.1', '127.1'))],
    [/not this coordinator's organiser's key/, withLink(`${link}x`)],
    [/HTTP 404; is it homegrad federate, with --driven/, [undriven]],
    [/cannot be reached/, withConfig({ 'homegrad-patience': 0.1 }, gone)],
    [/homegrad-timeout must be a number/, withConfig({ 'homegrad-timeout': 'long' })],
    [/homegrad-ca-file cannot be read/, withConfig({ 'homegrad-ca-file': site.config['homegrad-link-file'] })],
    [/strategy must be one of .*FedAvg.*, but is 'fedavg'/, [site], { strategy: 'fedavg' }],
    [/strategy-options must be .*'mu'/, [site], { 'strategy-options': '{ "mu": 1 }' }],
    [/rounds must be a whole number/, [site], { rounds: 0 }],
    [/model-path must name a file/, [site], { 'model-path': join(newFolder(), 'missing/model') }],
    // These links are read, as an editor on Windows saves them, so the runs get as far as the mismatch.
    [/different plans/, [other, ...withLink(`\ufeff${link}\r\n`)]],
    [/different plans/, [other, ...withLink(Buffer.from(`\ufeff${link}\r\n`, 'utf16le'))]],
  ];
  await gone.coordinator.close();
  const results = await runApps(...runs.map(([, ...run]) => run));
  for (const [index, [pattern]] of runs.entries()) assert.match(String(results[index].error), pattern);
  assert.ok(!JSON.stringify(results).includes(site.key));
});
