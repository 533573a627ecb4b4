// The two ways in that compile everything from the last commit: an install from a git URL, and `npm start` in a clone.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { root } from '../../tools/files.mjs';
import { assertCommandLearnsMnist, cleanEnv, installInNewProject, runIn } from '../package/consumer.mjs';
import { scratchFolder } from '../support/scratch.mjs';

test('installed from a git URL, the command trains on MNIST', async () => {
  await assertCommandLearnsMnist(await installInNewProject(`git+${pathToFileURL(root).href.replace(/\/$/, '')}`));
});

test('npm start in a bare clone serves the studio, and changes no tracked file', async (t) => {
  const clone = scratchFolder();
  await runIn(clone, ['git', 'clone', '--quiet', root, '.']);
  const npm = spawn('npm', ['start'], {
    cwd: clone,
    env: { ...cleanEnv, PORT: '0' },
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => npm.exitCode ?? process.kill(-npm.pid));
  let url;
  for await (const line of createInterface(npm.stdout)) {
    url = /http:\/\/\S+/.exec(line)?.[0];
    if (url) break;
  }
  assert.ok(url, 'npm start printed no address');
  assert.match(await (await fetch(url)).text(), /app\.webmanifest/);
  assert.equal(await runIn(clone, ['git', 'status', '--porcelain']), '');
});
