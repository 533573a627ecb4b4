// Finds the fit that `resume` goes on from. core/train/resume.h has the rules.

import type { FitRecord, StreamIdentity } from '../../base/core/commands.js';
import { HomegradError } from '../../base/errors.js';
import type { FitResult } from '../../base/types/results.js';
import { type FitArguments, memberOf } from '../arguments.js';
import type { ModelContext } from '../context.js';
import { withNumbers } from '../figures.js';
import { abortedError } from '../mutex.js';
import type { ModelMetadata } from '../metadata.js';
import { type FitIdentity, NO_CHUNKS, withChunk } from './identity.js';
import { Prefetcher } from './prefetcher.js';

export const readOnce = (cure: string): HomegradError =>
  new HomegradError('invalidData', `fit: an async iterable can be read only once; ${cure}`);

/** Throws in place of dropping an unfinished fit. */
export function resumesLatestFit(model: ModelContext, identity: FitIdentity, hasOtherChunks = false): boolean {
  // homegrad/data fits its encoding to the examples, so other ones come encoded in another way.
  const hasFittedEncoding = model.metadata.preprocessing?.['kind'] !== undefined;
  return model.live().core.call('resumesFit', { ...identity, hasOtherChunks, hasFittedEncoding });
}

/** The model's latest fit, if this one is to go on from it. */
export function findResumed(model: ModelContext, { json }: FitArguments, identity: FitIdentity): FitRecord | undefined {
  if (memberOf(json, 'resume') !== true || !resumesLatestFit(model, identity)) return undefined;
  return model.live().core.call('getState', {}).fit;
}

/** A stream is known by its first epoch. Gives `resumed` if that is the same, and nothing if a new fit may start. */
export async function checkFirstEpoch(
  model: ModelContext,
  data: unknown,
  { signal }: FitArguments,
  resumed: FitRecord,
): Promise<FitRecord | undefined> {
  const { options, fingerprint, progress } = resumed;
  if (!progress.stream || progress.epochs === 0 || (await givesAgain(model, data, progress.stream, signal)))
    return resumed;
  resumesLatestFit(model, { options, fingerprint }, true);
  if (typeof data === 'function') return undefined;
  throw readOnce('this one differs from that of the saved fit, so give a new one with resume set to false');
}

/** What a fit has given before it is resumed. */
export function resultOf(metadata: ModelMetadata, resumed: FitRecord | undefined): FitResult {
  if (!resumed) return { history: [], findings: [] };
  const { before, progress, privacy } = resumed;
  const history = metadata.history
    .filter(({ epoch }) => epoch > before && epoch <= before + progress.epochs)
    .map((metrics) => ({ ...structuredClone(metrics), epoch: metrics.epoch - before }));
  return {
    history,
    findings: [],
    ...(progress.bestEpoch > 0 && { bestEpoch: progress.bestEpoch }),
    ...(privacy !== undefined && { privacy: withNumbers({ ...privacy }) }),
  };
}

/** Reads a stream's first epoch, and says whether it is the `expected` one. */
async function givesAgain(
  { live, pause }: ModelContext,
  source: unknown,
  expected: StreamIdentity,
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const chunks = new Prefetcher(source, 0, pause, () => {
    live();
    if (signal?.aborted) throw abortedError(signal);
  });
  signal?.addEventListener('abort', pause.wake);
  try {
    for (let seen = NO_CHUNKS; seen.chunks <= expected.chunks;) {
      const item = await chunks.next();
      if (item.done) return seen.fingerprint === expected.fingerprint;
      seen = withChunk(live().core, seen, item.value);
    }
    return false;
  } finally {
    signal?.removeEventListener('abort', pause.wake);
    chunks.close();
  }
}
