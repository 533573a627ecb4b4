// The server's archive: packed, unpacked in a clean folder, and run on software drivers with nothing on the PATH.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { prepareDawn } from '../support/dawn.mjs';
import { scratchFolder } from '../support/scratch.mjs';

const SHORT = ['--rounds', '1', '--round-ms', '50'];

const folder = join(scratchFolder(), 'a server');
const [archive, tools] = [join(folder, 'archive.tar.gz'), join(folder, 'tools')];
mkdirSync(tools, { recursive: true });
execFileSync(process.execPath, ['bench/server/pack.mjs', '--no-build', archive], { stdio: 'inherit' });
execFileSync('tar', ['xzf', archive], { cwd: folder });
// An ldconfig that lists nothing makes `run` use the loaders that it carries.
symlinkSync('/bin/true', join(tools, 'ldconfig'));
prepareDawn();

function run(args, env) {
  return spawnSync(join(folder, 'homegrad-bench/run'), args, {
    cwd: folder,
    env: { PATH: tools, VK_ICD_FILENAMES: process.env.VK_ICD_FILENAMES, ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

test('the archive is under 60 MB', () => {
  assert.ok(statSync(archive).size < 60e6);
});

test('one command times WebGPU beside both peers, and replays both WebGL programs', () => {
  const { status, stdout, stderr } = run(['--model', 'mlp', ...SHORT]);
  assert.equal(status, 0, stdout + stderr);
  const { version, machine, heats } = JSON.parse(stdout.trim().split('\n').at(-1));
  assert.equal(version, 1);
  assert.deepEqual(
    heats.map(({ backend, timings }) => [backend, ...timings.map(({ name }) => name)].join(' ')),
    ['webgpu homegrad tfjs jax', 'webgl2 homegrad', 'webgl1 homegrad'],
    stdout,
  );
  for (const { msPerStep, firstLosses } of heats.flatMap(({ timings }) => timings)) {
    assert.ok(msPerStep > 0 && firstLosses.at(-1) < firstLosses[0]);
  }
  assert.match(stdout, /\| MLP +\| WebGPU +(\| +[\d.]+x? ){4}\|/);
  assert.equal(machine.webgpu.software, /swiftshader/i.test(machine.webgpu.name));
  assert.equal(machine.egl.software, /llvmpipe/.test(machine.egl.renderer));
  assert.equal(stdout.split('This driver is software').length - 1, machine.webgpu.software + machine.egl.software);
});

test('the CNN replays through the carried loader, and the JSON goes to a file', () => {
  const args = ['--model', 'cnn', '--backend', 'webgl2', '--out', 'cnn.json', ...SHORT];
  const { status, stdout } = run(args, { LD_DEBUG: 'libs', LD_DEBUG_OUTPUT: join(tools, 'loaded') });
  assert.equal(status, 0, stdout);
  assert.ok(JSON.parse(readFileSync(join(folder, 'cnn.json'), 'utf8')).heats[0].timings[0].msPerStep > 0);
  execFileSync('grep', ['-rq', 'calling init: .*/homegrad-bench/loaders/egl/libEGL.so.1', tools]);
});

test('a server with no drivers, and a wrong option, are told the cure', () => {
  const none = join(folder, 'none.json');
  const bare = run(['--model', 'mlp'], { VK_ICD_FILENAMES: none, __EGL_VENDOR_LIBRARY_FILENAMES: none });
  assert.equal(bare.status, 1);
  assert.match(bare.stdout, /Dawn found no adapter; install/);
  assert.match(bare.stdout, /EGL has no driver; install/);
  const wrong = run(['--model', 'vgg']);
  assert.deepEqual([wrong.status, wrong.stdout], [1, '']);
  assert.match(wrong.stderr, /--model expects some of mlp, .* but got "vgg"/);
});
