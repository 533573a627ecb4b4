// Runs a job from start to end, and gathers what its call gives back.

import type { DetailedMetrics } from '../base/types/results.js';
import type { FloatTensor } from '../base/types/model.js';
import type { Job } from './job.js';

/** The metrics of the job's last pass. */
export async function collectMetrics(job: Job): Promise<DetailedMetrics> {
  for (;;) {
    const { epoch } = await job.run();
    if (epoch && job.next === 'done') return epoch.metrics;
    await job.breathe();
  }
}

export async function collectPredictions(job: Job): Promise<FloatTensor> {
  const example = job.results[0]?.shape.slice(1) ?? [];
  const columns = example.reduce((product, size) => product * size, 1);
  const data = new Float32Array(job.rows * columns);
  for (let row = 0; row < job.rows;) {
    const { results, examples } = await job.run();
    data.set(results[0]?.subarray(0, examples * columns) ?? [], row * columns);
    row += examples;
    await job.breathe();
  }
  return { shape: [job.rows, ...example], data };
}

export async function collectGradients(job: Job): Promise<Record<string, FloatTensor>> {
  const { results } = await job.run();
  // Each buffer is `gradient/<weight>`.
  const tensors = job.results.map(({ name, shape }, i): [string, FloatTensor] => {
    return [name.slice(name.indexOf('/') + 1), { shape, data: results[i] ?? new Float32Array() }];
  });
  return Object.fromEntries(tensors);
}
