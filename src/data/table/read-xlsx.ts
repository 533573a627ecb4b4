// Reads one sheet of an xlsx workbook, as it inflates.

import { HomegradError } from '../../base/errors.js';
import type { ZipEntry } from '../zip.js';
import { foldLabel } from '../columns/names.js';
import { type Sink, STORED_NUMBER } from './read-sink.js';
import { cellText, readWorkbook, walk, type Workbook } from './read-workbook.js';

const [LAST_ROW, LAST_COLUMN] = [2 ** 20, 2 ** 14];
const DAY_MS = 86_400_000;

type Sheet = Workbook['sheets'][number];

/** By default the first visible sheet that is nearly the largest, which passes over covers and notes. */
function chooseSheet({ sheets }: Workbook, sink: Sink): Sheet {
  const wanted = sink.options.sheet;
  const list = (some: Sheet[]): string => some.map(({ name }) => `"${name}"`).join(', ');
  if (wanted !== undefined) {
    const sheet =
      sheets.find(({ name }) => foldLabel(name) === foldLabel(String(wanted))) ?? sheets[Number(wanted) - 1];
    const chosen = typeof wanted === 'number' ? sheets[wanted - 1] : sheet;
    if (chosen) return chosen;
    throw new HomegradError(
      'invalidOption',
      `the option sheet is ${JSON.stringify(wanted)}, but the workbook has ${list(sheets)}`,
    );
  }
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const largest = Math.max(...visible.map(({ entry }) => entry.size));
  const sheet = visible.find(({ entry }) => entry.size >= 0.8 * largest);
  if (!sheet) throw new HomegradError('invalidFile', 'the workbook has no visible sheet of cells');
  const others = visible.filter((other) => other !== sheet);
  if (others.length > 0) {
    const message = `read the sheet "${sheet.name}" and not ${list(others)}; the option sheet chooses another`;
    sink.warnings.push({ code: 'otherSheets', message });
  }
  return sheet;
}

function dateOfSerial(serial: number, from1904: boolean): string | undefined {
  // Day 60 is 29 February 1900, which never was.
  const serialOf1970 = from1904 ? 24_107 : 25_569 - (serial < 60 ? 1 : 0);
  if (!(serial >= 0 && serial < 2_950_000)) return undefined;
  const text = new Date(Math.round((serial - serialOf1970) * DAY_MS)).toISOString();
  return serial < 1 ? text.slice(11) : text.replace('T00:00:00.000Z', '');
}

function cellOf(text: string, type: string | undefined, style: number, book: Workbook): string {
  if (text === '') return '';
  if (type === 's') {
    const shared = book.strings[Number(text)];
    if (shared === undefined)
      throw new HomegradError('invalidFile', `the workbook is damaged: it has no string ${text}`);
    return shared;
  }
  if (type === 'b') return text === '1' ? 'TRUE' : 'FALSE';
  if (type !== undefined && type !== 'n') return cellText(text);
  // Excel writes 17 digits, as in 1.1000000000000001.
  return (
    (book.isDate[style] ? dateOfSerial(Number(text), book.from1904) : undefined) ?? STORED_NUMBER + String(Number(text))
  );
}

/** From 0, for a reference such as AB12. */
function columnOf(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++) column = 26 * column + (reference.charCodeAt(i) & 31);
  return column - 1;
}

/** Gives the sheet's name, and the names of all. */
export async function readXlsx(entries: readonly ZipEntry[], sink: Sink): Promise<{ sheet: string; sheets: string[] }> {
  sink.open('sheet');
  const book = await readWorkbook(entries, sink);
  const sheet = chooseSheet(book, sink);
  const warnOnce = (code: string, message: string): void => {
    if (!sink.warnings.some((warning) => warning.code === code)) sink.warnings.push({ code, message });
  };

  let cells: string[] = [];
  let type: string | undefined;
  let [row, column, style, text, inValue, inPhonetic, isFormula] = [0, -1, 0, '', false, false, false];
  await walk(sheet.entry, sink, {
    open(name, attribute) {
      inValue = name === 'v' || (name === 't' && !inPhonetic);
      if (name === 'c') {
        const reference = attribute('r');
        column = reference ? columnOf(reference) : column + 1;
        type = attribute('t');
        style = Number(attribute('s') ?? 0);
        text = '';
        isFormula = false;
      } else if (name === 'row') {
        [row, column, cells] = [Number(attribute('r') ?? row + 1), -1, []];
      } else if (name === 'mergeCell') {
        const [, top, bottom] = /(\d+):\D+(\d+)/.exec(attribute('ref') ?? '') ?? [];
        const message = `the cells ${attribute('ref')} are merged, so only row ${top} has their value; fill each row`;
        if (top !== bottom) warnOnce('mergedCells', message);
      }
      isFormula ||= name === 'f';
      inPhonetic ||= name === 'rPh';
    },
    text: (piece) => void (text += inValue ? piece : ''),
    close(name) {
      inValue = false;
      if (name === 'rPh') inPhonetic = false;
      if (name === 'c') {
        if (!(row <= LAST_ROW && column >= 0 && column < LAST_COLUMN)) {
          throw new HomegradError('invalidFile', `the workbook is damaged: row ${row} has a cell outside the sheet`);
        }
        if (text !== '') cells[column] = cellOf(text, type, style, book);
        else if (isFormula && type !== 'str') {
          warnOnce(
            'uncomputedFormula',
            `row ${row}: a formula has no saved result; open the workbook and save it again`,
          );
        }
      } else if (name === 'row' && cells.length > 0) {
        while (sink.rows < row - 1) sink.addRow([]);
        sink.addRow(cells);
      }
    },
  });
  return { sheet: sheet.name, sheets: book.sheets.map(({ name }) => name) };
}
