// Writes the files that the tests read, and turns a table into plain rows.

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';

import { readTable } from '../../../../dist/data.js';

export const read = (file, options) => readTable(typeof file === 'string' ? Buffer.from(file) : file, options);

export function cellsOf({ type, values, codes, levels }) {
  if (codes) return [...codes].map((code) => levels[code] ?? null);
  return [...values].map((value) =>
    Number.isNaN(value) ? null : type === 'date' ? new Date(value).toISOString() : value,
  );
}

export const contentsOf = ({ columns }) => columns.map((column) => [column.name, column.type, cellsOf(column)]);
export const warningsOf = ({ warnings }) => warnings.map(({ code, row, column }) => [code, row ?? column]);

export async function zip(files, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, contents] of Object.entries(files)) {
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(contents))));
  }
  return Buffer.from(await writer.close());
}

/** Takes each sheet's rows as XML. Style 1 is a built-in date, 2 a custom one, and 3 a number with a unit. */
export function workbook(sheets, { strings = [], properties = '' } = {}) {
  const names = Object.keys(sheets);
  const each = (write) => names.map(write).join('');
  return zip({
    'xl/workbook.xml': `<workbook><workbookPr ${properties}/><sheets>${each((name, i) => `<sheet name="${name}" r:id="r${i}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, i) => `<Relationship Id="r${i}" Type="x/worksheet" Target="worksheets/${i}.xml"/>`)}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((xml) => `<si>${xml}</si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd\\.mm\\.yyyy"/><numFmt numFmtId="165" formatCode="0 &quot;days&quot;"/></numFmts>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, 14, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, i) => [
        `xl/worksheets/${i}.xml`,
        `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
  });
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Reads the cells as a file's first column. */
export const readColumn = (cells, name = 'x', options = {}) =>
  read(`${name},k\n${cells.map((cell, i) => `"${String(cell).replaceAll('"', '""')}",${i % 2}\n`).join('')}`, {
    header: 1,
    ...options,
  });
export const columnOf = async (...given) => (await readColumn(...given)).columns[0];
