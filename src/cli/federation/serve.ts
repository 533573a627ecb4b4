// After the rounds: serves the final model until the organiser closes the coordinator, and says who lacks it.

import { setTimeout as sleep } from 'node:timers/promises';
import type { RunningCoordinator } from '../../federation/server/index.js';
import { awaitedIn } from '../../federation/server/serving.js';
import type { FederationStatus, ParticipantSummary } from '../../federation/index.js';
import { count } from '../terminal.js';
import type { LiveLog } from './live.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const MOST_NAMES = 5;

export interface Serving {
  /** Nobody is expected to close it, unless an organiser's page has been opened. */
  isUnattended: boolean;
  /** The longest that it serves. */
  seconds?: number;
  interrupted: Promise<unknown>;
}

const nameOf = ({ id, name }: ParticipantSummary): string => `participant ${id} "${name}"`;

function describeServing(status: FederationStatus): string {
  const awaited = awaitedIn(status);
  const names = [...awaited.slice(0, MOST_NAMES).map(nameOf), ...(awaited.length > MOST_NAMES ? ['…'] : [])];
  const serving = `Serving the final model, which ${count(awaited.length, 'participant')} still ${awaited.length === 1 ? 'lacks' : 'lack'}: ${names.join(', ')}.`;
  const what = !status.hasModel ? status.message : awaited.length > 0 ? serving : 'Serving the final model.';
  return `${what} Close it with Ctrl-C or from the organiser's page.`;
}

export async function serve(coordinator: RunningCoordinator, serving: Serving, log: LiveLog): Promise<void> {
  const { isUnattended, seconds, interrupted } = serving;
  const ends = [interrupted, coordinator.closed];
  if (seconds !== undefined) {
    ends.push(coordinator.idle(), sleep(Math.min(1000 * seconds, LONGEST_TIMER_MS), null, { ref: false }));
  } else if (isUnattended) {
    ends.push(coordinator.idle().then(() => (coordinator.watched ? coordinator.closed : undefined)));
  }
  log.show(describeServing(coordinator.status()));
  const stopShowing = coordinator.onStatus((status) => log.show(describeServing(status)));
  await Promise.race(ends);
  stopShowing();
  log.show('');

  const { hasModel, participants } = coordinator.status();
  const unserved = participants.filter(({ served, state }) => hasModel && !served && state !== 'heldBack');
  for (const one of unserved) log.add(`Not served: ${nameOf(one)} (${one.state}) does not have the final model`);
  if (unserved.some(({ state }) => state !== 'removed')) log.add('The same command with --stay serves it again.');
}
