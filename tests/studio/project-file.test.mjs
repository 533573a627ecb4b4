// The reader and the writer of project files.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { BlobWriter, TextReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { build } from 'esbuild';

import { root } from '../../tools/files.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const outfile = join(scratchFolder(), 'project-file.mjs');
const entryPoints = [join(root, 'studio/storage/project-file.ts')];
await build({
  entryPoints,
  outfile,
  bundle: true,
  format: 'esm',
  alias: { homegrad: join(root, 'src/base/errors.ts') },
});
const { readProjectFile, writeProjectFile } = await import(pathToFileURL(outfile).href);

const MANIFEST = { format: 'homegrad-project', version: 1, kind: 'table', name: 'A', state: {}, files: [] };
const read = (bytes) => readProjectFile(new File([bytes], 'mine.homegrad'));
const refuses = (bytes, code, message) => assert.rejects(read(bytes), { code, message });

async function zipOf(changes, text = JSON.stringify({ ...MANIFEST, ...changes })) {
  const zip = new ZipWriter(new BlobWriter(), { useWebWorkers: false, level: 0, zip64: false });
  await zip.add('project.json', new TextReader(text));
  return Buffer.from(await (await zip.close()).arrayBuffer());
}

test('a project comes back with its state, and its files with their names and types', async () => {
  const files = new Map([
    ['../数据', new File(['a,b\n1,2'], 'x/y.csv', { type: 'text/csv' })],
    ['empty', new Blob([])],
  ]);
  const project = { kind: 'pose', name: '<b>姿态', state: { a: [1, null] }, files };
  const back = await read(await writeProjectFile(project));
  const spell = async (p) => ({
    ...p,
    files: await Promise.all([...p.files].map(async ([key, f]) => [key, f.name, f.type, await f.text()])),
  });
  assert.deepEqual(await spell(back), await spell(project));
});

test('a damaged or foreign file is refused by name', async () => {
  const sound = await zipOf({});
  assert.equal((await read(sound)).name, 'A');
  const flipped = Buffer.from(sound);
  flipped.write('B', sound.indexOf('"A"') + 1);
  const changes = [{ format: 'x' }, { version: '1' }, { state: [] }, { name: 1 }, { files: [null] }];
  const others = await Promise.all([...changes, { files: [{ name: 'a', type: '' }] }].map((change) => zipOf(change)));
  for (const bytes of ['', 'a,b\n1,2', sound.subarray(0, -30), flipped, await zipOf({}, '{'), ...others]) {
    await refuses(bytes, 'invalidFile', /^mine\.homegrad is damaged or is not a project file/);
  }
});

test('a newer file is refused by name', async () => {
  await refuses(await zipOf({ version: 3, files: 'anything' }), 'unsupportedVersion', /^mine\.homegrad .*version 3/);
  await refuses(await zipOf({ kind: 'sound' }), 'unsupportedVersion', /^mine\.homegrad .*"sound"/);
});

test('a file that is too large is refused before it is inflated, and one that understates its size too', async () => {
  const stating = async (size) => {
    const bytes = await zipOf({});
    bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
    return bytes;
  };
  await refuses(await stating(2 ** 31 + 1), 'tooLarge', /^mine\.homegrad .*2 GiB/);
  await refuses(await stating(2 ** 27), 'tooLarge', /^mine\.homegrad .*64 MiB/);
  await refuses(await stating(5), 'invalidFile', /^mine\.homegrad/);
});
