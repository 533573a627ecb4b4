// Series to learn from.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { modelFor, predict, prepareSeries, readTable } from '../../../dist/data.js';
import { root } from '../../../tools/files.mjs';

export const vega = (name) => readFileSync(join(root, 'node_modules/vega-datasets/data', name));

/** Seeded numbers from -1 to 1. */
export function noise(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;
}

/** A 50 Hz accelerometer with a jittery clock. Activities differ in pace, not in mean, so a linear model is lost. */
export function sensorLog({ subjects = 6, bouts = 6, seed = 1 } = {}) {
  const random = noise(seed);
  const paces = { still: 0, walk: 0.45, run: 1.1 };
  return Array.from({ length: subjects }, (_, subject) => {
    let phase = 0;
    return Array.from({ length: 100 * bouts }, (_, i) => {
      const activity = Object.keys(paces)[(Math.floor(i / 100) + subject) % 3];
      phase += paces[activity] * (1 + subject / 50);
      const swing = activity === 'still' ? 0 : 1;
      const [time, x, y] = [
        0.02 * i + 0.002 * random(),
        swing * Math.sin(phase) + 0.2 * random(),
        9.8 + swing * Math.cos(phase) + 0.2 * random(),
      ];
      return { subject: `person ${subject}`, time: +time.toFixed(4), x: +x.toFixed(3), y: +y.toFixed(3), activity };
    });
  }).flat();
}

export const MODEL = { backend: 'wasm', threads: 1, seed: 1 };
export const DAY = 86_400_000;

export const times = (length, make) => Array.from({ length }, (_, i) => make(i));
export const codes = ({ warnings }) => warnings.map(({ code }) => code);
export const messageOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code)?.message ?? '';
/** The date that is some days after Monday 2 January 2023. */
export const dayAt = (days) => new Date(Date.UTC(2023, 0, 2 + days)).toISOString().slice(0, 10);

export const prepare = async (rows, options) => prepareSeries(await readTable(rows), options);

/** Uses a model that has not been trained. A forecaster is then its linear start. */
export async function untrained(problem, use = (model) => problem.score(model)) {
  const model = await modelFor(problem, undefined, MODEL);
  return use(model).finally(() => model.dispose());
}

/** Prepares to forecast the column `y`, and gives the untrained model's report and its forecast from `later`. */
export async function forecast(rows, options, later = rows) {
  const problem = await prepare(rows, { target: 'y', horizon: 2, ...options });
  return untrained(problem, async (model) => {
    const answers = await predict(model, later);
    const [next, values] = ['time', 'prediction'].map((name) => answers.predictions.map((each) => each[name]));
    return { problem, report: await problem.score(model), answers, next, values };
  });
}
