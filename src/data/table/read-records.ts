// Sends JavaScript values to the core as rows of cells. core/data/table/files/records.h is the other side.

import { tagOf } from '../../base/values.js';
import { CELL_END, ROW_END, type Sink, STORED_NUMBER, unmarked, utf8 } from './read-sink.js';

export type Members = Record<string, unknown>;

const MAX_DEPTH = 8;
const BATCH_CHARACTERS = 1 << 17;

export const isPlainObject = (value: unknown): value is Members => tagOf(value) === 'Object';

function cellOf(value: unknown): string {
  if (typeof value === 'string') return unmarked(value);
  if (typeof value === 'number' || typeof value === 'bigint')
    return Number.isNaN(value) ? '' : STORED_NUMBER + String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : value.toISOString();
  if (typeof value !== 'boolean' && (typeof value !== 'object' || value === null)) return '';
  return JSON.stringify(value, (_, item: unknown) => (typeof item === 'bigint' ? Number(item) : item));
}

/** Records name their columns, with dots for nested ones. Arrays are a sheet's rows. */
export class RecordSender {
  private readonly positions = new Map<string, number>();
  private keys: string[] = [];
  private text = '';

  constructor(private readonly sink: Sink) {}

  /** Each gives whether a batch went to the core, which is a time to pause. */
  sendArray(cells: readonly unknown[]): boolean {
    return this.send(cells.map(cellOf));
  }

  sendRecord(keys: readonly string[], values: readonly unknown[]): boolean {
    return this.send(this.fill([], keys, values, '', 0));
  }

  flush(): void {
    this.sink.core.call('addRecords', { text: utf8(this.text), keys: this.keys });
    [this.text, this.keys] = ['', []];
  }

  private send(cells: readonly string[]): boolean {
    const isFull = (this.text += cells.join(CELL_END) + ROW_END).length > BATCH_CHARACTERS;
    if (isFull) this.flush();
    return isFull;
  }

  private fill(
    cells: string[],
    keys: readonly string[],
    values: readonly unknown[],
    prefix: string,
    depth: number,
  ): string[] {
    for (let i = 0; i < keys.length; i++) {
      const [name, value] = [prefix + keys[i].trim(), values[i]];
      if (typeof value === 'object' && isPlainObject(value) && depth < MAX_DEPTH) {
        this.fill(cells, Object.keys(value), Object.values(value), `${name}.`, depth + 1);
        continue;
      }
      let position = this.positions.get(name);
      if (position === undefined) {
        this.positions.set(name, (position = this.positions.size));
        this.keys.push(unmarked(name).replace(/\p{Surrogate}/gu, '\ufffd'));
      }
      cells[position] = cellOf(value) || STORED_NUMBER;
    }
    return cells;
  }
}
