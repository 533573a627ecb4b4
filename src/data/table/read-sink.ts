// Where every reader sends what it has read: tables.wasm. It also keeps the pace of the whole read.

import { nextTask } from '../../backends/tasks.js';
import { loadCore } from '../../base/core/load.js';
import type { CoreModule } from '../../base/core/module.js';
import { HomegradError } from '../../base/errors.js';
import type { ReadTableOptions, TableWarning } from '../columns/types.js';

/** The marks in text for the core, as in core/data/table/files. The first opens a cell that was stored as a number. */
export const [STORED_NUMBER, CELL_END, ROW_END] = ['\x01', '\x1f', '\x1e'];
// eslint-disable-next-line no-control-regex -- These are the marks above, and the core's end of a level.
const MARKS = /[\0\x01\x1e\x1f]/g;
const SLICE_MS = 20;

/** Text that cannot be taken for one of the marks. */
export const unmarked = (text: string): string => text.replace(MARKS, ' ');
export const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

let idle: CoreModule<'tables'> | undefined;

export class Sink {
  /** The readers' own warnings. */
  readonly warnings: TableWarning[] = [];
  private lastPause = performance.now();

  private constructor(
    readonly core: CoreModule<'tables'>,
    readonly options: ReadTableOptions,
  ) {}

  /** Small tables take turns in one instance, so that a single row costs no new memory. */
  static async create(options: ReadTableOptions, isSmall = false): Promise<Sink> {
    const spare = isSmall ? idle : undefined;
    if (spare) idle = undefined;
    const core = spare ?? (await loadCore('tables'));
    const { header, sheet, format, separator, longRows, keepFooter, everyRow, schema } = options;
    const needed = schema?.columns.filter(({ optional }) => !optional);
    core.call('openTable', {
      ...{ format, separator, keepFooter, everyRow, header: header === false ? 0 : header },
      ...(typeof sheet === 'number' ? { sheetNumber: sheet } : { sheetName: sheet }),
      skipLongRows: longRows === 'skip',
      neededNames: (needed?.length ? needed : schema?.columns)?.map(({ name }) => name),
    });
    return new Sink(core, options);
  }

  /** Leaves the instance to the next small table. */
  release(): void {
    idle = this.core;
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
}
