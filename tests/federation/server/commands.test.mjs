// `homegrad federate` and `homegrad join`, as processes.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { evaluate, readTable } from '../../../dist/data.js';
import { watchFederation } from '../../../dist/federation.js';
import { loadModel } from '../../../dist/index.js';
import { recordingProxy, startCommand, startFederate } from '../harness.mjs';
import { FULL } from '../../support/extent.mjs';
import { scratchFolder } from '../../support/scratch.mjs';
import { certificateFor } from './certificate.mjs';
import { PENGUINS, startJoin } from './penguins.mjs';

const federate = (t, cwd, ...args) => startCommand(t, ['federate', '--port', 0, ...args], { cwd });

async function withModel(cwd, name, use) {
  const model = await loadModel(readFileSync(join(cwd, `${name}.safetensors`)), { threads: 1 });
  return use(model).finally(() => model.dispose());
}

async function succeeded({ done }) {
  const result = await done;
  assert.equal(result.code, 0, result.stderr);
  return result;
}

test('over HTTPS, sites train one model, through a kill of the coordinator', async (t) => {
  const { certFile, keyFile } = certificateFor('IP:127.0.0.1');
  const trust = { NODE_EXTRA_CA_CERTS: certFile };
  const task = ['--target', 'species', '--rounds', 30, '--test', PENGUINS, '--start-at', 2, '--plain'];
  const first = await startFederate(t, [...task, '--cert', certFile, '--key', keyFile]);
  assert.match(first.invitation, /^https:\/\/127\.0\.0\.1:\d+\/#\/join\//);
  const sites = [
    startJoin(t, first, 0, ['--yes', '--json', '--name', 'Ward \x1b[2J\u202e7\nround 99'], trust),
    startJoin(t, first, 1, [], trust),
  ];
  await sites[1].printed(/\[y\/N\]/);
  sites[1].child.stdin.write('y\n');
  await first.printed(/round +2\/30/);
  // With one site stopped there is no quorum, so the rounds cannot run out before the kill.
  sites[0].child.kill('SIGSTOP');
  await first.kill();
  sites[0].child.kill('SIGCONT');
  assert.match(first.output.stderr, /^participant \d "Ward {2}\[2J 7 round 99" joined$/m);

  const second = await first.restart();
  for (const name of ['invitation', 'organiserLink', 'port']) assert.equal(second[name], first[name]);
  assert.deepEqual([first.resumed, second.resumed], [false, true]);
  const [organiser, quiet, asked] = await Promise.all([second, ...sites].map(succeeded));
  assert.match(organiser.stderr, /round 30\/30: 2 of 2 participants, \d+ examples.*held-out accuracy .*test accuracy/);
  assert.doesNotMatch(organiser.stderr, /joined/);
  assert.match(asked.stderr, /What will leave this machine:[^]*bill_length_mm: \d+ values, mean 4\d[^]*\[y\/N\]/);
  assert.match(asked.stderr, /coordinator reads each[^]*with two participants.*the other's update[^]*\[y\/N\]/);
  assert.match(asked.stdout, /shared model accuracy [\d.]+%, yours alone accuracy [\d.]+%/);
  const { round, interrupted, history } = JSON.parse(quiet.stdout);
  assert.deepEqual([round, interrupted, history.at(-1).round], [30, false, 30]);

  const weightsOf = (name) => withModel(first.cwd, name, (model) => model.getWeights());
  for (const name of ['site-0', 'site-1']) assert.deepEqual(await weightsOf(name), await weightsOf('federated'));
  const birds = await readTable(readFileSync(PENGUINS));
  const { metrics } = await withModel(first.cwd, 'federated', (model) => evaluate(model, birds));
  assert.ok(metrics.accuracy.model.value > 0.95, `accuracy is ${metrics.accuracy.model.value}`);
  assert.deepEqual(readdirSync(first.folder), ['coordinator.state']);
});

test('bare, it serves the studio and a sample; no answer or a no sends only the greeting', async (t) => {
  const cwd = scratchFolder();
  const command = federate(t, cwd);
  const [, invitation, url] = await command.printed(/^Invitation: +((http:\/\/127\.0\.0\.1:\d+)\/#\/join\/\S+)$/m);
  assert.match(
    command.output.stdout,
    /^Organiser: +http\S+#\/organise\/[^]*Penguins[^]*Protection: +secure[^]*█▀▀▀▀▀█/,
  );
  const page = await fetch(url);
  assert.match(await page.text(), /<title>homegrad/);
  assert.equal(page.headers.get('Cross-Origin-Embedder-Policy'), 'require-corp');
  assert.equal((await fetch(`${url}/bridge/`)).status, 404);

  const proxy = await recordingProxy(t, url);
  const [declining, silent] = [0, 1].map((i) => startJoin(t, { cwd, invitation: proxy.through(invitation) }, i, []));
  declining.child.stdin.end('\n');
  silent.child.stdin.end();
  assert.deepEqual([(await declining.done).code, (await silent.done).code], [1, 2]);
  assert.match(silent.output.stderr, /give --yes/);
  const sent = proxy.frames
    .filter(({ direction }) => direction === 'up')
    .map(({ data }) => /"type":"(\w+)"/.exec(data)[1]);
  assert.deepEqual(sent, ['hello', 'hello']);

  assert.match((await federate(t, cwd).done).stderr, /another coordinator \(process \d+\) is using .*--folder/);
  writeFileSync(join(cwd, 'federated.safetensors'), 'an earlier model');
  command.child.kill('SIGINT');
  assert.equal((await command.done).code, 130);
  assert.equal(readFileSync(join(cwd, 'federated.safetensors'), 'utf8'), 'an earlier model');
  const state = () => readFileSync(join(cwd, 'federation/coordinator.state'));
  const before = state();
  assert.match(
    (await federate(t, cwd, '--rounds', 3, '--out', 'other.safetensors').done).stderr,
    /"Penguins", differs from this one in rounds.*folder/,
  );
  assert.deepEqual(state(), before);
});

test('a participant that comes back is the same one, with what it has spent of its own limit', async (t) => {
  const alone = ['--plain', '--quorum', 1, '--start-at', 1, '--stay'];
  const coordinator = await startFederate(t, ['--epsilon', 6, '--rounds', 3, ...alone]);
  const run = async () =>
    JSON.parse((await succeeded(startJoin(t, coordinator, 0, ['--yes', '--json', '--epsilon', 4]))).stdout);
  const [first, again] = [await run(), await run()];
  assert.ok(first.privacy.spent > 3 && first.privacy.spent <= 4, `it spent ${first.privacy.spent}`);
  assert.deepEqual([again.privacy.spent, again.updates, again.round], [first.privacy.spent, 0, 3]);
  const organiser = await watchFederation(coordinator.organiserLink);
  organiser.close();
  assert.equal(organiser.status.participants.length, 1);
  assert.equal(statSync(join(coordinator.cwd, 'state/homegrad/identity')).mode & 0o777, 0o600);
});

test('a wrong task, flag or address is refused with its cause, and leaves no folder', async (t) => {
  const cwd = scratchFolder();
  const task = { title: 'Birds', data: { kind: 'table', target: 'species' }, rounds: 2 };
  writeFileSync(join(cwd, 'comma.json'), '{ "title": "Birds", }');
  writeFileSync(join(cwd, 'typo.json'), `\ufeff${JSON.stringify({ ...task, qourum: 2 })}`, 'utf16le');
  const always = [
    [['--host', '0.0.0.0'], /needs HTTPS.*WebCrypto.*--cert and --key.*--public-url/],
    [['typo.json'], /qourum/],
    [['--start-at', 1], /--start-at is 1, but a round needs a quorum of 3.*--plain.*--quorum 1/],
  ];
  const more = [
    [['comma.json'], /comma\.json: expected a task in JSON/],
    [['--strategy', 'trimmed-mean'], /trimmed mean.*--plain/],
    [['--secure', '--plain'], /opposites/],
    [['--target', 'species', '--epsilon', 3], /columns/],
    [['--cert', 'typo.json'], /--cert and --key go together/],
    [['--delta', 0.001], /--delta needs --epsilon/],
    [['typo.json', '--out', 'typo.json'], /one of the inputs/],
  ];
  for (const [args, message] of FULL ? [...always, ...more] : always) {
    const { code, stdout, stderr } = await federate(t, cwd, ...args).done;
    assert.match(stderr, message);
    assert.deepEqual([code > 0, stdout], [true, '']);
  }
  assert.deepEqual(readdirSync(cwd).sort(), ['comma.json', 'typo.json']);
});
