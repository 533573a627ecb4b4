// Finds or installs the compilers and the C++ libraries: Debian's packages where possible, pinned releases elsewhere.

import { aptAdvice, installPackages } from './apt.mjs';
import { missing } from './missing.mjs';
import { thisSystem } from './system.mjs';

/** @typedef {import('./system.mjs').System} System */
/** @typedef {Record<string, string>} Toolchain What was found, as the CMake variables that tools/cmake reads. */
/** @typedef {{ name: string, url: string, sha256: string, folder: string, proof: string }} Release */

const CLANG_PACKAGES = ['clang-19', 'lld-19', 'nlohmann-json3-dev'];
const WASM_PACKAGES = [
  ...CLANG_PACKAGES,
  ...['libc++-19-dev-wasm32', 'libc++abi-19-dev-wasm32', 'libclang-rt-19-dev-wasm32', 'wasi-libc'],
];
const NATIVE_PACKAGES = [...CLANG_PACKAGES, 'libc++-19-dev', 'libc++abi-19-dev', 'libclang-rt-19-dev', 'googletest'];
const DEBIAN = { clang: '/usr/bin/clang++-19', json: '/usr/include/nlohmann', googletest: '/usr/src/googletest' };

/**
 * wasi-sdk 25 is Clang 19, like Debian's.
 * @type {Record<string, [name: string, sha256: string] | undefined>}
 */
const WASI_SDK_BUILDS = {
  'darwin arm64': ['arm64-macos', 'e1e529ea226b1db0b430327809deae9246b580fa3cae32d31c82dfe770233587'],
  'darwin x64': ['x86_64-macos', '55e3ff3fee1a15678a16eeccba0129276c9f6be481bc9c283e7f9f65bf055c11'],
  'linux arm64': ['arm64-linux', '47fccad8b2498f2239e05e1115c3ffc652bf37e7de2f88fb64b2d663c976ce2d'],
  'linux x64': ['x86_64-linux', '52640dde13599bf127a95499e61d6d640256119456d1af8897ab6725bcf3d89c'],
  'win32 x64': ['x86_64-windows', 'ebd4868f95a6e764bf29283e3bdf54df0df3902a29737176da9c17da218b939b'],
};
const WASI_SDK_FOLDER = '.toolchain/wasi-sdk-25';

/** @type {Release} */
const JSON_RELEASE = {
  name: 'nlohmann/json',
  url: 'https://github.com/nlohmann/json/releases/download/v3.11.3/json.hpp',
  sha256: '9bea4c8066ef4a1c206b2be5a36302f8926f7fdc6087af5d20b417d0cf103ea6',
  folder: '.toolchain/json-3.11.3',
  proof: 'json.hpp',
};

/** @type {Release} */
const GOOGLETEST_RELEASE = {
  name: 'GoogleTest',
  url: 'https://github.com/google/googletest/releases/download/v1.15.2/googletest-1.15.2.tar.gz',
  sha256: '7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926',
  folder: '.toolchain/googletest-1.15.2',
  proof: 'googletest/src/gtest-all.cc',
};

/**
 * The folder that holds a release's `proof` file: one of `places`, or else a download.
 * @param {System} system
 * @param {Release} release
 * @param {string[]} places
 * @param {string[]} cures Other ways to get it.
 */
async function obtain(system, release, places, cures = []) {
  const { name, url, folder, proof } = release;
  const found = [...places, folder].find((place) => system.exists(`${place}/${proof}`));
  if (found) return found;
  try {
    await system.download(release, folder);
    return folder;
  } catch (error) {
    const byHand = `download ${url}${url.endsWith('.gz') ? ' and unpack it' : ''}, so that ${folder}/${proof} exists`;
    const reason = error instanceof Error ? error.message : String(error);
    throw missing(`${name} is missing, and its download failed: ${reason}.`, [...cures, byHand]);
  }
}

/** @param {System} system */
function jsonHeaders(system) {
  const places = ['/usr', '/usr/local', '/opt/homebrew'].map((prefix) => `${prefix}/include/nlohmann`);
  return obtain(system, JSON_RELEASE, places, aptAdvice(system, ['nlohmann-json3-dev']));
}

/**
 * The folder of wasi-sdk.
 * @param {System} system
 * @param {string} proof
 */
async function wasiSdk(system, proof) {
  const chosen = system.env.WASI_SDK_PATH;
  const useOwn = 'install wasi-sdk 25 or later (https://github.com/WebAssembly/wasi-sdk) and set WASI_SDK_PATH to it';
  if (chosen) {
    if (system.exists(`${chosen}/${proof}`)) return chosen;
    throw missing(`WASI_SDK_PATH is ${chosen}, which has no ${proof}.`, [useOwn, 'unset WASI_SDK_PATH']);
  }
  const cures = [...aptAdvice(system, WASM_PACKAGES), useOwn];
  const build = WASI_SDK_BUILDS[`${system.platform} ${system.arch}`];
  if (!build) throw missing(`There is no ready-made wasi-sdk for ${system.platform} on ${system.arch}.`, cures);
  const url = `https://github.com/WebAssembly/wasi-sdk/releases/download/wasi-sdk-25/wasi-sdk-25.0-${build[0]}.tar.gz`;
  return obtain(system, { name: 'The C++ compiler', url, sha256: build[1], folder: WASI_SDK_FOLDER, proof }, [], cures);
}

/**
 * The compiler for wasm: WASI_SDK_PATH, or else Debian's, or else wasi-sdk.
 * @param {System} system
 * @returns {Promise<Toolchain>}
 */
export async function wasmToolchain(system = thisSystem) {
  const clang = `bin/clang++${system.platform === 'win32' ? '.exe' : ''}`;
  const hasSdk = Boolean(system.env.WASI_SDK_PATH) || system.exists(`${WASI_SDK_FOLDER}/${clang}`);
  if (!hasSdk && (await installPackages(system, WASM_PACKAGES))) {
    return { HG_WASI_SDK: '', HG_JSON_DIR: DEBIAN.json };
  }
  return { HG_WASI_SDK: await wasiSdk(system, clang), HG_JSON_DIR: await jsonHeaders(system) };
}

/**
 * An LLVM program on the PATH or in Homebrew's folder, version 19 first.
 * @param {System} system
 * @param {string} name
 */
function llvmCandidates(system, name) {
  const brewed = (/** @type {string} */ keg) =>
    ['/opt/homebrew', '/usr/local'].map((p) => `${p}/opt/${keg}/bin/${name}`);
  const paths = [system.which(`${name}-19`), ...brewed('llvm@19'), ...brewed('llvm'), system.which(name)];
  return paths.flatMap((path) => (path && system.exists(path) ? [path] : []));
}

/**
 * The compiler for the native tests: Debian's, or else any Clang whose libc++ is new enough.
 * @param {System} system
 * @returns {Promise<Toolchain>}
 */
export async function nativeToolchain(system = thisSystem) {
  if (await installPackages(system, NATIVE_PACKAGES)) {
    return { CMAKE_CXX_COMPILER: DEBIAN.clang, HG_JSON_DIR: DEBIAN.json, HG_GOOGLETEST_DIR: DEBIAN.googletest };
  }
  const trial = ['-std=c++23', '-stdlib=libc++', '-fsyntax-only', '-xc++-header', 'core/base/result.h'];
  const clang = llvmCandidates(system, 'clang++').find((path) => system.ask([path, ...trial]).ok);
  if (!clang) {
    throw missing('The C++ tests need Clang 19 with libc++, lld and the sanitizers.', [
      ...aptAdvice(system, NATIVE_PACKAGES),
      llvmAdvice(system, 'clang, lld, compiler-rt and libc++ with its headers'),
    ]);
  }
  const googletest = await obtain(system, GOOGLETEST_RELEASE, [DEBIAN.googletest], aptAdvice(system, ['googletest']));
  return { CMAKE_CXX_COMPILER: clang, HG_JSON_DIR: await jsonHeaders(system), HG_GOOGLETEST_DIR: googletest };
}

/**
 * @param {System} system
 * @param {string} parts
 */
function llvmAdvice({ platform }, parts) {
  if (platform === 'darwin') return 'run: brew install llvm@19';
  if (platform === 'win32') return 'work in Debian under WSL: wsl --install -d Debian';
  return `install LLVM 19's ${parts}`;
}

/**
 * The path of a linter.
 * @param {'clang-format' | 'clang-tidy'} name
 * @param {System} system
 */
export async function llvmTool(name, system = thisSystem) {
  await installPackages(system, [`${name}-19`]);
  const [path] = llvmCandidates(system, name);
  if (path) return path;
  throw missing(`${name} is missing.`, [...aptAdvice(system, [`${name}-19`]), llvmAdvice(system, name)]);
}
