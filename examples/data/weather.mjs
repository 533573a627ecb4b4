// Seattle's daily weather from 2012 to 2015 (NOAA, public domain), from the npm package vega-datasets.

import { readFile } from 'node:fs/promises';

/** The days that an example looks back over, and the numbers that it has for each. */
export const [DAYS, FEATURES] = [7, 6];

const file = new URL('../data/seattle-weather.csv', import.meta.resolve('vega-datasets'));
const lines = (await readFile(file, 'utf8')).trim().split('\n').slice(1);

const days = lines.map((line) => {
  const [date, ...columns] = line.split(',');
  const [rain, high, low, wind] = columns.map(Number);
  const season = (2 * Math.PI * Date.parse(date)) / (365.25 * 86_400_000);
  // Round figures bring each feature near -1..1, and take nothing from the days that are held out.
  const features = [Math.log1p(rain) - 1, (high - 15) / 7, (low - 8) / 5, wind / 2 - 1.5];
  return { date, high, features: [...features, Math.sin(season), Math.cos(season)] };
});

/**
 * An example for each day from `first` to `last`. `x` is the week before it, and `y` is how many °C its high is above
 * that of the day before.
 *
 * @param {string} first
 * @param {string} last
 */
export function readWeather(first, last) {
  const chosen = [...days.keys()].filter((i) => i >= DAYS && days[i].date >= first && days[i].date <= last);
  const weeks = chosen.flatMap((i) => days.slice(i - DAYS, i).flatMap((day) => day.features));
  return {
    x: { shape: [chosen.length, DAYS, FEATURES], data: Float32Array.from(weeks) },
    y: { shape: [chosen.length], data: Float32Array.from(chosen, (i) => days[i].high - days[i - 1].high) },
  };
}
