// A coordinator's state on disk: one file, which holds the old state or the new one and never a part.
// It is a line of JSON, { format, version, port, sha256 }, and then the coordinator's own bytes.

import { createHash } from 'node:crypto';
import { mkdir, open, readFile, rename, rm, rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { HomegradError } from '../../base/errors.js';
import { storageFailure, unlessMissing } from '../../storage/failure.js';
import { lockFolder } from './lock.js';

const [FORMAT, VERSION] = ['homegrad-coordinator', 1];
const NEWLINE = 0x0a;

interface Saved {
  /** Left out until the server has listened. */
  port?: number;
  bytes: Uint8Array;
}

const digest = ({ port, bytes }: Saved): string =>
  createHash('sha256')
    .update(`${port ?? ''}\n`)
    .update(bytes)
    .digest('hex');

function decode(path: string, file: Buffer): Saved {
  const end = file.indexOf(NEWLINE);
  let header: { format?: unknown; version?: unknown; port?: number; sha256?: unknown } | null = null;
  try {
    header = JSON.parse(file.toString('utf8', 0, end)) as typeof header;
  } catch {
    // It is reported as damage below.
  }
  const { format, version, port, sha256 } = header ?? ({} as Record<string, undefined>);
  if (format === FORMAT && typeof version === 'number' && version > VERSION) {
    throw new HomegradError('unsupportedVersion', `${path} is from a later version of homegrad; update this one`);
  }
  const saved = { port, bytes: new Uint8Array(file.subarray(end + 1)) };
  if (format === FORMAT && version === VERSION && sha256 === digest(saved)) return saved;
  const cure = 'put back a copy of it, or start anew with the option folder';
  throw new HomegradError('invalidFile', `${path} is damaged, and has been left as it is; ${cure}`);
}

function fail(folder: string, cause: unknown): never {
  if (cause instanceof HomegradError) throw cause;
  return storageFailure(`cannot keep the coordinator's state in ${folder}`)(cause);
}

async function flush(path: string, flags: string, ...parts: (string | Uint8Array)[]): Promise<void> {
  const handle = await open(path, flags, 0o600);
  try {
    for (const part of parts) await handle.writeFile(part);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

export class FolderStore {
  private writes: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  private constructor(
    readonly folder: string,
    private saved: Saved | undefined,
    private readonly unlock: () => Promise<void>,
    private readonly isNew: boolean,
  ) {}

  /** Takes the folder for this process. Only the owner can read what it writes, which holds the links' secrets. */
  static async open(given: string): Promise<FolderStore> {
    const folder = resolve(given);
    let unlock: (() => Promise<void>) | undefined;
    try {
      const made = await mkdir(folder, { recursive: true, mode: 0o700 });
      unlock = await lockFolder(folder);
      const path = FolderStore.fileIn(folder);
      const file = await readFile(path).catch(unlessMissing);
      return new FolderStore(folder, file ? decode(path, file) : undefined, unlock, made !== undefined);
    } catch (cause) {
      await unlock?.();
      return fail(folder, cause);
    }
  }

  static fileIn(folder: string): string {
    return join(folder, 'coordinator.state');
  }

  get isEmpty(): boolean {
    return this.saved === undefined;
  }

  get port(): number | undefined {
    return this.saved?.port;
  }

  load(): Promise<Uint8Array | undefined> {
    return Promise.resolve(this.saved?.bytes);
  }

  save(bytes: Uint8Array): Promise<void> {
    return this.write(() => ({ port: this.port, bytes }));
  }

  /** The coordinator has saved by now, since its links must last. */
  async keepPort(port: number): Promise<void> {
    if (port !== this.port) await this.write(() => ({ port, bytes: this.saved?.bytes ?? new Uint8Array(0) }));
  }

  /** `forget` removes the state, and the folder if it was made for it. */
  async close({ forget = false } = {}): Promise<void> {
    this.isClosed = true;
    await this.writes;
    if (forget) await rm(FolderStore.fileIn(this.folder), { force: true }).catch(() => undefined);
    await this.unlock();
    if (forget && this.isNew) await rmdir(this.folder).catch(() => undefined);
  }

  private write(next: () => Saved): Promise<void> {
    if (this.isClosed) return Promise.reject(new HomegradError('disposed', 'the coordinator has been closed'));
    const done = this.writes.then(() => this.replace(next()));
    this.writes = done.catch(() => undefined);
    return done;
  }

  private async replace(saved: Saved): Promise<void> {
    const path = FolderStore.fileIn(this.folder);
    const draft = `${path}.tmp`;
    const header = JSON.stringify({ format: FORMAT, version: VERSION, port: saved.port, sha256: digest(saved) });
    try {
      await rm(draft, { force: true });
      await flush(draft, 'wx', `${header}\n`, saved.bytes);
      await rename(draft, path);
    } catch (cause) {
      await rm(draft, { force: true }).catch(() => undefined);
      return fail(this.folder, cause);
    }
    this.saved = saved;
    // This makes the new name outlast a power cut. Windows cannot open a folder.
    await flush(this.folder, 'r').catch(() => undefined);
  }
}
