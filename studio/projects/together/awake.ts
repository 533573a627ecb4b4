// Keeps the screen on, since a phone that sleeps drops out of the rounds.

import { useEffect } from 'preact/hooks';

/** A browser may lack the lock or refuse it, as on a low battery. It takes the lock back whenever the tab is hidden. */
export function useAwake(isWanted: boolean): void {
  useEffect(() => {
    const { wakeLock } = navigator as Partial<Navigator>;
    if (!isWanted || !wakeLock) return undefined;
    let held: Promise<WakeLockSentinel | undefined> | undefined;
    const release = (): void => void held?.then((lock) => lock?.release());
    const hold = (): void => {
      release();
      if (!document.hidden) held = wakeLock.request('screen').catch(() => undefined);
    };
    hold();
    document.addEventListener('visibilitychange', hold);
    return () => {
      document.removeEventListener('visibilitychange', hold);
      release();
    };
  }, [isWanted]);
}
