// The worker's copies of a caller's arrays. They are freed by hand, since a busy or idle worker rarely collects garbage.

const copies = new WeakSet<ArrayBufferLike>();

/** Notes buffers that nobody outside the library can see. */
export function adoptCopies(buffers: readonly ArrayBuffer[]): void {
  for (const buffer of buffers) copies.add(buffer);
}

/** Frees a buffer at once, if it is such a copy. Engines from before 2024 cannot, and leave it to the collector. */
export function freeCopy(buffer: ArrayBufferLike): void {
  if (copies.delete(buffer) && buffer.byteLength > 0) (buffer as { transfer?(length: number): unknown }).transfer?.(0);
}

/** Frees the copies in a data set that is on the device and will not be uploaded again. */
export function freeUploaded(dataset: unknown): void {
  for (const member of Object.values(dataset ?? {}) as unknown[]) {
    if (typeof member !== 'object' || !member || Array.isArray(member) || ArrayBuffer.isView(member)) continue;
    // A member is a tensor, or holds tensors by name.
    for (const tensor of [member, ...(Object.values(member) as unknown[])] as ({ data?: unknown } | undefined)[]) {
      if (ArrayBuffer.isView(tensor?.data)) freeCopy(tensor.data.buffer);
    }
  }
}
