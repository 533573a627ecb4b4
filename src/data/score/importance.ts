// Permutation importance: how much a model's loss rises when one input is shuffled among the examples.

import { loadCore } from '../../base/core/load.js';
import type { FloatTensor, Model } from '../../index.js';
import type { Importance } from './types.js';
import { breather, type Work } from '../work.js';

const ROUNDS = 5;
/** Larger sets are sampled, down to the first number where there are many inputs. */
const SAMPLE = { least: 100, most: 2000, values: 2 ** 25 };

/** Examples as the network takes them, with labels or with targets as it gives them. */
export interface Trial {
  x: FloatTensor;
  y: Int32Array | Float64Array;
  groups?: Int32Array | undefined;
  /** Stretches of an example's values, in order. Each is shuffled as one. */
  inputs: { name: string; width: number }[];
}

/** The rise in log loss, or in mean squared error, for each input, largest first. */
export async function permutationImportance(model: Model, trial: Trial, work: Work = {}): Promise<Importance[]> {
  const [core, breathe, [all, width]] = [await loadCore('data'), breather(work), trial.x.shape];
  const shuffled = (rows: number, round: number): Int32Array => core.call('shuffle', { rows, seed: 0, round });
  const affordable = Math.max(SAMPLE.least, Math.floor(SAMPLE.values / (width * trial.inputs.length)));
  const sample = shuffled(all, 0).subarray(0, Math.min(SAMPLE.most, affordable));
  const rows = sample.length;
  const actual =
    trial.y instanceof Int32Array
      ? sample.map((row) => trial.y[row])
      : Float64Array.from(sample, (row) => trial.y[row]);
  const { groups: owners } = trial;
  const groups = owners ? sample.map((row) => owners[row]) : new Int32Array(0);

  const data = new Float32Array(rows * width);
  const fill = (first: number, count: number, source: (i: number) => number): void => {
    for (let i = 0; i < rows; i++) {
      const from = sample[source(i)] * width;
      for (let j = first; j < first + count; j++) data[i * width + j] = trial.x.data[from + j];
    }
  };
  const losses = async (): Promise<Float64Array> => {
    await breathe();
    const { data: answers, shape } = await model.predict({ shape: [rows, width], data });
    const request = { answers: new Float64Array(answers), width: shape[1], groups };
    return actual instanceof Int32Array
      ? core.call('logLosses', { ...request, actual })
      : core.call('squaredErrors', { ...request, actual });
  };

  fill(0, width, (i) => i);
  const before = await losses();
  const orders = Array.from({ length: ROUNDS }, (_, round) => shuffled(rows, round + 1));
  const found: Importance[] = [];
  let first = 0;
  for (const { name, width: count } of trial.inputs) {
    const changes = new Float64Array(rows);
    for (const order of orders) {
      fill(first, count, (i) => order[i]);
      (await losses()).forEach((loss, i) => (changes[i] += (loss - before[i]) / ROUNDS));
    }
    fill(first, count, (i) => i);
    first += count;
    found.push({ name, ...core.call('measureChange', { changes, groups }) });
  }
  return found.sort((a, b) => b.value - a.value);
}
