// What tells one fit's examples and options from another's, so that only the same fit is resumed.

import { describeTensor, type FitArguments, memberOf } from '../arguments.js';
import type { FitIdentity, StreamIdentity, TrainingCore } from '../core.js';

/** How many of a tensor's first bytes its checksum covers. Some files know their data by that alone. */
const SAMPLE_BYTES = 1 << 14;
/** What the core takes in one call. Stored fingerprints depend on it. */
const PIECE_BYTES = 1 << 18;
const TENSORS = ['x', 'y', 'sampleWeights'];

export const NO_CHUNKS: StreamIdentity = { chunks: 0, fingerprint: 0 };

/** Its options are those that decide the result, and under `data` each tensor's shape, type and checksum. */
export function identify(core: TrainingCore, data: unknown, { json, validation }: FitArguments): FitIdentity {
  const describe = (set: unknown): unknown[] =>
    TENSORS.map((name) => {
      const sample = bytesOf(set, name).subarray(0, SAMPLE_BYTES);
      if (sample.length === 0) return null;
      return [describeTensor(memberOf(set, name), name, 'invalidData'), core.call('checksum', {}, sample).value];
    });
  // Even a count or a checksum of private examples would tell of them.
  const sets = memberOf(json, 'privacy') ? [] : [data, validation];
  return {
    options: { ...(json as object), resume: undefined, doctor: undefined, data: sets.flatMap(describe) },
    fingerprint: sets.reduce((earlier: number, set) => fingerprintOf(core, set, earlier), 0),
  };
}

export function withChunk(core: TrainingCore, { chunks, fingerprint }: StreamIdentity, chunk: unknown): StreamIdentity {
  return { chunks: chunks + 1, fingerprint: fingerprintOf(core, chunk, fingerprint) };
}

function fingerprintOf(core: TrainingCore, set: unknown, start: number): number {
  let earlier = start;
  for (const bytes of TENSORS.map((name) => bytesOf(set, name))) {
    for (let first = 0; first < bytes.length; first += PIECE_BYTES) {
      earlier = core.call('fingerprint', { earlier }, bytes.subarray(first, first + PIECE_BYTES)).value;
    }
  }
  return earlier;
}

function bytesOf(set: unknown, name: string): Uint8Array {
  const values = memberOf(memberOf(set, name), 'data');
  const isFilled = ArrayBuffer.isView(values) && values.byteLength > 0;
  return isFilled ? new Uint8Array(values.buffer, values.byteOffset, values.byteLength) : new Uint8Array();
}
