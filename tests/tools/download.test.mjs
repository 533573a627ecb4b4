// A download is checked and unpacked, and a bad one leaves nothing behind.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import { replaceFile } from '../../tools/files.mjs';
import { download } from '../../tools/setup/download.mjs';
import { scratchFolder } from '../support/scratch.mjs';
import { serve } from '../support/server.mjs';

const folder = scratchFolder();
replaceFile(`${folder}/sdk-1/bin/tool`, 'a tool');
replaceFile(`${folder}/library.hpp`, 'a header');
execFileSync('tar', ['-czf', 'sdk.tar.gz', 'sdk-1'], { cwd: folder });
const server = await serve({ folder });
after(() => server.close());

const release = (name) => ({
  url: `${server.url}/${name}`,
  sha256: createHash('sha256')
    .update(readFileSync(`${folder}/${name}`))
    .digest('hex'),
});

test('an archive loses its top folder, and a plain file is kept as it is', async () => {
  await download(release('sdk.tar.gz'), `${folder}/out/sdk`);
  assert.equal(readFileSync(`${folder}/out/sdk/bin/tool`, 'utf8'), 'a tool');
  await download(release('library.hpp'), `${folder}/out/library`);
  assert.equal(readFileSync(`${folder}/out/library/library.hpp`, 'utf8'), 'a header');
});

test('a wrong checksum or a missing file installs nothing', async () => {
  const { url, sha256 } = release('sdk.tar.gz');
  await assert.rejects(download({ url, sha256: '0'.repeat(64) }, `${folder}/bad`), /SHA-256/);
  await assert.rejects(download({ url: `${url}.gone`, sha256 }, `${folder}/bad`), /404/);
  assert.ok(!existsSync(`${folder}/bad`));
});
