// What tells one fit's examples and options from another's, so that only the same fit is resumed.

import type { StreamIdentity } from '../../base/core/commands.js';
import type { RequestOf } from '../../base/core/module.js';
import { describeTensor, type FitArguments, memberOf } from '../arguments.js';
import type { TrainingCore } from '../core.js';
import { tensorsOf } from '../dataset.js';

/** How many of a tensor's first bytes its checksum covers. Some files know their data by that alone. */
const SAMPLE_BYTES = 1 << 14;
/** What the core takes in one call. Stored fingerprints depend on it. */
const PIECE_BYTES = 1 << 18;
/** Stored identities have a place for each of these, given or not. */
const PLAIN_TENSORS = ['x', 'y', 'sampleWeights'];

export type FitIdentity = RequestOf<'training', 'startFit'>['identity'];

export const NO_CHUNKS: StreamIdentity = { chunks: 0, fingerprint: 0 };

/** Its options are those that decide the result, and under `data` each tensor's shape, type and checksum. */
export function identify(core: TrainingCore, data: unknown, { json, validation }: FitArguments): FitIdentity {
  const describe = (set: unknown): unknown[] => {
    const given = tensorsOf(set).map(([path, tensor]) => [path.join('.'), tensor] as const);
    const places = new Map([...PLAIN_TENSORS.map((name) => [name, undefined] as const), ...given]);
    return [...places].map(([place, tensor]) => {
      const sample = bytesOf(tensor).subarray(0, SAMPLE_BYTES);
      if (sample.length === 0) return null;
      const description = [describeTensor(tensor, place, 'invalidData'), core.call('checksum', { bytes: sample })];
      return PLAIN_TENSORS.includes(place) ? description : [...description, place];
    });
  };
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
  for (const bytes of tensorsOf(set).map(([, tensor]) => bytesOf(tensor))) {
    for (let first = 0; first < bytes.length; first += PIECE_BYTES) {
      earlier = core.call('fingerprint', { earlier, bytes: bytes.subarray(first, first + PIECE_BYTES) });
    }
  }
  return earlier;
}

function bytesOf(tensor: unknown): Uint8Array {
  const values = memberOf(tensor, 'data');
  const isFilled = ArrayBuffer.isView(values) && values.byteLength > 0;
  return isFilled ? new Uint8Array(values.buffer, values.byteOffset, values.byteLength) : new Uint8Array();
}
