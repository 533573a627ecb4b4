// When nobody needs a coordinator any more.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Coordinator } from '../coordinator/coordinator.js';
import type { FederationStatus, ParticipantSummary } from '../types.js';
import type { Sockets } from './sockets.js';

const PAUSE_MS = 100;
/** An organiser's page that is reloading is back within this. */
const RELOAD_MS = 10_000;

const GONE: readonly ParticipantSummary['state'][] = ['left', 'removed', 'heldBack'];

/** Those who lack the final model, and can be expected to come for it. */
export const awaitedIn = ({ hasModel, participants }: FederationStatus): ParticipantSummary[] =>
  hasModel ? participants.filter(({ served, state }) => !served && !GONE.includes(state)) : [];

/** Resolves once nobody is awaited or connected, or the coordinator is closed. */
export async function untilIdle(coordinator: Coordinator, sockets: Sockets, isClosed: () => boolean): Promise<void> {
  while (!isClosed()) {
    const isQuiet = sockets.isEmptyFor(coordinator.watched ? RELOAD_MS : 0);
    if (isQuiet && awaitedIn(coordinator.status()).length === 0) return;
    await sleep(PAUSE_MS);
  }
}
