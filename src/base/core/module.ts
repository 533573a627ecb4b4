// Calls into one of the core's wasm modules. core/abi/host.h is the other side.

import { type ErrorCode, HomegradError } from '../errors.js';
import type { CoreCommands } from './commands.js';
import { marshal, unmarshal } from './marshal.js';

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate(size: number): number;
  release(): void;
  call(text: number, size: number): void;
}

/** The core's wasm modules, each built from core/abi/<name>_module.cpp. */
export type CoreName = keyof CoreCommands;
export type CommandName<Name extends CoreName> = keyof CoreCommands[Name] & string;

type Part<Command, Key extends string> = Command extends Record<Key, infer Type> ? Type : never;
export type RequestOf<Name extends CoreName, Command extends CommandName<Name>> = Part<
  CoreCommands[Name][Command],
  'request'
>;
export type ReplyOf<Name extends CoreName, Command extends CommandName<Name>> = Part<
  CoreCommands[Name][Command],
  'reply'
>;
/** What follows a command's name: its request, if it has one. */
export type Arguments<Name extends CoreName, Command extends CommandName<Name>> = [RequestOf<Name, Command>] extends [
  never,
]
  ? []
  : [request: RequestOf<Name, Command>];

interface Envelope {
  value?: unknown;
  error?: { code: ErrorCode; message: string };
}

const WASI_NOT_SUPPORTED = 52;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class CoreModule<Name extends CoreName> {
  private exports!: Exports;
  /** The core writes only to name a broken invariant, just before it traps. */
  private lastWords = '';
  /** Gives the reply that the core has delivered. */
  private delivered: (() => Envelope) | undefined;

  private constructor() {}

  static async instantiate<Name extends CoreName>(module: WebAssembly.Module): Promise<CoreModule<Name>> {
    const core = new CoreModule<Name>();
    const instance = await WebAssembly.instantiate(module, core.importsFor(module));
    core.exports = instance.exports as unknown as Exports;
    core.exports._initialize();
    return core;
  }

  /** Runs a command, and throws the HomegradError that it reports. Arrays are copied both ways. */
  call<Command extends CommandName<Name>>(
    command: Command,
    ...request: Arguments<Name, Command>
  ): ReplyOf<Name, Command> {
    try {
      const text = `${command} ${marshal(request[0] ?? {}, (array) => this.store(array))}`;
      // A UTF-16 unit takes at most three bytes.
      const address = this.allocate(3 * text.length);
      this.exports.call(address, encoder.encodeInto(text, this.bytesAt(address, 3 * text.length)).written);
      const { value, error } = this.delivered?.() ?? {};
      if (error) throw new HomegradError(error.code, error.message);
      return value as ReplyOf<Name, Command>;
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      const reason = this.lastWords || cause.message;
      throw new HomegradError('internal', `homegrad's core stopped in ${command}: ${reason}`, { cause });
    } finally {
      this.lastWords = '';
      this.delivered = undefined;
      this.exports.release();
    }
  }

  private bytesAt(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size >>> 0);
  }

  private allocate(size: number): number {
    const address = size < 2 ** 31 ? this.exports.allocate(size) >>> 0 : 0;
    if (address === 0)
      throw new HomegradError('tooLarge', `${size} bytes do not fit in memory; use less data at a time`);
    return address;
  }

  private store({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.allocate(byteLength);
    this.bytesAt(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
  }

  private importsFor(module: WebAssembly.Module): WebAssembly.Imports {
    const deliver = (address: number, size: number): void => {
      try {
        const envelope = unmarshal(decoder.decode(this.bytesAt(address, size)), this.exports.memory.buffer) as Envelope;
        this.delivered = () => envelope;
      } catch (error) {
        // Thrown through the core, it would skip the core's destructors.
        this.delivered = () => {
          throw error;
        };
      }
    };
    const parseNumber = (address: number, size: number): number => Number(decoder.decode(this.bytesAt(address, size)));
    const normalize = (address: number, size: number, toLower: number, out: number, room: number): number => {
      const text = decoder.decode(this.bytesAt(address, size)).normalize();
      return encoder.encodeInto(toLower ? text.toLowerCase() : text, this.bytesAt(out, room)).written;
    };
    const write = (_file: number, vectors: number, _count: number, written: number): number => {
      const view = new DataView(this.exports.memory.buffer);
      const size = view.getUint32((vectors >>> 0) + 4, true);
      this.lastWords += decoder.decode(this.bytesAt(view.getUint32(vectors >>> 0, true), size));
      view.setUint32(written >>> 0, size, true);
      return 0;
    };
    const drawSecretly = (address: number, size: number): number => {
      crypto.getRandomValues(this.bytesAt(address, size));
      return 0;
    };
    const calls: Partial<Record<string, WebAssembly.ImportValue>> = { fd_write: write, random_get: drawSecretly };
    const system = Object.fromEntries(
      WebAssembly.Module.imports(module).map(({ name }) => [name, calls[name] ?? (() => WASI_NOT_SUPPORTED)]),
    );
    return { host: { deliver, parseNumber, normalize }, wasi_snapshot_preview1: system };
  }
}
