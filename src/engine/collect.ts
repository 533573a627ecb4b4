// Runs a job from start to end, and gathers what its call gives back.

import type { FloatTensor } from '../base/types/data.js';
import type { DetailedMetrics } from '../base/types/results.js';
import type { Job } from './job.js';

/** The metrics of the job's last pass, if it has any, with each tensor of its results where the core says. */
export async function collect(job: Job): Promise<unknown> {
  const tensors = job.results.map(({ shape, path, hasRows }): FloatTensor | undefined => {
    if (!path) return undefined;
    const whole = hasRows ? [job.rows, ...shape.slice(1)] : shape;
    return { shape: whole, data: new Float32Array(whole.reduce((product, size) => product * size, 1)) };
  });
  let metrics: DetailedMetrics | undefined;
  for (let row = 0; job.next !== 'done';) {
    const { results, examples, epoch } = await job.run();
    tensors.forEach((tensor, i) => {
      if (!tensor) return;
      const columns = tensor.data.length / job.rows;
      const values = results[i] ?? new Float32Array();
      if (job.results[i]?.hasRows) tensor.data.set(values.subarray(0, examples * columns), row * columns);
      else tensor.data.set(values);
    });
    row += examples;
    metrics = epoch?.metrics;
    await job.breathe();
  }
  const start = job.results.some(({ path }) => !path) ? metrics : {};
  return tensors.reduce<unknown>(
    (answer, tensor, i) => (tensor ? withMember(answer, job.results[i]?.path ?? [], tensor) : answer),
    start,
  );
}

/** A name is the user's own text, and may be that of something that every object inherits. */
function withMember(holder: unknown, [key, ...rest]: string[], tensor: FloatTensor): unknown {
  if (key === undefined) return tensor;
  const object = holder ?? {};
  const value = withMember(Object.getOwnPropertyDescriptor(object, key)?.value, rest, tensor);
  return Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
