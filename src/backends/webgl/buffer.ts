// A tensor in a texture, with a second texture to ping-pong with if a kernel updates it in place.

import type { DeviceBuffer } from '../device.js';
import {
  disposedError,
  groupsPerRow,
  type HostArray,
  paddedParts,
  requireReadable,
  withoutPadding,
} from '../layout.js';
import type { BufferLayout } from '../program.js';
import type { Context } from './context.js';
import { readTexture } from './read.js';
import { Texture } from './texture.js';

export class TextureBuffer implements DeviceBuffer {
  /** Holds the current values. */
  front: Texture;
  private back: Texture | undefined;

  constructor(
    private readonly context: Context,
    private readonly live: Set<TextureBuffer>,
    readonly layout: BufferLayout,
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
    for (const { row, padded } of paddedParts(this.layout, data, firstRow)) {
      this.front.upload(padded, row * groupsPerRow(this.layout));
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
