// Loads the core's wasm modules. Each is compiled once, and every user gets an instance of its own.

import { HomegradError } from '../errors.js';
import { coreLocations, type CoreName } from './files.js';
import { CoreModule } from './module.js';

interface NodeProcess {
  getBuiltinModule?(name: 'node:fs/promises'): { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
}

const compiled = new Map<CoreName, Promise<WebAssembly.Module>>();

/** A new instance, so that a trap in one model cannot damage another, and its memory goes when the model does. */
export async function loadCore(name: CoreName): Promise<CoreModule> {
  const url = coreLocations()[name];
  const module = compiled.get(name) ?? compile(new URL(url));
  compiled.set(name, module);
  try {
    return await CoreModule.instantiate(await module);
  } catch (cause) {
    // The network may be back by the next try.
    compiled.delete(name);
    const problem = `could not load ${url}: ${cause instanceof Error ? cause.message : String(cause)}`;
    const cure = "serve all of homegrad's dist folder, and allow 'wasm-unsafe-eval' in any Content-Security-Policy";
    throw new HomegradError('backendUnavailable', `${problem}; ${cure}`, { cause });
  }
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  // Node's fetch does not read files, and an import of node:fs would trouble bundlers.
  const { process } = globalThis as { process?: NodeProcess };
  const files = url.protocol === 'file:' ? process?.getBuiltinModule?.('node:fs/promises') : undefined;
  if (files) return WebAssembly.compile(await files.readFile(url));

  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Streaming insists on this type, which not every static server knows.
  if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
