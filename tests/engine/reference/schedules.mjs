// Replays a run under each schedule, and watches what is handed to the engine or driver. It runs in Node and in a page.

import { replay } from './replay.mjs';

/** More than any kernel has. */
const MAX_SCHEDULES = 10;

/** Gives `work` a list that collects the text of each shader and the bytes of each wasm module. */
async function withSources(work) {
  const sources = [];
  const spies = [
    [WebAssembly, 'instantiate', (bytes) => bytes.join?.()],
    [globalThis.WebGLRenderingContext?.prototype, 'shaderSource', (_, text) => text],
    [globalThis.WebGL2RenderingContext?.prototype, 'shaderSource', (_, text) => text],
    [globalThis.GPUDevice?.prototype, 'createShaderModule', ({ code }) => code],
  ].filter(([holder]) => holder);
  const originals = spies.map(([holder, name]) => holder[name]);
  spies.forEach(([holder, name, sourceOf], i) => {
    holder[name] = function (...parameters) {
      sources.push(sourceOf(...parameters));
      return originals[i].apply(this, parameters);
    };
  });
  try {
    return await work(sources);
  } finally {
    spies.forEach(([holder, name], i) => (holder[name] = originals[i]));
  }
}

function replayUnder(run, backend, schedule) {
  return withSources(async (sources) => {
    let bits;
    const outcome = await replay(run, backend, {
      worker: false,
      experimental: { schedule },
      onCreated: () => sources.splice(0),
      onResults: (tensors) => (bits = tensors.map(({ data }) => new Uint32Array(data.buffer).join()).join()),
    });
    return { ...outcome, bits, source: sources.join('\n') };
  });
}

/** How many different programs the schedules gave, and how they differed from PyTorch or from the first one's bits. */
export async function replaySchedules(run, backend) {
  const outcomes = [];
  const differences = [];
  for (let schedule = 0; schedule < MAX_SCHEDULES; schedule++) {
    const outcome = await replayUnder(run, backend, schedule);
    // A kernel with no such schedule takes its first, so past the last schedule the first program comes again.
    if (outcome.source === outcomes[0]?.source) {
      return { backend: outcome.backend, programs: new Set(outcomes.map(({ source }) => source)).size, differences };
    }
    outcomes.push(outcome);
    differences.push(...outcome.differences.map((text) => `schedule ${schedule}: ${text}`));
    if (outcome.bits !== outcomes[0].bits) differences.push(`schedule ${schedule} has other bits than schedule 0`);
  }
  throw new Error(`the first program had not come again after ${MAX_SCHEDULES} schedules`);
}
