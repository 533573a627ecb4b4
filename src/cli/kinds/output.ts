// How kinds write their predictions and warnings.

import { type CsvCell, csvLine } from '../../data/index.js';
import { note } from '../terminal.js';

const ROWS_PER_WRITE = 1024;

export function tell(warnings: readonly { message: string }[]): void {
  for (const { message } of warnings) note(`Warning: ${message}`);
}

/** A float32 holds seven digits. They start at `scale`, the unit of the network's output, which may be far below the value. */
export function rounded(value: number, scale = Infinity): number {
  return Number(value.toPrecision(Math.min(17, 7 + Math.max(0, Math.floor(Math.log10(Math.abs(value) / scale))))));
}

/** The header, then the rows, many to a string. */
export function* csvBatches(header: CsvCell[], rows: number, cells: (row: number) => CsvCell[]): Generator<string> {
  yield csvLine(header);
  for (let first = 0; first < rows; first += ROWS_PER_WRITE) {
    const length = Math.min(ROWS_PER_WRITE, rows - first);
    yield Array.from({ length }, (_, i) => csvLine(cells(first + i))).join('\n');
  }
}
