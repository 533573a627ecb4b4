// What the organiser's terminal shows: who comes and goes, and each round with its scores.

import type { FederationStatus, ParticipantSummary, RoundRecord } from '../../federation/index.js';
import { count } from '../terminal.js';
import type { LiveLog } from './live.js';
import { describeScore } from './words.js';

const ABSENCES: Partial<Record<ParticipantSummary['state'], string>> = {
  offline: 'is offline',
  stalled: 'missed the deadline',
  spent: 'has spent its privacy budget',
  heldBack: 'is held back',
  left: 'left',
  removed: 'was removed',
};

function describeRound(
  { round, chosen, participants, examples, seconds, score, test }: RoundRecord,
  rounds: number,
): string {
  const figures = [
    `${participants} of ${count(chosen, 'participant')}, ${count(examples, 'example')}, ${seconds.toFixed(1)} s`,
    ...(score ? [`held-out ${describeScore(score)}`] : []),
    ...(test ? [`test ${describeScore(test)}`] : []),
  ];
  return `round ${String(round).padStart(String(rounds).length)}/${rounds}: ${figures.join('; ')}`;
}

function changes(before: ParticipantSummary | undefined, now: ParticipantSummary): string[] {
  const [was, is] = [before && ABSENCES[before.state], ABSENCES[now.state]];
  return [
    ...(before ? [] : ['joined']),
    ...(was === is || now.served ? [] : [is ?? 'is back']),
    ...(now.refused > (before?.refused ?? 0) ? [`sent what was refused: ${now.lastRefusal}`] : []),
  ];
}

/** Gives the listener for each status. What `first` holds has happened before, and is not told again. */
export function watcher(log: LiveLog, first: FederationStatus): (status: FederationStatus) => void {
  const known = new Map(first.participants.map((one) => [one.id, one]));
  let told = first.history.length;
  const warned = new Set<string>();
  return ({ task, phase, message, participants, history, warnings }) => {
    for (const warning of warnings.filter((one) => !warned.has(one.message))) {
      warned.add(warning.message);
      log.add(`Warning: ${warning.message}`);
    }
    for (const one of participants) {
      for (const change of changes(known.get(one.id), one)) log.add(`participant ${one.id} "${one.name}" ${change}`);
      known.set(one.id, one);
    }
    const isOver = phase === 'finished' || phase === 'stopped' || phase === 'failed';
    // The participants' score of a round comes with their next updates.
    const awaitsScore = !isOver && !task.privacy && task.data.test !== 0 && !history.at(-1)?.score;
    while (told < history.length - Number(awaitsScore)) log.add(describeRound(history[told++], task.rounds));
    if (!isOver) log.show(message);
  };
}
