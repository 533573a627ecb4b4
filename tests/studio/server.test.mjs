// What `homegrad studio` serves, and what it refuses.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../tools/files.mjs';
import { startStudio } from './harness.mjs';

test('it serves its own folder to its own names, and takes no data', async (t) => {
  const { url } = await startStudio(t);
  const { port } = new URL(url);
  const ask = async (options) => (await once(request(url, options).end(), 'response'))[0].resume();
  const status = async (options) => (await ask(options)).statusCode;

  const policyOf = async (path) => (await ask({ path })).headers['content-security-policy'];
  assert.match(await policyOf('/?from=anywhere'), /^default-src 'self';.*connect-src 'self' https:\/\/huggingface\.co/);
  assert.doesNotMatch(await policyOf('/lib/worker.js'), /http|\*/);
  for (const { src } of (await (await fetch(`${url}app.webmanifest`)).json()).icons) {
    assert.equal(await status({ path: `/${src}` }), 200);
  }
  assert.equal(await status({ headers: { host: `localhost:${port}` } }), 200);
  assert.equal(await status({ headers: { host: `localhost.example:${port}` } }), 403);
  assert.equal(await status({ method: 'POST' }), 405);
  for (const path of ['/../cli.js', '/%2e%2e/cli.js', '/lib/../../cli.js', '/..\\cli.js', '/lib', '/none.js']) {
    assert.equal(await status({ path }), 404, path);
  }

  const second = spawnSync(process.execPath, [join(root, 'dist/cli.js'), 'studio', '--port', port]);
  assert.equal(second.status, 1);
  assert.match(String(second.stderr), /cannot listen on port \d+ \(EADDRINUSE\)/);
});
