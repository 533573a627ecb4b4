// Runs one fit and saves it as it goes: at intervals, when the page is hidden, and when it ends or is aborted.

import { HomegradError } from '../../base/errors.js';
import type { ModelData, DataStream, AnyModel } from '../../base/types/model.js';
import type { FitResult } from '../../base/types/results.js';
import type { FitOptions } from '../../base/types/training.js';

/** A slow save stretches the interval to this many times its own length. */
const TRAINING_PER_SAVE = 9;

export interface Keeping {
  save: () => Promise<void>;
  /** Zero saves as often as it can. */
  everySeconds: number;
  onSave?: () => void;
  onError?: (error: HomegradError) => void;
}

export async function fitAndKeep(
  model: AnyModel,
  data: ModelData | DataStream<ModelData>,
  options: FitOptions,
  { save, everySeconds, onSave, onError }: Keeping,
): Promise<FitResult> {
  let due = performance.now() + 1000 * everySeconds;
  let started = false;
  let saving: Promise<void> | undefined;
  /** It ends the fit at the next report. */
  let failure: { error: unknown } | undefined;

  const saveAndTell = async (): Promise<void> => {
    const began = performance.now();
    try {
      await save();
    } catch (error) {
      if (!(error instanceof HomegradError)) throw error;
      if (!onError) throw error;
      onError(error);
      return;
    } finally {
      const now = performance.now();
      due = now + (everySeconds && Math.max(1000 * everySeconds, TRAINING_PER_SAVE * (now - began)));
    }
    onSave?.();
  };
  const startSaving = (): void => {
    saving ??= saveAndTell()
      .catch((error: unknown) => void (failure ??= { error }))
      .finally(() => (saving = undefined));
  };
  const onProgress: FitOptions['onProgress'] = (progress) => {
    if (failure) throw failure.error;
    started = true;
    options.onProgress?.(progress);
    if (performance.now() >= due) startSaving();
  };
  // A hidden page may be frozen or discarded with no further event.
  const page = typeof document === 'undefined' ? undefined : document;
  const onHidden = (): void => {
    if (started && page?.hidden) startSaving();
  };

  page?.addEventListener('visibilitychange', onHidden);
  const outcome = await model.fit(data, { ...options, onProgress }).then(
    (result) => ({ result }),
    (error: unknown) => ({ error }),
  );
  page?.removeEventListener('visibilitychange', onHidden);
  await saving;
  // After any other failure, the last checkpoint is a better place to go on from than the model is.
  const isAbort = 'error' in outcome && outcome.error instanceof HomegradError && outcome.error.code === 'aborted';
  if ('result' in outcome || (isAbort && started)) await saveAndTell();
  if ('error' in outcome) throw outcome.error;
  return outcome.result;
}
