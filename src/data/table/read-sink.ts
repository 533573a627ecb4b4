// Where every reader sends its rows: the column store in tables.wasm. It also keeps the pace of the whole read.

import { nextTask } from '../../backends/tasks.js';
import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../base/errors.js';
import type { ReadTableOptions, TableWarning } from '../columns/types.js';

/** Opens a cell that its file stored as a number. */
export const STORED_NUMBER = '\x01';
const CELL_END = '\x1f';
const ROW_END = '\x1e';
// eslint-disable-next-line no-control-regex -- These are the marks above, and the core's end of a level.
const MARKS = /[\0\x01\x1e\x1f]/g;
const SLICE_MS = 20;
const BATCH_CHARACTERS = 1 << 18;

/** Text that cannot be taken for one of the marks between cells. */
export const unmarked = (text: string): string => text.replace(MARKS, ' ');

export class Sink {
  /** The readers' own warnings. */
  readonly warnings: TableWarning[] = [];
  /** How many rows have come, empty ones included. */
  rows = 0;
  private lines: string[] = [];
  private names: string[] = [];
  private characters = 0;
  private lastPause = performance.now();

  private constructor(
    readonly core: CoreModule<'tables'>,
    readonly options: ReadTableOptions,
  ) {}

  static async create(options: ReadTableOptions): Promise<Sink> {
    return new Sink(await loadCore('tables'), options);
  }

  /** Starts a table, and forgets any before it. The shapes are those of core/data/table/grid.h. */
  open(shape: 'text' | 'sheet' | 'records'): void {
    const { header = -1, longRows, keepFooter = false, schema } = this.options;
    const expectedNames = schema?.columns.map(({ name }) => name);
    this.core.call('openTable', {
      shape,
      header: Number(header),
      skipLongRows: longRows === 'skip',
      keepFooter,
      expectedNames,
    });
    [this.lines, this.names, this.characters, this.rows, this.warnings.length] = [[], [], 0, 0, 0];
  }

  /** For records, which have no header. */
  addColumn(name: string): void {
    this.names.push(name);
  }

  /** Takes cells that are `unmarked`, or stored numbers. */
  addRow(cells: readonly (string | undefined)[]): void {
    const line = cells.join(CELL_END);
    this.lines.push(line);
    this.rows++;
    this.characters += line.length + 1;
    if (this.characters > BATCH_CHARACTERS) this.flush();
  }

  /** Takes whole lines, with no string for each cell, up to one whose quotes need a tokeniser. Gives the rest. */
  addLines(text: string, separator: string): string {
    this.flush();
    const rows = this.send(text, separator, '\n');
    this.rows += rows;
    let end = 0;
    for (let row = 0; row < rows; row++) end = text.indexOf('\n', end) + 1;
    return text.slice(end);
  }

  flush(): void {
    if (this.lines.length === 0) return;
    const text = this.lines.join(ROW_END) + ROW_END;
    [this.lines, this.characters] = [[], 0];
    this.send(text, CELL_END, ROW_END);
  }

  /** Call it often. It reports progress and lets other tasks run now and then, and throws after an abort. */
  async pause(stage: 'reading' | 'typing', done: number, total: number): Promise<void> {
    const { signal, onProgress } = this.options;
    const isDue = performance.now() - this.lastPause > SLICE_MS;
    if (isDue || done === total) onProgress?.({ stage, done, total });
    if (isDue) {
      await nextTask();
      this.lastPause = performance.now();
    }
    if (signal?.aborted) throw new HomegradError('aborted', 'readTable was aborted', { cause: signal.reason });
  }

  private send(text: string, separator: string, rowEnd: string): number {
    const request = {
      separator: separator.charCodeAt(0),
      rowEnd: rowEnd.charCodeAt(0),
      hasQuotes: rowEnd === '\n',
      names: this.names.splice(0),
    };
    return this.core.call('addRows', { ...request, text: new TextEncoder().encode(text) });
  }
}
