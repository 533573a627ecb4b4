// Decodes a text file, and hands it to the core or to the reader of JSON.

import { loadCore } from '../../base/core/load.js';
import { HomegradError } from '../../base/errors.js';
import { bytesOf } from '../../base/source.js';
import type { Table, TableSchema } from '../columns/types.js';
import { type Bytes, CHUNK_BYTES } from './read-bytes.js';
import type { JsonReader } from './read-json.js';
import { type Sink, unmarked, utf8 } from './read-sink.js';

/** The bytes are not in the encoding that was tried. */
class WrongEncoding extends HomegradError {
  constructor(
    encoding: string,
    readonly evidence: Uint8Array,
  ) {
    super('invalidFile', `the text is not ${encoding}; set the option encoding, or save it as UTF-8`);
  }
}

const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\r?\n|\r/g, '\n') : text);

async function guess(bytes: Uint8Array, schema?: TableSchema): Promise<string> {
  const known = schema?.columns.flatMap(({ name, levels = [] }) => [name, ...levels.slice(0, 50)]);
  return (await import('../encoding.js')).guessEncoding(bytes, known);
}

/** Pieces of text of about a chunk each, and at least one, whose line ends are all `\n`. */
async function* decode(bytes: Bytes, decoder: TextDecoder, sink: Sink): AsyncGenerator<string, void> {
  let [text, done, last] = ['', 0, new Uint8Array()];
  const append = (chunk?: Uint8Array<ArrayBuffer>): void => {
    last = chunk ?? last;
    try {
      // Node decodes UTF-8 much faster if it need not stream, as it need not after a whole character.
      const isWhole = !chunk || (decoder.encoding === 'utf-8' && chunk[chunk.length - 1] < 128);
      text += decoder.decode(chunk, { stream: !isWhole });
    } catch {
      throw new WrongEncoding(decoder.encoding, last);
    }
  };
  for await (const chunk of bytes.chunks()) {
    append(chunk);
    // The line feed after a carriage return may be in the next chunk.
    const kept = /\r*$/.exec(text.slice(-2))?.[0] ?? '';
    if (text.length >= CHUNK_BYTES / 2) {
      yield withLineFeeds(text.slice(0, text.length - kept.length));
      text = kept;
    }
    await sink.pause('reading', Math.min((done += chunk.length), bytes.size), bytes.size);
  }
  append();
  yield withLineFeeds(text);
}

async function readDecoded(bytes: Bytes, decoder: TextDecoder, sink: Sink): Promise<Table['source']['format']> {
  let format: Table['source']['format'] = 'csv';
  let json: JsonReader | undefined;
  let isFirst = true;
  for await (const piece of decode(bytes, decoder, sink)) {
    if (isFirst) ({ format } = sink.core.call('openText', utf8(unmarked(piece))));
    if (isFirst && format === 'json') json = (await import('./read-json.js')).jsonReader(bytes.size, sink);
    if (isFirst && format === 'jsonl') json = (await import('./read-json.js')).jsonLinesReader(sink);
    isFirst = false;
    if (json) json.add(piece);
    else sink.core.call('addText', utf8(unmarked(piece)));
  }
  await json?.finish();
  return format;
}

/** `known` is the encoding that the user or the file's first bytes name. */
export async function readText(bytes: Bytes, known: string | undefined, sink: Sink): Promise<Table['source']> {
  try {
    const encoding = known ?? 'utf-8';
    return { format: await readDecoded(bytes, new TextDecoder(encoding, { fatal: true }), sink), encoding };
  } catch (error) {
    if (known !== undefined || !(error instanceof WrongEncoding)) throw error;
    const encoding = await guess(error.evidence, sink.options.schema);
    const message = `the file is not UTF-8, so it is read as ${encoding}; if letters look wrong, set the option encoding`;
    if (!sink.warnings.some((other) => other.message === message))
      sink.warnings.push({ code: 'guessedEncoding', message });
    return { format: await readDecoded(bytes, new TextDecoder(encoding), sink), encoding };
  }
}

/** Each row of a small text file that is not empty, as it was written, with no search for a header and no types. */
export async function readCells(file: Blob): Promise<string[][]> {
  const [core, start] = await Promise.all([loadCore('tables'), bytesOf(file)]);
  const { encoding } = core.call('sniffFile', { start: start.subarray(0, 1024), size: file.size, depth: 0 });
  let text = new TextDecoder(encoding).decode(start);
  if (!encoding && text.includes('\ufffd')) text = new TextDecoder(await guess(start)).decode(start, { stream: true });
  return core.call('splitCells', utf8(unmarked(withLineFeeds(text))));
}
