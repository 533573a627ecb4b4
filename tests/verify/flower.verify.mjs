// Flower as it is deployed, with TLS, node authentication and a real browser; the package's wheel; the demonstration.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../tools/files.mjs';
import { Deployment } from '../../tools/flower/deployment.mjs';
import { FLOWER_PACKAGES, installPythonPackages } from '../../tools/setup/python.mjs';
import { startCommand, startFederate } from '../federation/harness.mjs';
import {
  accuracyOf,
  distance,
  joinWith,
  newFolder,
  penguins,
  plainTask,
  tap,
  weightedMean,
  weightsOf,
} from '../federation/flower/sites.mjs';
import { openTab } from '../studio/harness.mjs';
import { agree, pick, reach } from '../studio/together.mjs';
import { launchChromium } from '../support/browsers.mjs';

const python = join(await installPythonPackages(FLOWER_PACKAGES), 'python');
const long = { timeout: 900_000 };

async function joinInBrowser(t, invitations, tables) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const pages = [];
  for (const [index, invitation] of invitations.entries()) {
    const page = await openTab(await browser.newContext({ serviceWorkers: 'block' }), invitation);
    page.setDefaultTimeout(600_000);
    await pick(page, tables[index]);
    await agree(page, { name: 'Browser' });
    pages.push(page);
  }
  return pages;
}

test('two sites train over TLS with registered SuperNodes, and a browser takes part', long, async (t) => {
  const [keys, folder] = [newFolder(), newFolder()];
  execFileSync(python, [join(root, 'tests/federation/flower/make_keys.py'), keys]);
  const [authority, cert, key] = ['authority', 'cert', 'key'].map((name) => join(keys, `${name}.pem`));
  const flower = await Deployment.prepare(folder, { authority, cert, key });
  t.after(() => flower.close());
  await flower.startSuperLink();

  // The second site's coordinator serves HTTPS too.
  const start = (...flags) => {
    const cwd = newFolder();
    writeFileSync(join(cwd, 'task.json'), JSON.stringify(plainTask));
    return startFederate(t, ['task.json', '--driven', '--start-at', 2, ...flags], { cwd });
  };
  const [plain, secured] = [await start('--stay'), await start('--cert', cert, '--key', key)];
  const line = await tap(t, plain);
  const configs = [
    line.config,
    { 'homegrad-link-file': join(secured.folder, 'organiser-link'), 'homegrad-ca-file': authority },
  ];
  for (const [index, config] of configs.entries()) {
    await flower.register(join(keys, `node-${index}.pub`));
    await flower.startSuperNode(config, { key: join(keys, `node-${index}`) });
  }
  await assert.rejects(
    flower.startSuperNode(line.config, { key: join(keys, 'node-2') }),
    /Failed to activate SuperNode/,
  );

  const library = await joinWith(t, plain.invitation, penguins.sites[0][0]);
  const [page] = await joinInBrowser(t, [plain.invitation], [penguins.sites[0][1]]);
  const commands = penguins.sites[1].map((table) => {
    const cwd = newFolder();
    writeFileSync(join(cwd, 'ours.csv'), table);
    const args = ['join', secured.invitation, 'ours.csv', '--yes', '--out', 'shared.safetensors'];
    return { cwd, ...startCommand(t, args, { cwd, env: { NODE_EXTRA_CA_CERTS: authority } }) };
  });

  const path = join(folder, 'model.safetensors');
  const settings = { strategy: 'FedProx', 'strategy-options': '{ "proximal_mu": 0.01 }', rounds: 3 };
  const log = await flower.run({ ...settings, 'model-path': path });
  assert.equal(log.match(/aggregate_train: Received 2 results and 0 failures/g)?.length, 3, log);
  assert.match(log, /2 sites have the final model/);
  assert.ok(line.of('train').every(({ result, query }) => result.participants === 2 && query.mu === '0.01'));

  const file = readFileSync(path);
  const final = await weightsOf(file);
  assert.ok((await accuracyOf(file)) > 0.9);
  assert.ok(distance(final, await weightedMean([line.of('train')[2]])) > 1e-3, 'the other site had its say');
  await library.finished;
  assert.deepEqual(await weightsOf(await library.model()), final);
  for (const { done, cwd } of commands) {
    assert.equal((await done).code, 0);
    assert.deepEqual(await weightsOf(readFileSync(join(cwd, 'shared.safetensors'))), final);
  }
  await reach(page, 'finished');
  assert.deepEqual(page.errors, []);
  assert.equal((await secured.done).code, 0);
  for (const { printed, cwd, model } of [plain, secured]) {
    await printed(/Saved /);
    assert.deepEqual(await weightsOf(readFileSync(join(cwd, model))), final);
  }
});

test("the package installs with its types, and the manual's own ServerApp passes strict mypy", long, async () => {
  const [source, target] = [newFolder(), newFolder()];
  cpSync(join(root, 'integrations/flower'), source, { recursive: true });
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', target, source]);
  assert.ok(existsSync(join(target, 'homegrad_flower/py.typed')));
  const [, example] = /```python\n([^]*?)```/.exec(readFileSync(join(source, 'README.md'), 'utf8'));
  await installPythonPackages(['mypy']);
  const check = ['-m', 'mypy', '--strict', `--cache-dir=${join(root, 'build/mypy-cache')}`, '-c', example];
  const { status, stdout } = spawnSync(python, check, { cwd: target, encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});

/** The demonstration, with a home and a temporary folder that must stay empty. */
function startDemo(t, args) {
  const [home, temporary] = [newFolder(), newFolder()];
  const env = { HOME: home, TMPDIR: temporary };
  const demo = startCommand(t, args, { cli: join(root, 'tools/demo-flower.mjs'), env });
  // Every process that it starts has the temporary folder in its environment.
  const flag = process.platform === 'linux' ? 'e' : '-E';
  const processes = () =>
    execFileSync('ps', ['axww', flag], { encoding: 'utf8', maxBuffer: 2 ** 28 })
      .split('\n')
      .filter((line) => line.includes(`TMPDIR=${temporary}`));
  return { ...demo, processes, files: () => [home, temporary].flatMap((folder) => readdirSync(folder)) };
}

test('the demonstration trains, prints scores and leaves nothing behind', long, async (t) => {
  const demo = startDemo(t, ['--rounds', 2]);
  const { code, stdout, stderr } = await demo.done;
  assert.equal(code, 0, stderr);
  assert.match(stdout, /^Round 2\/2: held-out loss \d\.\d+, accuracy \d+\.\d%$/m);
  assert.ok(Number(/the model's accuracy is ([\d.]+)%/.exec(stdout)[1]) > 90, stdout);
  assert.match(stdout, /^6 participants have it/m);
  assert.deepEqual([demo.processes(), demo.files()], [[], []]);
});

test('with --browsers it waits for them, and Ctrl-C in mid-run leaves nothing behind', long, async (t) => {
  const demo = startDemo(t, ['--browsers', '--rounds', 50]);
  await demo.printed(/The rounds begin once/);
  const found = [...demo.output.stdout.matchAll(/Join: +(\S+)\n +Data: +(.+)/g)];
  const tables = found.map(([, , file]) => readFileSync(file, 'utf8'));
  await joinInBrowser(
    t,
    found.map(([, link]) => link),
    tables,
  );
  await demo.printed(/^Round 1\/50: held-out/m);
  assert.ok(demo.processes().length >= 8);
  demo.child.kill('SIGINT');
  assert.equal((await demo.done).code, 130);
  // A killed process takes a moment to go.
  for (let i = 0; i < 50 && demo.processes().length > 0; i++) await new Promise((wake) => setTimeout(wake, 100));
  assert.deepEqual([demo.processes(), demo.files()], [[], []]);
});
