// A tensor in a texture, with a second texture to ping-pong with if a kernel updates it in place.

import type { DeviceBuffer } from '../device.js';
import {
  disposedError,
  groupsPerRow,
  type HostArray,
  padRows,
  requireReadable,
  rowsToWrite,
  strideOf,
  withoutPadding,
} from '../layout.js';
import type { Layout } from '../program.js';
import type { Context } from './context.js';
import { readTexture } from './read.js';
import { Texture } from './texture.js';

/** Rows go up this many elements at a time, which bounds the copies that we and the browser make of a data set. */
const UPLOAD_ELEMENTS = 2 ** 20;

export class TextureBuffer implements DeviceBuffer {
  /** Holds the current values. */
  front: Texture;
  private back: Texture | undefined;

  constructor(
    private readonly context: Context,
    private readonly live: Set<TextureBuffer>,
    readonly layout: Layout,
  ) {
    this.front = new Texture(context, layout);
    live.add(this);
  }

  /** The texture that is not in front, made on first use. */
  spare(): Texture {
    return (this.back ??= new Texture(this.context, this.layout));
  }

  swap(): void {
    const spare = this.spare();
    this.back = this.front;
    this.front = spare;
  }

  write(data: HostArray, firstRow = 0): void {
    this.requireLive();
    const { layout } = this;
    const rows = rowsToWrite(layout, data, firstRow);
    const stride = strideOf(layout);
    const Texels = layout.type === 'uint8' ? Uint8Array : Float32Array;
    const partRows = Math.min(rows, Math.ceil(UPLOAD_ELEMENTS / stride));
    const padded = data instanceof Texels && stride === layout.columns ? undefined : new Texels(partRows * stride);
    for (let row = 0; row < rows; row += partRows) {
      const count = Math.min(partRows, rows - row);
      const part = data.subarray(row * layout.columns, (row + count) * layout.columns);
      if (padded) padRows(layout, part, padded);
      const texels = padded?.subarray(0, count * stride) ?? (part as Float32Array | Uint8Array);
      this.front.upload(texels, (firstRow + row) * groupsPerRow(layout));
    }
  }

  async read(): Promise<Float32Array<ArrayBuffer>> {
    this.requireLive();
    requireReadable(this.layout);
    return withoutPadding(this.layout, await readTexture(this.context, this.front));
  }

  dispose(): void {
    if (!this.live.delete(this)) return;
    this.front.dispose();
    this.back?.dispose();
  }

  private requireLive(): void {
    if (!this.live.has(this)) throw disposedError('buffer');
    this.context.requireAlive();
  }
}
