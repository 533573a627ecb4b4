// A site whose numbers are in other units than the federation's: its error, and the form of what it sends.

import { HomegradError } from '../../index.js';
import type { OddUnits } from './types.js';

/** As in core/federated/sites/held_back.h. A frame is checked before any core is at hand. */
const [MOST_COLUMNS, MOST_LETTERS] = [4, 64];

/** Its message has the site's own figures and stays on the device. Only `units` is sent. */
export class HeldBack extends HomegradError {
  readonly units: OddUnits;

  constructor({ message, units }: { message: string; units: OddUnits }) {
    super('invalidData', message);
    this.units = units;
  }
}

export function isOddUnits(value: unknown): value is OddUnits {
  const { columns, disputed, ...rest } = Object(value) as Record<string, unknown>;
  return (
    Object.keys(rest).length === 0 &&
    typeof disputed === 'boolean' &&
    Array.isArray(columns) &&
    columns.length <= MOST_COLUMNS &&
    columns.every((name) => typeof name === 'string' && name.length <= MOST_LETTERS && !/\p{Surrogate}/u.test(name))
  );
}
