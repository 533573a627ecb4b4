// Compiles the C++ to wasm modules, and to a native test program under the sanitizers.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

import { findFiles, replaceFile } from '../files.mjs';
import { ToolError } from '../process.mjs';
import { update } from './step.mjs';

/**
 * One way to compile.
 * @typedef {object} Flavor
 * @property {string} name Also its folder in build/.
 * @property {string[]} compiler The program, and the flags that linking needs too.
 * @property {string[]} flags
 * @property {string} [header] A header to precompile and put before every file.
 */

/** @typedef {import('../setup/toolchain.mjs').WasmToolchain} WasmToolchain */
/** @typedef {import('../setup/toolchain.mjs').NativeToolchain} NativeToolchain */
/** @typedef {{ keepGoing?: boolean }} Options With `keepGoing`, a broken file's last good object is linked. */

const LANGUAGE = ['-std=c++23', '-fno-exceptions', '-Icore', '-Itests/core', '-Itests', '-isystem', 'build/include'];
const WARNINGS = ['-Wall', '-Wextra', '-Wno-missing-field-initializers'];
/** A module has one thread, and is dropped whole. */
const NO_UPKEEP = ['-fno-threadsafe-statics', '-fno-c++-static-destructors'];
const SMALLEST = '-Wl,-O2,--strip-all,--compress-relocations,-mllvm,-enable-merge-functions';
const MODULE = /_module\.cpp$/;

const librarySources = () => findFiles('core', /\.cpp$/).filter((file) => !MODULE.test(file));
const supportSources = () => findFiles('tests/core/support', /(?<!_test)\.cpp$/);

/** Every wasm module: the product's go to dist/, and those that only tests load go to build/. */
export function wasmModules() {
  return [...findFiles('core/abi', MODULE), ...findFiles('tests/wasm', MODULE)].map((source) => {
    const name = basename(source).replace(MODULE, '');
    const shipped = source.startsWith('core/');
    return { name, source, shipped, output: `${shipped ? 'dist' : 'build'}/${name}.wasm` };
  });
}

/**
 * Copies the JSON library into build/include, since its own folder may stand beside the host's C headers.
 * @param {string} folder
 */
export function stageJsonHeaders(folder) {
  mkdirSync('build/include', { recursive: true });
  for (const file of findFiles(folder, /\.hpp$/)) {
    replaceFile(`build/include/nlohmann${file.slice(folder.length)}`, readFileSync(file));
  }
}

/**
 * @param {WasmToolchain} toolchain
 * @returns {Flavor}
 */
function wasmFlavor({ compiler }) {
  return {
    name: 'wasm',
    // Given -Oz at link time, Clang would run whichever wasm-opt is on the PATH. Each function remembers the flag.
    compiler: [...compiler, '-mbulk-memory', '-mnontrapping-fptoint', '-flto'],
    flags: [...LANGUAGE, ...WARNINGS, '-Oz', '-fno-rtti', '-DNDEBUG', ...NO_UPKEEP],
    header: 'tools/cpp/standard.h',
  };
}

/**
 * The native flavors of the library, of its tests and of GoogleTest. Unoptimised code compiles several times faster.
 * @param {NativeToolchain} toolchain
 * @returns {Record<'library' | 'tests' | 'googletest', Flavor>}
 */
export function nativeFlavors(toolchain) {
  const sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];
  const compiler = [...toolchain.compiler, '-stdlib=libc++', '-O0', '-gline-tables-only', ...sanitizers];
  const flags = [...LANGUAGE, '-ffunction-sections', '-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE'];
  const parts = ['googletest', 'googlemock'].map((part) => `${toolchain.googletest}/${part}`);
  const includes = parts.flatMap((part) => ['-isystem', `${part}/include`]);
  return {
    library: { name: 'native', compiler, flags: [...flags, ...WARNINGS], header: 'tools/cpp/standard.h' },
    tests: { name: 'native', compiler, flags: [...flags, ...WARNINGS, ...includes], header: 'tools/cpp/testing.h' },
    googletest: { name: 'native', compiler, flags: [...flags, ...includes, ...parts.map((part) => `-I${part}`)] },
  };
}

/**
 * Precompiles a flavor's header, and gives the file that holds it, if there is one.
 * @param {Flavor} flavor
 */
export async function precompile({ name, compiler, flags, header }) {
  if (!header) return [];
  const output = `build/${name}/${basename(header)}.pch`;
  const start = [...compiler, ...flags, '-fpch-instantiate-templates', '-xc++-header', header];
  const ok = await update({
    label: `${name}: ${header}`,
    output,
    inputs: [compiler[0]],
    command: (draft, depfile) => [...start, '-MD', '-MF', depfile, '-o', draft],
  });
  if (!ok) throw new ToolError(`Could not precompile ${header}.`);
  return [output];
}

/**
 * Compiles sources, and gives their objects.
 * @param {Flavor} flavor
 * @param {string[]} sources
 * @param {Options} options
 */
async function compile(flavor, sources, { keepGoing }) {
  const headers = await precompile(flavor);
  const start = [...flavor.compiler, ...flavor.flags, ...headers.flatMap((file) => ['-include-pch', file])];
  const objects = sources.map((source) => `build/${flavor.name}/${source.replace(/^.*\/googletest\/|:/g, '')}.o`);
  const results = await Promise.all(
    sources.map((source, i) =>
      update({
        label: `${flavor.name}: ${source}`,
        output: objects[i],
        inputs: [flavor.compiler[0], ...headers],
        command: (draft, depfile) => [...start, '-c', source, '-MMD', '-MF', depfile, '-o', draft],
      }),
    ),
  );
  const broken = sources.filter((_, i) => !results[i]);
  if (broken.length > 0) {
    if (!keepGoing) throw new ToolError(`Could not compile ${broken.join(', ')}.`);
    console.error(`Warning: ${broken.join(', ')} did not compile; linking the last good object, if there is one.`);
  }
  return objects.filter((object) => existsSync(object));
}

/**
 * @param {Flavor} flavor
 * @param {string} output
 * @param {string[]} args Objects and flags, in order.
 */
async function link({ compiler }, output, args) {
  const inputs = args.filter((arg) => arg.endsWith('.o'));
  const ok = await update({
    label: `link: ${output}`,
    output,
    inputs,
    command: (to) => [...compiler, ...args, '-o', to],
  });
  if (!ok) throw new ToolError(`Could not link ${output}.`);
}

/**
 * Builds wasm modules. Each takes from the library only the objects that it needs.
 * @param {WasmToolchain} toolchain
 * @param {ReturnType<typeof wasmModules>} modules
 * @param {Options} options
 */
export async function buildWasm(toolchain, modules, options = {}) {
  stageJsonHeaders(toolchain.json);
  const flavor = wasmFlavor(toolchain);
  const runtime = { name: flavor.name, compiler: toolchain.compiler, flags: ['-O2', '-fno-exceptions'] };
  const [library, support, hooks] = await Promise.all([
    compile(flavor, librarySources(), options),
    compile(flavor, modules.every(({ shipped }) => shipped) ? [] : supportSources(), options),
    compile(runtime, ['tools/cpp/runtime.cpp'], options),
  ]);
  // With the stack first in memory, an overflow traps instead of overwriting static data.
  const flags = ['-mexec-model=reactor', '-Wl,--stack-first,-z,stack-size=1048576'];
  await Promise.all(
    modules.map(async ({ source, shipped, output }) => {
      const objects = await compile(flavor, [source], {});
      const archive = ['-Wl,--start-lib', ...library, ...(shipped ? [] : support), '-Wl,--end-lib'];
      // A test module keeps its function names for stack traces, and skips the slow part of linking.
      const finish = shipped ? SMALLEST : '-Wl,--strip-debug,--lto-O0';
      await link(flavor, output, [...objects, ...hooks, ...archive, ...flags, finish]);
    }),
  );
}

/**
 * Builds a GoogleTest program from the given test files, and gives its path.
 * @param {NativeToolchain} toolchain
 * @param {string[]} tests
 * @param {Options} options
 */
export async function buildNativeTests(toolchain, tests, options = {}) {
  stageJsonHeaders(toolchain.json);
  const flavors = nativeFlavors(toolchain);
  const framework = ['googletest/src/gtest-all.cc', 'googlemock/src/gmock-all.cc', 'googlemock/src/gmock_main.cc'];
  const [googletest, library, objects] = await Promise.all([
    compile(
      flavors.googletest,
      framework.map((file) => `${toolchain.googletest}/${file}`),
      {},
    ),
    compile(flavors.library, [...librarySources(), ...supportSources()], options),
    compile(flavors.tests, tests, {}),
  ]);
  const output = `build/native/tests-${createHash('sha256').update(tests.join()).digest('hex').slice(0, 8)}`;
  const archive =
    process.platform === 'linux'
      ? ['-fuse-ld=lld', '-Wl,--gc-sections,--start-lib', ...library, '-Wl,--end-lib']
      : library;
  await link(flavors.tests, output, [...objects, ...googletest, ...archive]);
  return output;
}

/**
 * Builds a libFuzzer program for each target, and gives their paths.
 * @param {NativeToolchain} toolchain
 * @param {string[]} targets
 * @param {Options} options
 */
export async function buildFuzzers(toolchain, targets, options = {}) {
  stageJsonHeaders(toolchain.json);
  const { library } = nativeFlavors(toolchain);
  const flavor = { ...library, name: 'fuzz', flags: [...library.flags, '-fsanitize=fuzzer-no-link'] };
  const [all, [entry, ...objects]] = await Promise.all([
    compile(flavor, librarySources(), options),
    compile(flavor, ['tests/fuzz/entry.cpp', ...targets], {}),
  ]);
  // Debian's libFuzzer was compiled against libstdc++.
  const archive =
    process.platform === 'linux'
      ? ['-fuse-ld=lld', '-Wl,--gc-sections,--start-lib', ...all, '-Wl,--end-lib', '-l:libstdc++.so.6']
      : all;
  const outputs = targets.map((target) => `build/fuzz/${basename(target, '.cpp')}`);
  await Promise.all(
    outputs.map((output, i) => link(flavor, output, ['-fsanitize=fuzzer', entry, objects[i], ...archive])),
  );
  return outputs;
}
