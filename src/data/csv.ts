// Writes CSV that is safe to open in a spreadsheet.

/** What `writeCsv` takes. Null, undefined and NaN leave the cell empty. */
export type CsvCell = string | number | null | undefined;

const PLAIN_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** A spreadsheet may split on semicolons or tabs whatever the quotes say, so a cell may also start after one. */
const FORMULA = /(^|[;\t\r\n])(?=[^\S\t\r\n]*(?:"+ *)?[=+\-@＝＋－＠])/g;

function cellText(cell: CsvCell): string {
  if (typeof cell === 'number') return Number.isNaN(cell) ? '' : cellText(String(cell));
  if (!cell || PLAIN_NUMBER.test(cell)) return cell ?? '';
  const text = cell.replace(FORMULA, "$1'");
  return /[",;\t\r\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One row of `writeCsv`, without its line end. */
export function csvLine(cells: readonly CsvCell[]): string {
  // Readers skip an empty line.
  return cells.map(cellText).join(',') || '""';
}

/**
 * CSV with a line feed after each row. Text that a spreadsheet would run as a formula gets an apostrophe before it.
 *
 * @example
 * writeCsv(['name', 'change'], [['=1+1', -2]]); // name,change\n'=1+1,-2\n
 */
export function writeCsv(header: readonly string[], rows: Iterable<readonly CsvCell[]>): string {
  return `${[header, ...rows].map(csvLine).join('\n')}\n`;
}
