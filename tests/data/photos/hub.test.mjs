// A backbone is checked against a fixed hash, so it must come from a fixed commit.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';

import { loadBackbone } from '../../../dist/data.js';
import { scratchFolder } from '../../support/scratch.mjs';
import { BACKBONES } from './support.mjs';

test('each backbone is asked for at a commit, and not on a branch', async (t) => {
  process.env.HOMEGRAD_CACHE_DIR = scratchFolder();
  const asked = [];
  const server = createServer(({ url }, response) => response.writeHead(404).end(void asked.push(url)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  for (const name of BACKBONES.map((it) => `timm/${it}`)) {
    await assert.rejects(loadBackbone({ name, hub: `http://127.0.0.1:${server.address().port}` }), /answered 404/);
    assert.match(asked.pop(), new RegExp(`^/${name}/resolve/[0-9a-f]{40}/model.safetensors$`));
  }
});
