// Decodes with jSquash's builds of MozJPEG, libwebp and Rust's png, where there is no browser or it would drop bits.

import { locate } from '../../base/core/files.js';
import { nodeModule } from '../../base/core/node.js';
import { HomegradError } from '../../index.js';
import { undecodable } from './pixels.js';
import type { RgbaImage } from './types.js';

/** Red, green, blue and alpha, of 16 bits if those were asked for. */
type Decoded = Omit<RgbaImage, 'data'> & { data: RgbaImage['data'] | Uint16Array };
type Decoder = (file: ArrayBuffer, isDeep: boolean) => Promise<Decoded>;
/** The declarations of these two leave out the form that takes a compiled module. */
type Start = (module: WebAssembly.Module, options: object) => Promise<void>;

const QUIET = { print: () => undefined, printErr: () => undefined };

async function compile(file: URL): Promise<WebAssembly.Module> {
  const url = new URL(locate(file));
  const files = url.protocol === 'file:' ? nodeModule('node:fs/promises') : undefined;
  return WebAssembly.compile(files ? await files.readFile(url) : await (await fetch(url)).arrayBuffer());
}

const LOADERS: Record<string, (() => Promise<Decoder>) | undefined> = {
  async jpeg() {
    const codec = await import('@jsquash/jpeg/decode.js');
    await (codec.init as Start)(await compile(new URL('./mozjpeg_dec.wasm', import.meta.url)), QUIET);
    return (file) => codec.default(file);
  },
  async png() {
    const codec = await import('@jsquash/png/decode.js');
    await codec.init(await compile(new URL('./squoosh_png_bg.wasm', import.meta.url)));
    return async (file, isDeep) => {
      if (!isDeep) return codec.decode(file);
      const image = await codec.decode(file, { bitDepth: 16 });
      const { width, height, data } = image;
      image.free();
      return { width, height, data };
    };
  },
  async webp() {
    const codec = await import('@jsquash/webp/decode.js');
    await (codec.init as Start)(await compile(new URL('./webp_dec.wasm', import.meta.url)), QUIET);
    return (file) => codec.default(file);
  },
};

const loaded = new Map<string, Promise<Decoder>>();

/** The file must fill its buffer. */
export async function decode(file: Uint8Array<ArrayBuffer>, format: string, isDeep = false): Promise<Decoded> {
  const loading = loaded.get(format) ?? LOADERS[format]?.();
  if (!loading) throw undecodable(format);
  loaded.set(format, loading);
  const decoder = await loading.catch((cause: unknown) => {
    loaded.delete(format);
    const message = `could not load the ${format} decoder (${String(cause)}); keep all of homegrad's dist folder`;
    throw new HomegradError('backendUnavailable', message, { cause });
  });
  try {
    return await decoder(file.buffer, isDeep);
  } catch (cause) {
    // A decoder that gives up keeps the memory that it held, so the JPEG and WebP ones are started anew.
    loaded.delete(format);
    throw undecodable(format, cause);
  }
}
