// What the set-up decides on machines that it cannot be run on here.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { findBrowser, findHeadlessShell, installBrowsers } from '../../tools/setup/browsers.mjs';
import { cmakeTools } from '../../tools/setup/cmake.mjs';
import { llvmTool, nativeToolchain, wasmToolchain } from '../../tools/setup/toolchain.mjs';

/** A machine with the given files, which records what it is asked to run and download. */
function machine({ files = [], installed = [], aptWorks = true, online = true, ...facts }) {
  const system = {
    platform: 'linux',
    arch: 'x64',
    env: {},
    isRoot: false,
    interactive: true,
    commands: [],
    downloads: [],
    exists: (path) => files.includes(path),
    which: (program) => files.find((path) => path === `/usr/bin/${program}`),
    ask: () => ({ ok: true, output: installed.map((name) => `${name} installed\n`).join('') }),
    async run(command) {
      system.commands.push(command.join(' '));
      return aptWorks;
    },
    async download({ url }) {
      if (!online) throw new Error('no network');
      system.downloads.push(url.split('/').at(-1));
    },
    ...facts,
  };
  return system;
}

const debian = ({ files = [], ...facts } = {}) =>
  machine({ files: ['/etc/debian_version', '/usr/bin/apt-get', ...files], ...facts });
const mac = (facts) => machine({ platform: 'darwin', arch: 'arm64', ...facts });
const WASM_LIBRARIES = ['libc++-19-dev-wasm32', 'libc++abi-19-dev-wasm32', 'libclang-rt-19-dev-wasm32'];
const ALL_BUT_LIBC = ['clang-19', 'lld-19', 'nlohmann-json3-dev', ...WASM_LIBRARIES];

test('a complete Debian machine is left alone', async () => {
  const system = debian({ installed: [...ALL_BUT_LIBC, 'wasi-libc'] });
  assert.equal((await wasmToolchain(system)).HG_WASI_SDK, '');
  assert.deepEqual([...system.commands, ...system.downloads], []);
});

test('root installs only what is missing, after an update', async () => {
  const system = debian({ isRoot: true, installed: ALL_BUT_LIBC });
  await wasmToolchain(system);
  assert.equal(system.commands.length, 2);
  assert.match(system.commands[0], /^env .*apt-get .* update$/);
  assert.match(system.commands[1], /^env .*apt-get .* install --yes --no-install-recommends wasi-libc$/);
});

test('others go through sudo, which asks for a password only on a terminal', async () => {
  for (const [interactive, start] of [
    [true, /^sudo env /],
    [false, /^sudo -n env /],
  ]) {
    const system = debian({ files: ['/usr/bin/sudo'], interactive });
    await wasmToolchain(system);
    assert.match(system.commands[1], start);
  }
});

test('Debian without sudo, or with an apt that fails, takes wasi-sdk', async () => {
  for (const system of [debian(), debian({ isRoot: true, aptWorks: false })]) {
    const { HG_WASI_SDK: sdk, HG_JSON_DIR: json } = await wasmToolchain(system);
    assert.deepEqual(system.downloads, ['wasi-sdk-25.0-x86_64-linux.tar.gz', 'json.hpp']);
    assert.equal(sdk, '.toolchain/wasi-sdk-25');
    assert.equal(json, '.toolchain/json-3.11.3');
  }
});

test('a Mac downloads its own wasi-sdk, and uses the JSON library that Homebrew has', async () => {
  const system = mac({ files: ['/opt/homebrew/include/nlohmann/json.hpp'] });
  assert.equal((await wasmToolchain(system)).HG_JSON_DIR, '/opt/homebrew/include/nlohmann');
  assert.deepEqual(system.downloads, ['wasi-sdk-25.0-arm64-macos.tar.gz']);
  assert.deepEqual(system.commands, []);
});

test('an earlier download is used with no second try at apt', async () => {
  const files = ['/usr/bin/sudo', '.toolchain/wasi-sdk-25/bin/clang++', '.toolchain/json-3.11.3/json.hpp'];
  const system = debian({ files });
  await wasmToolchain(system);
  assert.deepEqual([...system.commands, ...system.downloads], []);
});

test('WASI_SDK_PATH wins, and a wrong one is refused', async () => {
  const env = { WASI_SDK_PATH: '/opt/sdk' };
  const system = debian({ env, isRoot: true, files: ['/opt/sdk/bin/clang++', '/usr/include/nlohmann/json.hpp'] });
  assert.equal((await wasmToolchain(system)).HG_WASI_SDK, '/opt/sdk');
  assert.deepEqual([...system.commands, ...system.downloads], []);
  await assert.rejects(wasmToolchain(mac({ env })), /WASI_SDK_PATH is \/opt\/sdk, which has no bin\/clang\+\+/);
});

test('what cannot be installed is named, with each way to get it', async () => {
  await assert.rejects(
    wasmToolchain(debian({ online: false, installed: ALL_BUT_LIBC })),
    /no network.*sudo apt-get install wasi-libc\n.*WASI_SDK_PATH.*x86_64-linux\.tar\.gz/s,
  );
  await assert.rejects(wasmToolchain(machine({ platform: 'freebsd' })), /for freebsd on x64.*WASI_SDK_PATH/s);
  await assert.rejects(nativeToolchain(mac()), /brew install llvm@19/);
  await assert.rejects(llvmTool('clang-tidy', machine({})), /install LLVM 19's clang-tidy/);
  assert.throws(() => findBrowser('firefox', debian()), /sudo apt-get install firefox-esr.*FIREFOX_PATH/s);
  await assert.rejects(installBrowsers(['firefox'], machine({ files: ['/usr/bin/firefox'] })), /install Xvfb/);
});

test('off Debian the native tests take a Clang that passes a trial, and download GoogleTest', async () => {
  const files = ['/opt/homebrew/opt/llvm/bin/clang++', '/usr/bin/clang++'];
  const system = mac({ files, ask: ([program]) => ({ ok: program === files[1], output: '' }) });
  assert.equal((await nativeToolchain(system)).CMAKE_CXX_COMPILER, files[1]);
  assert.deepEqual(system.downloads, ['googletest-1.15.2.tar.gz', 'json.hpp']);
});

test('a browser that is already there is not installed again', async () => {
  const files = ['/opt/chrome', '/usr/bin/firefox', '/usr/bin/Xvfb'];
  const system = debian({ isRoot: true, env: { CHROMIUM_PATH: '/opt/chrome' }, files });
  await installBrowsers(['chromium', 'firefox'], system);
  assert.equal(findBrowser('chromium', system), '/opt/chrome');
  assert.match(system.commands[1], /libgl1-mesa-dri/);
  assert.doesNotMatch(system.commands[1], /chromium|firefox/);
});

test("the tests take Chromium's headless shell, unless another Chromium is chosen or apt lacks it", async () => {
  const files = ['/usr/bin/chromium', '/usr/bin/chromium-headless-shell'];
  assert.equal(findHeadlessShell(debian({ files })), files[1]);
  assert.equal(findHeadlessShell(debian({ files, env: { CHROMIUM_PATH: files[0] } })), undefined);
  const system = debian({ files: [files[0]], isRoot: true, aptWorks: false });
  await installBrowsers(['chromium'], system);
  assert.match(system.commands.at(-1), / chromium-headless-shell$/);
  assert.equal(system.commands.filter((command) => command.endsWith(' update')).length, 1);
});

test('CMake and Ninja come from the PATH, or else from apt, or else from PyPI', async () => {
  const files = ['/usr/bin/cmake', '/usr/bin/ninja'];
  const saying = (version) => () => ({ ok: true, output: `cmake version ${version}\n` });
  const onPath = { folder: '/usr/bin', ninja: '/usr/bin/ninja' };
  const fromPython = async () => 'python/bin';
  for (const version of ['3.25.1', '4.0.0']) {
    const system = debian({ files, isRoot: true, ask: saying(version) });
    assert.deepEqual([await cmakeTools(system, fromPython), system.commands], [onPath, []]);
  }

  const bare = debian({ isRoot: true, ask: saying('3.25.1') });
  bare.which = (name) => (name === 'apt-get' || bare.commands.length > 0 ? `/usr/bin/${name}` : undefined);
  assert.deepEqual(await cmakeTools(bare, fromPython), onPath);
  assert.match(bare.commands[1], / install .* cmake ninja-build$/);

  assert.equal((await cmakeTools(mac({ files, ask: saying('3.22.1') }), fromPython)).folder, 'python/bin');
  const offline = () => Promise.reject(new Error('no network'));
  await assert.rejects(cmakeTools(mac(), offline), /CMake 3\.25 or later.*brew install cmake ninja/s);
});

test('the lock files name no registry, so they install from any', () => {
  for (const file of ['package-lock.json', 'bench/package-lock.json']) {
    assert.doesNotMatch(readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8'), /"resolved":/, file);
  }
});
