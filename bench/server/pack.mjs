// Packs the benchmark, and all that it needs, for a Linux server with the same kind of processor as this machine:
//   node bench/server/pack.mjs [--no-build] [ARCHIVE]

import { chmodSync, copyFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { build } from '../../tools/build/targets.mjs';
import { capture, main, run, ToolError } from '../../tools/process.mjs';
import { installPackages } from '../../tools/setup/apt.mjs';
import { installNpmPackages } from '../../tools/setup/packages.mjs';
import { thisSystem } from '../../tools/setup/system.mjs';

const NAME = 'homegrad-bench';
const FOLDER = `build/bench-server/${NAME}`;
const MAX_BYTES = 60e6;
/** By folder in the archive. They find a vendor's driver, and run.sh uses them where the server has none. */
const LOADERS = { vulkan: ['libvulkan.so.1'], egl: ['libEGL.so.1', 'libGLESv2.so.2', 'libGLdispatch.so.0'] };
const LOADER_PACKAGES = ['libvulkan1', 'libegl1', 'libgles2', 'libglvnd0'];
/** What every Linux with glibc has. */
const COMMON_LIBRARY = /^(linux-vdso|ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))[.-]/;

/** @param {string} from @param {string} to */
function carry(from, to, mode = 0o644) {
  const path = join(FOLDER, to);
  mkdirSync(dirname(path), { recursive: true });
  copyFileSync(from, path);
  chmodSync(path, mode);
}

async function carryNode() {
  const { output } = await capture(['ldd', process.execPath]);
  const needs = [...output.matchAll(/^\s*(\S+) =>/gm)].map(([, name]) => name).filter((it) => !COMMON_LIBRARY.test(it));
  if (needs.length > 0) {
    throw new ToolError(
      `This Node.js needs ${needs.join(', ')}, which a server may lack. Pack with one from nodejs.org.`,
    );
  }
  carry(process.execPath, 'bin/node', 0o755);
  const terms = ['../LICENSE', '../share/doc/nodejs/LICENSE'].map((path) => join(dirname(process.execPath), path));
  const licence = terms.find(existsSync);
  if (licence) carry(licence, 'licences/node');
}

function carryDawn() {
  for (const file of ['package.json', 'index.js', 'LICENSE.md', `dist/linux-${process.arch}/dawn.node`]) {
    carry(`node_modules/webgpu/${file}`, `app/node_modules/webgpu/${file}`);
  }
}

async function carryLoaders() {
  await installPackages(thisSystem, LOADER_PACKAGES);
  const { output } = await capture(['/sbin/ldconfig', '-p']);
  // The cache lists a machine's own kind of library before any 32-bit one.
  const lines = output.split('\n').map((line) => line.trim().split(' '));
  for (const [folder, names] of Object.entries(LOADERS)) {
    for (const name of names) {
      const path = lines.find(([listed]) => listed === name)?.at(-1);
      if (!path) throw new ToolError(`${name} is missing. Install the Vulkan loader and libglvnd.`);
      carry(path, `loaders/${folder}/${name}`);
    }
  }
  for (const name of LOADER_PACKAGES) {
    const terms = `/usr/share/doc/${name}/copyright`;
    if (existsSync(terms)) carry(terms, `licences/${name}`);
  }
}

async function carryBenchmark() {
  // These need the npm packages, which may have only just been installed.
  const { stage } = await import('../remote/stage.mjs');
  const { buildReplay } = await import('./build-replay.mjs');
  const { bundleWithRecorder } = await import('./bundle.mjs');
  carry(await buildReplay(), 'bin/replay', 0o755);
  await stage(`${FOLDER}/app`, ['bench/server/framework.mjs']);
  await bundleWithRecorder('bench/server/main.mjs', `${FOLDER}/app/main.js`);
  writeFileSync(`${FOLDER}/app/package.json`, '{ "type": "module" }\n');
  carry('bench/server/run.sh', 'run', 0o755);
  carry('docs/benchmark-your-device.md', 'README.md');
}

const startedIn = process.env.INIT_CWD ?? process.cwd();
await main(async () => {
  const { values, positionals } = parseArgs({ options: { 'no-build': { type: 'boolean' } }, allowPositionals: true });
  if (process.platform !== 'linux')
    throw new ToolError("The archive carries this machine's Node.js, so pack it on Linux.");
  const archive = positionals[0] ? resolve(startedIn, positionals[0]) : `build/${NAME}-linux-${process.arch}.tar.gz`;
  await installNpmPackages();
  await installNpmPackages('bench');
  if (!values['no-build']) await build(['library', 'training', 'data', 'tools']);
  rmSync(FOLDER, { recursive: true, force: true });
  await carryNode();
  carryDawn();
  await carryLoaders();
  await carryBenchmark();

  if (!(await run(['tar', '--owner=0', '--group=0', '-czf', archive, '-C', dirname(FOLDER), NAME]))) {
    throw new ToolError(`Could not write ${archive}.`);
  }
  const { size } = statSync(archive);
  console.log(`${archive} has ${(size / 1e6).toFixed(1)} MB. Unpack it on the server, and start ${NAME}/run.`);
  if (size >= MAX_BYTES) throw new ToolError(`That is over the limit of ${MAX_BYTES / 1e6} MB.`);
});
