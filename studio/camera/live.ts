// Answers for a moving picture, one frame at a time.

import { type Signal, useSignal } from '@preact/signals';
import { useLayoutEffect } from 'preact/hooks';

export const sleep = (milliseconds: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, milliseconds));

const FRAME_MILLISECONDS = 40;

/**
 * Calls `answer` over and over, if there is one, until `inputs` change or the component goes. A call starts only once
 * the one before has ended, and none starts in a hidden tab. A failure ends it.
 */
export function useLive<T>(
  answer: (() => Promise<T>) | undefined,
  inputs: readonly unknown[],
): { latest: Signal<T | undefined>; error: Signal<unknown> } {
  const [latest, error] = [useSignal<T | undefined>(undefined), useSignal<unknown>(undefined)];
  // Before the page is painted, so that one model's answer is never shown under another's labels.
  useLayoutEffect(() => {
    latest.value = error.value = undefined;
    if (!answer) return undefined;
    let wanted = true;
    const next = async (): Promise<void> => {
      if (!wanted) return;
      const [result] = await Promise.all([answer(), sleep(FRAME_MILLISECONDS)]);
      keep(latest, result);
      requestAnimationFrame(go);
    };
    const keep = <V>(place: Signal<V>, value: V): void => void (wanted && (place.value = value));
    const go = (): void => void next().catch((cause: unknown) => keep(error, cause));
    go();
    return () => void (wanted = false);
  }, inputs);
  return { latest, error };
}
