// Calls into one of the core's wasm modules. core/abi/abi.h is the other side.

import { type ErrorCode, HomegradError } from '../errors.js';

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  addBlob(size: number): number;
  call(): number;
  release(): void;
}

export interface Reply<T> {
  value: T;
  blobs: Uint8Array<ArrayBuffer>[];
}

const WASI_NOT_SUPPORTED = 52;

export class CoreModule {
  private constructor(
    private readonly exports: Exports,
    private readonly lastWords: string[],
  ) {}

  static async instantiate(module: WebAssembly.Module): Promise<CoreModule> {
    // The core writes only to name a broken invariant, just before it traps.
    const lastWords: string[] = [];
    const write = (_file: number, vectors: number, _count: number, written: number): number => {
      const view = new DataView(exports.memory.buffer);
      const size = view.getUint32((vectors >>> 0) + 4, true);
      lastWords.push(new TextDecoder().decode(new Uint8Array(view.buffer, view.getUint32(vectors >>> 0, true), size)));
      view.setUint32(written >>> 0, size, true);
      return 0;
    };
    const drawSecretly = (address: number, size: number): number => {
      crypto.getRandomValues(new Uint8Array(exports.memory.buffer, address >>> 0, size));
      return 0;
    };
    const calls: Partial<Record<string, WebAssembly.ImportValue>> = { fd_write: write, random_get: drawSecretly };
    const system = Object.fromEntries(
      WebAssembly.Module.imports(module).map(({ name }) => [name, calls[name] ?? (() => WASI_NOT_SUPPORTED)]),
    );
    const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
    const exports = instance.exports as unknown as Exports;
    exports._initialize();
    return new CoreModule(exports, lastWords);
  }

  /** Runs a command, and throws the HomegradError that it reports. Blobs are copied both ways. */
  call<T>(command: string, request: unknown = {}, blobs: readonly ArrayBufferView[] = []): Reply<T> {
    const encoder = new TextEncoder();
    try {
      for (const blob of [encoder.encode(command), encoder.encode(JSON.stringify(request)), ...blobs]) this.send(blob);
      const [json, ...rest] = this.receive(this.exports.call() >>> 0);
      const reply = JSON.parse(new TextDecoder().decode(json)) as {
        value: T;
        error?: { code: ErrorCode; message: string };
      };
      if (reply.error) throw new HomegradError(reply.error.code, reply.error.message);
      return { value: reply.value, blobs: rest };
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      const reason = this.lastWords.splice(0).join('') || cause.message;
      throw new HomegradError('internal', `homegrad's core stopped in ${command}: ${reason}`, { cause });
    } finally {
      this.exports.release();
    }
  }

  private send(blob: ArrayBufferView): void {
    const address = blob.byteLength < 2 ** 31 ? this.exports.addBlob(blob.byteLength) >>> 0 : 0;
    if (address === 0) {
      throw new HomegradError('tooLarge', `${blob.byteLength} bytes do not fit in memory; use less data at a time`);
    }
    new Uint8Array(this.exports.memory.buffer).set(
      new Uint8Array(blob.buffer, blob.byteOffset, blob.byteLength),
      address,
    );
  }

  private receive(table: number): Uint8Array<ArrayBuffer>[] {
    const view = new DataView(this.exports.memory.buffer);
    const word = (index: number): number => view.getUint32(table + 4 * index, true);
    return Array.from({ length: word(0) }, (_, i) =>
      new Uint8Array(view.buffer, word(1 + 2 * i), word(2 + 2 * i)).slice(),
    );
  }
}
