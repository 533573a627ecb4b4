// Moves windows between the core, which holds one series, and a model. A window goes by its last step.

import type { SeriesEncoding, SeriesPlaces } from '../../base/core/commands.js';
import type { Dataset, Model, Tensor } from '../../index.js';
import type { CoreModule } from '../../base/core/module.js';
import type { WorkOptions } from '../problem.js';
import {
  type Answers,
  type Baselines,
  predictBaselines,
  scoreClasses,
  scoreValues,
  type ValueScore,
} from '../score.js';
import { pause } from '../work.js';
import type { SeriesPlace, SeriesReport } from './types.js';

/** The input values that one call of the core cuts, and that are held at once. */
const [SLICE, BATCH] = [2 ** 18, 2 ** 22];

export interface Windows {
  core: CoreModule<'series'>;
  encoding: SeriesEncoding;
  ends: Int32Array;
}

/** Finishes what the core has begun. */
export async function advance(core: CoreModule<'series'>, { signal, onProgress }: WorkOptions): Promise<void> {
  for (let done = 0; done < 1; await pause(signal)) {
    done = core.call('advanceSeries');
    onProgress?.({ done, total: 1 });
  }
}

async function cut({ core, encoding: { plan, channels }, ends }: Windows, work: WorkOptions): Promise<Tensor> {
  const size = plan.window * channels.length;
  const data = new Float32Array(ends.length * size);
  for (let first = 0, count = Math.ceil(SLICE / size); first < ends.length; first += count) {
    data.set(core.call('cutWindows', ends.subarray(first, first + count)), first * size);
    await pause(work.signal);
  }
  return { shape: [ends.length, plan.window, channels.length], data };
}

export async function examplesOf(windows: Windows, work: WorkOptions): Promise<Dataset> {
  const [{ core, ends }, { horizon }] = [windows, windows.encoding.plan];
  const [x, data] = [await cut(windows, work), core.call('windowTargets', ends)];
  return {
    x,
    y: horizon ? { shape: [ends.length, horizon], data } : { shape: [ends.length], data: new Int32Array(data) },
  };
}

/** Each runner's probabilities or forecasts, as `[windows, classes or horizon]`. */
export async function answersOf(
  windows: Windows,
  runners: ((x: Tensor) => Promise<ArrayLike<number>>)[],
  work: WorkOptions,
): Promise<Float64Array[]> {
  const [{ core }, { plan, channels, fields }, total] = [windows, windows.encoding, windows.ends.length];
  const width = fields[0].levels?.length ?? plan.horizon;
  const answers = runners.map(() => new Float64Array(total * width));
  for (let first = 0, count = Math.ceil(BATCH / (plan.window * channels.length)); first < total; first += count) {
    const ends = windows.ends.subarray(first, first + count);
    const x = await cut({ ...windows, ends }, work);
    for (const [i, run] of runners.entries()) {
      answers[i].set(core.call('decodeWindows', { ends, outputs: new Float64Array(await run(x)) }), first * width);
    }
    work.onProgress?.({ done: first + ends.length, total });
  }
  return answers;
}

export const placesOf = ({ times, rows, recordings, names }: SeriesPlaces): SeriesPlace[] =>
  times.map((time, i) => ({ time, ...names[recordings[i]], row: rows[i] }));

/** Where some targets are not known, or one window has no spread for R², each known step counts as an example. */
async function scoreForecasts(
  actual: Float64Array,
  horizon: number,
  answers: Answers,
  work: WorkOptions,
): Promise<ValueScore> {
  if (actual.length > horizon && !actual.includes(NaN)) return scoreValues(actual, horizon, answers, work);
  const cells = Int32Array.from(actual.keys()).filter((cell) => !Number.isNaN(actual[cell]));
  const windows = cells.map((cell) => Math.floor(cell / horizon));
  const known = (values: ArrayLike<number>): Float64Array => Float64Array.from(cells, (cell) => values[cell]);
  const { model, trivial, linear, groups } = answers;
  const score = await scoreValues(
    known(actual),
    1,
    {
      model: known(model),
      trivial: known(trivial),
      linear: linear && known(linear),
      groups: groups && windows.map((i) => groups[i]),
    },
    work,
  );
  const mistakes = Int32Array.from(new Set(score.mistakes.map((i) => windows[i])));
  return { ...score, examples: actual.length / horizon, actual, predicted: Float64Array.from(model), mistakes };
}

export async function scoreWindows(
  model: Model,
  windows: Windows,
  baselines: Baselines,
  work: WorkOptions,
): Promise<SeriesReport> {
  const [{ horizon }, [{ name, levels }]] = [windows.encoding.plan, windows.encoding.fields];
  const runners = [async (x: Tensor): Promise<ArrayLike<number>> => (await model.predict(x)).data];
  if (baselines.linear) runners.push(async (x) => (await predictBaselines(baselines, x, work)).linear ?? []);
  const [own, linear] = await answersOf(windows, runners, work);
  const { actual, trivial, times, localTimes, groups, places, ...key } = windows.core.call(
    'seriesAnswerKey',
    windows.ends,
  );
  const answers = { model: own, linear, groups };
  const score = levels
    ? await scoreClasses(
        new Int32Array(actual),
        levels,
        { ...answers, trivial: new Float64Array(baselines.trivial) },
        work,
      )
    : {
        ...(await scoreForecasts(actual, horizon, { ...answers, trivial }, work)),
        forecasts: { times, localTimes, trivial, linear },
      };
  return { ...score, ...key, target: name, places: placesOf(places) };
}
