// The neurons of a set-up: how many, what each is called, and what each responds to.

import { FORMULAS, gridOf } from './points.js';
import type { Spot } from './player.js';
import { type Frame, SIDES } from './run.js';
import { FEATURES, type Setup } from './setup.js';
import { t } from './texts.js';

const GRID = gridOf(SIDES.neuron);
const INPUTS = new Map(FEATURES.map((name) => [name, Float32Array.from(GRID, FORMULAS[name].of)]));

export const columnSizes = ({ features, hidden }: Setup): number[] => [features.length, ...hidden, 1];

export function nameOf({ features, hidden }: Setup, { column, unit }: Spot): string {
  if (column === 0) return FORMULAS[features[unit]].label;
  return column > hidden.length ? t.output : t.neuron(column, unit + 1);
}

/** Its output across the plane. */
export function responseOf(setup: Setup, frame: Frame | undefined, { column, unit }: Spot): Float32Array | undefined {
  if (column === 0) return INPUTS.get(setup.features[unit]);
  if (!frame || column > setup.hidden.length) return frame?.answer;
  const { shape, data } = frame.responses[column - 1];
  return new Float32Array(shape[0]).map((_, cell) => data[cell * shape[1] + unit]);
}
