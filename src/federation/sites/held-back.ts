// A site whose numbers are in other units than the federation's: its error, and what the organiser is told.

import type { DataWarning } from '../../data/problem.js';
import { listNames } from '../../data/columns/names.js';
import { HomegradError } from '../../index.js';
import type { DataTask, OddUnits } from './types.js';

/** Few and short enough for the smallest frame. */
export const MOST_ODD_COLUMNS = 4;
const MOST_LETTERS = 64;

/** Its message has the site's own figures and stays on the device. Only `units` is sent. */
export class HeldBack extends HomegradError {
  readonly units: OddUnits;

  constructor(message: string, { columns, disputed }: OddUnits) {
    super('invalidData', message);
    this.units = { columns: columns.slice(0, MOST_ODD_COLUMNS).map((name) => name.slice(0, MOST_LETTERS)), disputed };
  }
}

export function isOddUnits(value: unknown): value is OddUnits {
  const { columns, disputed, ...rest } = Object(value) as Record<string, unknown>;
  return (
    Object.keys(rest).length === 0 &&
    typeof disputed === 'boolean' &&
    Array.isArray(columns) &&
    columns.length <= MOST_ODD_COLUMNS &&
    columns.every((name) => typeof name === 'string' && name.length <= MOST_LETTERS)
  );
}

export function heldBackWarning(name: string, { columns, disputed }: OddUnits, { secure }: DataTask): DataWarning {
  const problem = disputed
    ? `the sites seem to give ${listNames(columns)} in different units, and none has a majority; have them settle on one and join again`
    : `its ${listNames(columns)} seems to be in other units than the federation's; it can convert its file and join again`;
  const meanwhile = secure ? '. The others go on if they make the quorum, which is never under three' : '';
  return { code: 'heldBack', subject: name, message: `${name} is held back: ${problem}${meanwhile}` };
}
