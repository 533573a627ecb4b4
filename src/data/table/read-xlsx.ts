// Parses the parts of a workbook as they inflate. core/data/table/files/workbook.h says which, and reads their events.

import { Parser } from 'saxen';

import { HomegradError } from '../../base/errors.js';
import type { Table } from '../columns/types.js';
import type { ZipEntry } from '../zip.js';
import { CELL_END, ROW_END, type Sink, unmarked, utf8 } from './read-sink.js';

/** An entity may stand for one of the marks. */
const plain = (text: string, decode: (text: string) => string): string =>
  text.includes('&') ? unmarked(decode(text)) : text;

async function sendPart(entry: ZipEntry, sink: Sink): Promise<void> {
  const [parser, decoder] = [new Parser(), new TextDecoder()];
  let [events, rest, done] = ['', '', 0];
  parser.on('openTag', (name, attributes, decode) => {
    const all = attributes();
    events += `<${name}`;
    for (const key in all) events += CELL_END + key + CELL_END + plain(all[key], decode);
    events += ROW_END;
  });
  parser.on('closeTag', (name) => (events += `/${name}${ROW_END}`));
  parser.on('text', (text, decode) => (events += `"${plain(text, decode)}${ROW_END}`));
  parser.on('cdata', (text) => (events += `"${text}${ROW_END}`));
  parser.on('error', (cause) => {
    throw new HomegradError('invalidFile', `${entry.name} in the workbook is damaged (${cause.message})`, { cause });
  });
  for await (const chunk of entry.chunks()) {
    // Pieces end after a tag, so that no entity is cut in two.
    const text = unmarked(decoder.decode(chunk, { stream: true }));
    const end = text.lastIndexOf('>') + 1;
    if (end > 0) parser.write(rest + text.slice(0, end));
    rest = (end > 0 ? '' : rest) + text.slice(end);
    if (rest.length > 2 ** 24) throw new HomegradError('tooLarge', `${entry.name} has a cell of more than 16 MiB`);
    sink.core.call('addXml', utf8(events));
    events = '';
    await sink.pause('reading', (done += chunk.length), entry.size);
  }
  parser.write(rest).end();
}

export async function readXlsx(entries: readonly ZipEntry[], sink: Sink): Promise<Table['source']> {
  for (let part; (part = sink.core.call('nextPart')) !== null;) await sendPart(entries[part], sink);
  return { format: 'xlsx' };
}
