// The parts of an xlsx workbook that its sheets refer to: their names, the shared strings, and which styles are dates.

import { Parser } from 'saxen';

import { HomegradError } from '../../base/errors.js';
import type { ZipEntry } from '../zip.js';
import { type Sink, unmarked } from './read-sink.js';

/** Names come without their prefixes, and `attribute` serves only during the call. */
interface Visitor {
  open(name: string, attribute: (name: string) => string | undefined): void;
  close?(name: string): void;
  text?(text: string): void;
}

export interface Workbook {
  sheets: { name: string; isHidden: boolean; entry: ZipEntry }[];
  strings: string[];
  /** By style. */
  isDate: boolean[];
  /** Old Macs count days from 1904. */
  from1904: boolean;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A workbook writes the characters that XML forbids as _x000D_. */
export function cellText(text: string): string {
  return unmarked(text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))));
}

export async function walk(entry: ZipEntry | undefined, sink: Sink, visitor: Visitor): Promise<void> {
  if (!entry) return;
  const parser = new Parser();
  parser.on('openTag', (name, attributes, decode) => {
    visitor.open(localName(name), (wanted) => {
      const all = attributes();
      const value = all[wanted === 'id' ? (Object.keys(all).find((key) => key.endsWith(':id')) ?? wanted) : wanted];
      return value === undefined ? undefined : decode(value);
    });
  });
  parser.on('closeTag', (name) => visitor.close?.(localName(name)));
  parser.on('text', (text, decode) => visitor.text?.(decode(text)));
  parser.on('cdata', (text) => visitor.text?.(text));
  parser.on('error', (cause) => {
    throw new HomegradError('invalidFile', `${entry.name} in the workbook is damaged (${cause.message})`, { cause });
  });
  const decoder = new TextDecoder();
  let [done, rest] = [0, ''];
  for await (const chunk of entry.chunks()) {
    // Pieces end after a tag, so that no entity is cut in two.
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf('>') + 1;
    if (end > 0) parser.write(rest + text.slice(0, end));
    rest = (end > 0 ? '' : rest) + text.slice(end);
    if (rest.length > 2 ** 24) throw new HomegradError('tooLarge', `${entry.name} has a cell of more than 16 MiB`);
    await sink.pause('reading', (done += chunk.length), entry.size);
  }
  parser.write(rest).end();
}

async function readStrings(entry: ZipEntry | undefined, sink: Sink): Promise<string[]> {
  const strings: string[] = [];
  let [text, inText, inPhonetic] = ['', false, false];
  await walk(entry, sink, {
    open(name) {
      inText = name === 't' && !inPhonetic;
      if (name === 'rPh') inPhonetic = true;
      if (name === 'si') text = '';
    },
    close(name) {
      inText = false;
      if (name === 'rPh') inPhonetic = false;
      if (name === 'si') strings.push(cellText(text));
    },
    text: (piece) => void (text += inText ? piece : ''),
  });
  return strings;
}

function isDateFormat(id: number, code: string | undefined): boolean {
  if (code === undefined) {
    const ranges = [
      [14, 22],
      [27, 36],
      [45, 45],
      [47, 47],
      [50, 58],
    ] as const;
    return ranges.some(([first, last]) => id >= first && id <= last);
  }
  // [h] marks a length of time, which stays a number of days.
  return !/\[(h+|m+|s+)\]/i.test(code) && /[dmyhs]/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ''));
}

async function readStyles(entry: ZipEntry | undefined, sink: Sink): Promise<boolean[]> {
  const codes = new Map<number, string | undefined>();
  const isDate: boolean[] = [];
  let section = '';
  await walk(entry, sink, {
    open(name, attribute) {
      if (['numFmts', 'cellXfs', 'cellStyleXfs', 'dxfs'].includes(name)) section = name;
      const id = Number(attribute('numFmtId') ?? 0);
      if (name === 'numFmt' && section === 'numFmts') codes.set(id, attribute('formatCode'));
      if (name === 'xf' && section === 'cellXfs') isDate.push(isDateFormat(id, codes.get(id)));
    },
  });
  return isDate;
}

export async function readWorkbook(entries: readonly ZipEntry[], sink: Sink): Promise<Workbook> {
  const byPath = new Map(entries.map((entry) => [entry.name.toLowerCase(), entry]));
  const [byId, byType] = [new Map<string, ZipEntry | undefined>(), new Map<string, ZipEntry | undefined>()];
  await walk(byPath.get('xl/_rels/workbook.xml.rels'), sink, {
    open(_, attribute) {
      const target = attribute('Target')?.toLowerCase() ?? '';
      const entry = byPath.get(target.startsWith('/') ? target.slice(1) : `xl/${target.replace(/^\.\//, '')}`);
      const type = attribute('Type')?.split('/').at(-1) ?? '';
      byType.set(type, entry);
      if (type === 'worksheet') byId.set(attribute('Id') ?? '', entry);
    },
  });
  const sheets: Workbook['sheets'] = [];
  let from1904 = false;
  await walk(byPath.get('xl/workbook.xml'), sink, {
    open(name, attribute) {
      if (name === 'workbookPr') from1904 ||= ['1', 'true'].includes(attribute('date1904') ?? '');
      const entry = name === 'sheet' ? byId.get(attribute('id') ?? '') : undefined;
      if (entry)
        sheets.push({ name: attribute('name') ?? '', isHidden: /hidden/i.test(attribute('state') ?? ''), entry });
    },
  });
  const strings = await readStrings(byType.get('sharedStrings') ?? byPath.get('xl/sharedstrings.xml'), sink);
  return {
    sheets,
    strings,
    isDate: await readStyles(byType.get('styles') ?? byPath.get('xl/styles.xml'), sink),
    from1904,
  };
}
