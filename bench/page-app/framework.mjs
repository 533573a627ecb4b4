// The worker that holds one framework, so that the page stays responsive and can end it at any moment.

import { answerer } from '../remote/answer.mjs';

// On a host that isolates its pages, a peer would otherwise take several threads.
Reflect.deleteProperty(globalThis, 'SharedArrayBuffer');

/** @type {import('../data.mjs').ReadFile} */
async function fetchFile(set, file) {
  const response = await fetch(new URL(`${set}/${file}`, import.meta.url));
  if (!response.ok) throw new Error(`${set}/${file} did not load; the host must have the whole folder`);
  return response.blob();
}

const answer = answerer(fetchFile, new URL('tfjs-wasm/', import.meta.url).href);
onmessage = async ({ data }) => postMessage(await answer(data));
