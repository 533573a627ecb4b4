// Runs a model on windows, and scores its answers beside the baselines'.

import { HomegradError, type Model } from '../../index.js';
import type { DataWarning, WorkOptions } from '../problem.js';
import { predictBaselines, scoreClasses, scoreValues } from '../score.js';
import type { SeriesPreprocessing } from './preprocessing.js';
import { cutWindows, placeOf, type Series } from './series.js';
import type { SeriesReport } from './types.js';

const ENOUGH_BLOCKS = 5;
/** The input values that are held at once. */
const BATCH_VALUES = 2 ** 22;
const MOST_ANSWERS = 2 ** 24;

/** Windows of a series, by their last steps. */
export interface Windows {
  series: Series;
  preprocessing: SeriesPreprocessing;
  /** The target at each step. */
  target: Float64Array;
  ends: Int32Array;
}

/** `[windows, classes or horizon]`: probabilities, or forecasts in the target's units. */
export async function predictWithBaselines(
  model: Model,
  { series, preprocessing, target, ends }: Windows,
  { withLinear = false, ...work }: WorkOptions & { withLinear?: boolean },
): Promise<{ model: Float64Array; linear?: Float64Array }> {
  const { plan, channels, fields, baselines, scale } = preprocessing;
  const width = fields[0].levels?.length ?? plan.horizon;
  if (ends.length * width > MOST_ANSWERS) {
    const message = `${ends.length} windows of ${width} answers are more than ${MOST_ANSWERS}; give fewer rows at a time`;
    throw new HomegradError('tooLarge', message);
  }
  const own = new Float64Array(ends.length * width);
  const linear = withLinear && baselines.linear ? new Float64Array(own.length) : undefined;
  const count = Math.ceil(BATCH_VALUES / (plan.window * channels.length));
  for (let first = 0; first < ends.length; first += count) {
    const x = await cutWindows(series, ends.subarray(first, first + count), preprocessing, work);
    own.set((await model.predict(x)).data, first * width);
    linear?.set((await predictBaselines(baselines, x, work)).linear ?? [], first * width);
    work.onProgress?.({ done: first + x.shape[0], total: ends.length });
  }
  if (plan.horizon === 0) return { model: own, linear };
  const unscale = (change: number, i: number): number => target[ends[Math.floor(i / width)]] + scale * change;
  return { model: own.map(unscale), linear: linear?.map(unscale) };
}

/** `[windows, horizon]`: the target at the steps that follow each window. */
export function following(target: Float64Array, ends: Int32Array, horizon: number): Float64Array {
  return new Float64Array(ends.length * horizon).map(
    (_, i) => target[ends[Math.floor(i / horizon)] + 1 + (i % horizon)],
  );
}

export async function scoreWindows(model: Model, windows: Windows, work: WorkOptions): Promise<SeriesReport> {
  const { series, preprocessing, target, ends } = windows;
  const [{ horizon, split }, [{ name, levels }]] = [preprocessing.plan, preprocessing.fields];
  const groups = series.core.call('windowBlocks', { ends, byGroup: split === 'group' });
  const answers = { ...(await predictWithBaselines(model, windows, { ...work, withLinear: true })), groups };
  const actual = levels ? undefined : following(target, ends, horizon);
  const trivial =
    actual?.map((_, i) => target[ends[Math.floor(i / horizon)]]) ?? Float64Array.from(preprocessing.baselines.trivial);
  const score = actual
    ? await scoreValues(actual, horizon, { ...answers, trivial }, work)
    : await scoreClasses(
        ends.map((end) => target[end]),
        levels ?? [],
        { ...answers, trivial },
        work,
      );

  const blocks = new Set(groups).size;
  const warnings: DataWarning[] = [];
  if (blocks < ENOUGH_BLOCKS) {
    const message = `the scored windows overlap so much that they count as ${blocks}, so the intervals say little`;
    warnings.push({ code: 'fewBlocks', message: `${message}; add data, or shorten the window` });
  }
  return { ...score, target: name, places: Array.from(ends, (end) => placeOf(series, end)), blocks, warnings };
}
