// The project file: a zip of project.json and the project's files, as files/0, files/1 and so on.

import { BlobReader, BlobWriter, type FileEntry, ZipReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { HomegradError } from 'homegrad';

import { STORED_KINDS } from '../base/project.js';
import type { Contents } from './database.js';

const FORMAT = 'homegrad-project';
/** Version 1 has one model, under a fixed name. It is read as it is. */
const VERSION = 2;
const MANIFEST = 'project.json';
const LIMITS = { bytes: 2 ** 31, manifestBytes: 2 ** 26, files: 100_000 };
const ZIP = { useWebWorkers: false, checkCrc32: true };

interface FileNote {
  name: string;
  type: string;
  /** The name that it had on the user's disk. */
  fileName?: string;
}

function checkSize(what: string, manifestBytes: number, bytes: number, files: number): void {
  const excess =
    (bytes > LIMITS.bytes && `${LIMITS.bytes / 2 ** 30} GiB`) ||
    (manifestBytes > LIMITS.manifestBytes && `${LIMITS.manifestBytes / 2 ** 20} MiB of settings`) ||
    (files > LIMITS.files && `${LIMITS.files} files`);
  if (excess) throw new HomegradError('tooLarge', `${what} holds more than a project file’s limit of ${excess}`);
}

export async function writeProjectFile({ kind, name, state = {}, files }: Contents): Promise<Blob> {
  const notes = Array.from(files, ([key, blob]): FileNote => {
    return { name: key, type: blob.type, fileName: blob instanceof File ? blob.name : undefined };
  });
  const manifest = new Blob([JSON.stringify({ format: FORMAT, version: VERSION, kind, name, state, files: notes })]);
  const blobs = [...files.values()];
  // The margin is for the zip's own records, so that whatever is written can be read.
  const bytes = [manifest, ...blobs].reduce((sum, { size }) => sum + size * 1.001 + 256, 0);
  checkSize(name, manifest.size, bytes, blobs.length);

  const zip = new ZipWriter(new BlobWriter('application/octet-stream'), ZIP);
  await zip.add(MANIFEST, new BlobReader(manifest));
  for (const [index, blob] of blobs.entries()) await zip.add(`files/${index}`, new BlobReader(blob));
  return zip.close();
}

/** Stops as soon as the entry gives more than it stated. */
async function inflate(entry: FileEntry | undefined, path: string): Promise<Blob> {
  if (!entry) throw new Error(`it has no ${path}`);
  const parts: Blob[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>): void => {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw new Error(`${path} is larger than it states`);
    parts.push(new Blob([chunk]));
  };
  await entry.getData(new WritableStream({ write }), ZIP);
  return new Blob(parts);
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isNote = (note: unknown): note is FileNote =>
  isObject(note) && [note.name, note.type, note.fileName ?? ''].every((text) => typeof text === 'string');

async function listZip(file: File): Promise<Map<string, FileEntry>> {
  const entries = new Map<string, FileEntry>();
  let [bytes, count] = [0, 0];
  checkSize(file.name, 0, file.size, 0);
  for await (const entry of new ZipReader(new BlobReader(file), ZIP).getEntriesGenerator()) {
    bytes += entry.uncompressedSize;
    checkSize(file.name, entry.filename === MANIFEST ? entry.uncompressedSize : 0, bytes, count++);
    if (!entry.directory) entries.set(entry.filename, entry);
  }
  return entries;
}

async function manifestOf(entries: Map<string, FileEntry>): Promise<Record<string, unknown>> {
  const manifest: unknown = JSON.parse(await (await inflate(entries.get(MANIFEST), MANIFEST)).text());
  if (!isObject(manifest) || manifest.format !== FORMAT) throw new Error(`its ${MANIFEST} is another program’s`);
  return manifest;
}

export const hasManifest = (file: File): Promise<boolean> =>
  listZip(file)
    .then(manifestOf)
    .then(Boolean, () => false);

async function read(file: File): Promise<Contents> {
  const entries = await listZip(file);
  const manifest = await manifestOf(entries);
  const { version, name, state, files: notes } = manifest;
  const newer = (what: string): HomegradError =>
    new HomegradError('unsupportedVersion', `${file.name} is from a newer studio (${what}); update this one`);
  if (typeof version === 'number' && version > VERSION) throw newer(`version ${version}, where this reads ${VERSION}`);
  const isSound = typeof name === 'string' && isObject(state) && Array.isArray(notes) && notes.every(isNote);
  if ((version !== 1 && version !== VERSION) || typeof manifest.kind !== 'string' || !isSound)
    throw new Error(`${MANIFEST} is incomplete`);
  const kind = STORED_KINDS.find((known) => known === manifest.kind);
  if (!kind) throw newer(`a project of the kind "${manifest.kind.slice(0, 40)}"`);

  const files = new Map<string, Blob>();
  for (const [index, { name: key, type, fileName }] of notes.entries()) {
    const blob = await inflate(entries.get(`files/${index}`), `files/${index}`);
    files.set(key, fileName ? new File([blob], fileName, { type }) : new Blob([blob], { type }));
  }
  return { kind, name: name.trim() || file.name, state, files };
}

/** Reads and checks all of the file before anything is stored. */
export async function readProjectFile(file: File): Promise<Contents> {
  try {
    return await read(file);
  } catch (cause) {
    if (cause instanceof HomegradError) throw cause;
    const message = `${file.name} is damaged or is not a project file (${(cause as Error).message}); export it again`;
    throw new HomegradError('invalidFile', message, { cause });
  }
}
