// A frame: a mark and a version, a JSON header, and a payload of bytes. Messages and the stored file share it.

export interface Format {
  /** Three letters. */
  mark: string;
  version: number;
  /** The earliest version that is read too. */
  oldest?: number;
  /** The error for bytes that are not such a frame. */
  damaged(problem: string): Error;
  /** The error for another version. */
  other(version: number): Error;
}

const PREFIX_BYTES = 8;

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

export function joinBytes(parts: readonly ArrayBufferView[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(bytesOf(part), offset);
    offset += part.byteLength;
  }
  return bytes;
}

/** A copy, since a payload may start at any offset. */
export const floatsOf = (bytes: Uint8Array): Float32Array<ArrayBuffer> =>
  new Float32Array(new Uint8Array(bytes).buffer);

export function writeFrame(
  format: Format,
  header: object,
  payload: readonly ArrayBufferView[],
): Uint8Array<ArrayBuffer> {
  const encoder = new TextEncoder();
  const json = encoder.encode(JSON.stringify(header));
  return joinBytes([
    encoder.encode(format.mark),
    Uint8Array.of(format.version),
    Uint32Array.of(json.length),
    json,
    ...payload,
  ]);
}

/** The payload is a view of the frame. */
export function readFrame(
  format: Format,
  frame: Uint8Array,
): { version: number; header: Record<string, unknown>; payload: Uint8Array } {
  if (frame.length < PREFIX_BYTES || String.fromCharCode(...frame.subarray(0, 3)) !== format.mark) {
    throw format.damaged(`it does not start with ${format.mark} and a version`);
  }
  const version = frame[3];
  if (version > format.version || version < (format.oldest ?? format.version)) throw format.other(version);
  const end = PREFIX_BYTES + new DataView(frame.buffer, frame.byteOffset).getUint32(4, true);
  if (end > frame.length) throw format.damaged('it ends within its header');
  let header: unknown;
  try {
    header = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(frame.subarray(PREFIX_BYTES, end)));
  } catch {
    throw format.damaged('its header is not JSON');
  }
  if (typeof header !== 'object' || header === null || Array.isArray(header)) {
    throw format.damaged('its header is not an object');
  }
  return { version, header: header as Record<string, unknown>, payload: frame.subarray(end) };
}
