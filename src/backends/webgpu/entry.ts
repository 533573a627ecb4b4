// Finds WebGPU's entry point: the browser's own, or in Node the optional `webgpu` package, which holds Dawn.

import { HomegradError } from '../../base/errors.js';
import { GpuRefusal } from '../refusal.js';

interface NodeProcess {
  getBuiltinModule?(name: 'node:module'): { createRequire(from: string): { resolve(name: string): string } };
  getBuiltinModule?(name: 'node:url'): { pathToFileURL(path: string): URL };
}

interface Dawn {
  create(options: string[]): GPU;
}

/** Made once and kept, since collecting it would pull Dawn from under its devices. */
let dawn: Promise<GPU> | undefined;

export async function findWebGpu(): Promise<GPU> {
  const { navigator, process } = globalThis as { navigator?: { gpu?: GPU }; process?: NodeProcess };
  if (navigator?.gpu) return navigator.gpu;
  if (!process?.getBuiltinModule) {
    const insecure = typeof isSecureContext !== 'undefined' && !isSecureContext;
    throw new GpuRefusal(insecure ? 'webgpu needs a page on https or localhost' : 'this browser has no webgpu');
  }
  return (dawn ??= loadDawn(process as Required<NodeProcess>).catch((error: unknown) => {
    dawn = undefined;
    throw error;
  }));
}

async function loadDawn(process: Required<NodeProcess>): Promise<GPU> {
  let url: string;
  try {
    // The path is found at run time, so no bundler follows it.
    const path = process
      .getBuiltinModule('node:module')
      .createRequire(import.meta.url)
      .resolve('webgpu');
    url = process.getBuiltinModule('node:url').pathToFileURL(path).href;
  } catch (cause) {
    const cure = 'run "npm install webgpu" where homegrad is installed, or use backend \'wasm\'';
    throw new HomegradError('backendUnavailable', `in Node, webgpu needs the "webgpu" package; ${cure}`, { cause });
  }
  try {
    return ((await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as Dawn).create([]);
  } catch (cause) {
    throw new GpuRefusal(`the "webgpu" package did not load (${String(cause).split('\n')[0] ?? ''})`);
  }
}
