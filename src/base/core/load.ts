// Loads the core's wasm modules. Each is compiled once, and every user gets an instance of its own.

import { HomegradError } from '../errors.js';
import { fileLocations } from './files.js';
import { noMoreMemories } from './memories.js';
import { CoreModule, type CoreName } from './module.js';
import { nodeModule } from './node.js';

const compiled = new Map<CoreName, Promise<WebAssembly.Module>>();

/** Starts to fetch and compile a module, unless that has been done. Failing is left for `loadCore` to report. */
export function prepareCore(name: CoreName): Promise<WebAssembly.Module | undefined> {
  return compiledCore(name).catch(() => {
    compiled.delete(name);
    return undefined;
  });
}

/** For the engine, which is given a module that was compiled while its own script was loading. */
export function adoptCore(name: CoreName, module: WebAssembly.Module): void {
  compiled.set(name, Promise.resolve(module));
}

/** A new instance, so that a trap in one model cannot damage another, and its memory goes when the model does. */
export async function loadCore<Name extends CoreName>(name: Name): Promise<CoreModule<Name>> {
  let module: WebAssembly.Module | undefined;
  try {
    return await CoreModule.instantiate<Name>((module = await compiledCore(name)));
  } catch (cause) {
    if (module && !(cause instanceof WebAssembly.LinkError)) throw noMoreMemories(cause);
    // The network may be back by the next try.
    compiled.delete(name);
    const problem = `could not load ${fileLocations()[name]}: ${cause instanceof Error ? cause.message : String(cause)}`;
    const cure = "serve all of homegrad's dist folder, and allow 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new HomegradError('backendUnavailable', `${problem}; ${cure}`, { cause });
  }
}

function compiledCore(name: CoreName): Promise<WebAssembly.Module> {
  const module = compiled.get(name) ?? compile(name);
  compiled.set(name, module);
  return module;
}

async function compile(name: CoreName): Promise<WebAssembly.Module> {
  const url = new URL(fileLocations()[name]);
  // Node's fetch does not read files.
  const files = url.protocol === 'file:' ? nodeModule('node:fs/promises') : undefined;
  if (files) return WebAssembly.compile(await files.readFile(url));

  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Streaming insists on this type, which not every static server knows.
  if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
