// A process that has Dawn where a browser has WebGPU. It holds one framework, or with `adapter` names the adapter.

import { create, globals } from 'webgpu';
import { findAdapter } from '../remote/adapter.mjs';
import { answerer } from '../remote/answer.mjs';
import { readCarried } from './files.mjs';

// TensorFlow.js's browser build takes this name to mean a browser's worker, and then needs none of Node's modules.
Object.assign(globalThis, globals, { WorkerGlobalScope: class {} });
Object.defineProperty(globalThis, 'navigator', { value: { gpu: create([]), userAgent: 'Node.js', platform: 'linux' } });

process.on('disconnect', () => process.exit());
if (process.argv[2] === 'adapter') {
  process.send?.({ value: await findAdapter() });
} else {
  const answer = answerer(readCarried);
  process.on('message', async (/** @type {import('../remote/answer.mjs').Request} */ request) => {
    process.send?.(await answer(request));
  });
}
