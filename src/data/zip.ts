// Opens zip archives, without holding them in memory and without inflating more than the caller allows.

import { BlobReader, type FileEntry, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';

import { HomegradError } from '../base/errors.js';

export interface ZipEntry {
  /** The path inside the archive, with forward slashes. */
  name: string;
  /** Its inflated size. An entry that gives more or less than this is refused as damaged. */
  size: number;
  bytes(): Promise<Uint8Array<ArrayBuffer>>;
  chunks(): AsyncIterable<Uint8Array<ArrayBuffer>>;
}

export interface ZipLimits {
  /** The most that all entries together may inflate to. */
  maxBytes: number;
  maxEntries?: number;
}

const OPTIONS = { useWebWorkers: false, checkCrc32: true };

function damaged(what: string, cause: unknown): HomegradError {
  if (cause instanceof HomegradError) return cause;
  const reason = cause instanceof Error && cause.message ? ` (${cause.message})` : '';
  return new HomegradError('invalidFile', `${what} is truncated or damaged${reason}; save or copy it again`, { cause });
}

async function* inflate(entry: FileEntry): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  if (entry.encrypted) {
    throw new HomegradError('invalidFile', `${entry.filename} in the zip has a password; save the zip without one`);
  }
  let pipe: TransformStreamDefaultController | undefined;
  const { readable, writable } = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    start: (controller) => void (pipe = controller),
  });
  const written = entry.getData(writable, OPTIONS);
  written.catch((error: unknown) => pipe?.error(error));
  const reader = readable.getReader();
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      if (size > entry.uncompressedSize) throw new Error(`it inflates past its stated ${entry.uncompressedSize} bytes`);
      yield next.value;
    }
    await written;
    if (size < entry.uncompressedSize) throw new Error(`it ends before its stated ${entry.uncompressedSize} bytes`);
  } catch (cause) {
    throw damaged(`${entry.filename} in the zip`, cause);
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

async function inflateWhole(entry: FileEntry): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(entry.uncompressedSize);
  let filled = 0;
  for await (const chunk of inflate(entry)) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}

async function listFiles(file: Blob, maxEntries: number): Promise<FileEntry[]> {
  const files: FileEntry[] = [];
  let count = 0;
  try {
    for await (const entry of new ZipReader(new BlobReader(file), OPTIONS).getEntriesGenerator()) {
      if (++count > maxEntries) {
        throw new HomegradError('tooLarge', `the zip has more than ${maxEntries} entries; use a part of it`);
      }
      if (!entry.directory) files.push(entry);
    }
  } catch (cause) {
    throw damaged('the zip', cause);
  }
  return files;
}

/** Windows writes names in its own code page, and does not say which. One of them may pass for UTF-8 by chance. */
async function decodeNames(files: FileEntry[]): Promise<void> {
  const unmarked = files.filter((entry) => !entry.bitFlag?.languageEncodingFlag && !entry.extraFieldUnicodePath);
  if (unmarked.every((entry) => entry.filenameUTF8 || entry.rawFilename.every((byte) => byte < 128))) return;
  const lines = await new Blob(unmarked.flatMap((entry) => [entry.rawFilename.slice(), '\n'])).arrayBuffer();
  const encoding = await (await import('./encoding.js')).guessNameEncoding(new Uint8Array(lines));
  const decoder = encoding && new TextDecoder(encoding);
  if (decoder) for (const entry of unmarked) entry.filename = decoder.decode(entry.rawFilename);
}

/** Lists an archive's files, leaving out hidden ones and those that macOS adds. Nothing is inflated yet. */
export async function openZip(file: Blob, { maxBytes, maxEntries = 200_000 }: ZipLimits): Promise<ZipEntry[]> {
  const files = await listFiles(file, maxEntries);
  await decodeNames(files);
  let total = 0;
  return files.flatMap((entry) => {
    const name = entry.filename.replaceAll('\\', '/').replace(/^\.\//, '');
    if (/(^|\/)(__MACOSX\/|\.|$)/.test(name)) return [];
    if ((total += entry.uncompressedSize) > maxBytes) {
      const limit = `${Math.round(maxBytes / 2 ** 20)} MiB`;
      throw new HomegradError('tooLarge', `the zip inflates past the limit of ${limit} at ${name}; use a part of it`);
    }
    return [{ name, size: entry.uncompressedSize, bytes: () => inflateWhole(entry), chunks: () => inflate(entry) }];
  });
}
