// The things that can be built, by name.

import { ToolError } from '../process.mjs';
import { installNpmPackages } from '../setup/packages.mjs';
import { buildWasm, wasmModules } from './wasm.mjs';

const SCRIPTS = ['library', 'cli', 'studio', 'types'];

/** What the package holds. */
export const productTargets = () => [...SCRIPTS, ...wasmModules().flatMap((m) => (m.shipped ? [m.name] : []))];

/** The product, and the modules that only tests and tools load. */
export const allTargets = () => [...SCRIPTS, ...wasmModules().map(({ name }) => name)];

/**
 * Builds the named targets. One that fails does not stop the others.
 * @param {string[]} names
 */
export async function build(names) {
  const unknown = names.find((name) => !allTargets().includes(name));
  if (unknown) throw new ToolError(`There is no target "${unknown}". Choose from ${allTargets().join(', ')}.`);
  await installNpmPackages();
  // These import esbuild, which a bare clone did not have until now.
  const [scripts, studio] = await Promise.all([import('./scripts.mjs'), import('./studio.mjs')]);
  const modules = names.filter((name) => !SCRIPTS.includes(name));
  const results = await Promise.allSettled([
    names.includes('library') && scripts.buildLibrary(),
    names.includes('cli') && scripts.buildCommandLine(),
    names.includes('types') && scripts.buildDeclarations(),
    modules.length > 0 && buildWasm(modules),
  ]);
  // The studio takes a copy of what the others have built.
  if (names.includes('studio')) results.push(...(await Promise.allSettled([studio.buildStudio()])));
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length === 0) return;
  throw errors.find((error) => !(error instanceof ToolError)) ?? new ToolError(errors.map((e) => e.message).join('\n'));
}
