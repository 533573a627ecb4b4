// Runs a job from start to end, and gathers what its call gives back.

import type { FloatTensor } from '../base/types/data.js';
import type { DetailedMetrics } from '../base/types/results.js';
import type { StepPlan } from './core.js';
import type { Job } from './job.js';

export async function collect(job: Job): Promise<unknown> {
  const answer = new Answer(job.results, job.rows);
  let metrics: DetailedMetrics | undefined;
  while (job.next !== 'done') {
    const { results, examples, epoch } = await job.run();
    answer.add(results, examples);
    metrics = epoch?.metrics;
    await job.breathe();
  }
  return answer.finish(metrics);
}

/** The tensors of a job's results, as its runs fill them. */
export class Answer {
  private readonly arrays: Float32Array<ArrayBuffer>[] = [];
  private row = 0;

  constructor(
    private readonly results: StepPlan['results'],
    private readonly rows: number,
  ) {}

  /** It takes the arrays over. */
  add(values: Float32Array<ArrayBuffer>[], examples: number): void {
    const { arrays, results, rows } = this;
    values.forEach((array, i) => {
      const { shape = [], path, hasRows } = results[i] ?? {};
      if (!path) return;
      if (!hasRows || (shape[0] === rows && examples === rows)) {
        arrays[i] = array;
      } else {
        const columns = array.length / (shape[0] ?? 1);
        (arrays[i] ??= new Float32Array(rows * columns)).set(array.subarray(0, examples * columns), this.row * columns);
      }
    });
    this.row += examples;
  }

  /** The metrics of the job's last pass, if it has any, with each tensor where the core says. */
  finish(metrics?: DetailedMetrics): unknown {
    let answer: unknown = this.results.some(({ path }) => !path) ? metrics : {};
    this.results.forEach(({ shape, path, hasRows }, i) => {
      if (!path) return;
      const tensor = { shape: shape.slice(), data: this.arrays[i] ?? new Float32Array() };
      if (hasRows) tensor.shape[0] = this.rows;
      answer = path.length === 0 ? tensor : withMember(answer, path, tensor);
    });
    return answer;
  }
}

/** A name is the user's own text, and may be that of something that every object inherits. */
function withMember(holder: unknown, [key, ...rest]: string[], tensor: FloatTensor): unknown {
  if (key === undefined) return tensor;
  const object = holder ?? {};
  const value = withMember(Object.getOwnPropertyDescriptor(object, key)?.value, rest, tensor);
  return Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
