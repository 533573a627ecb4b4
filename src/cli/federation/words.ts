// How both commands word tasks, scores and the library's errors.

import type { CheckedTask, RoundScore } from '../../federation/index.js';
import { HomegradError } from '../../index.js';
import { Failure } from '../failure.js';
import { count, printable, withFlagNames } from '../terminal.js';

const STRATEGIES = { fedAvg: 'FedAvg', fedProx: 'FedProx', fedAdam: 'FedAdam', trimmedMean: 'a trimmed mean' };

const PLAIN = [
  "Plain:       the coordinator reads each participant's update and figures, apart from the others'",
  "             with two participants in a round, each can work out the other's update",
];

export function describeScore({ loss, accuracy, r2 }: Pick<RoundScore, 'loss' | 'accuracy' | 'r2'>): string {
  if (accuracy !== undefined) return `accuracy ${(100 * accuracy).toFixed(1)}%`;
  return r2 === undefined ? `loss ${loss.toFixed(4)}` : `R² ${r2.toFixed(3)}`;
}

function describeData({ data }: CheckedTask): string {
  if (data.kind !== 'table') return data.kind === 'photos' ? 'photos, in a folder for each class' : 'arrays';
  const names = data.columns?.map(({ name }) => name).filter((name) => name !== data.target);
  return `a table, to predict "${data.target}"${names ? ` from ${names.join(', ')}` : ''}`;
}

/** Whoever wrote the task gets one indented line for each of its texts, and so cannot pass one off as ours. */
export function describeTask(task: CheckedTask): string {
  const { title, description, rounds, strategy, quorum, secure, privacy } = task;
  const protection = [
    ...(secure ? ['secure aggregation'] : []),
    ...(privacy ? [`differential privacy at epsilon ${privacy.epsilon} and delta ${privacy.delta}`] : []),
  ];
  return [
    `Task:        ${title}`,
    ...(description ? [`             ${description}`] : []),
    `Data:        ${describeData(task)}`,
    `Training:    ${count(rounds, 'round')} of ${STRATEGIES[strategy.type]}, with at least ${count(quorum, 'participant')}`,
    `Protection:  ${protection.join(', and ') || 'none'}`,
    ...(secure ? [] : PLAIN),
  ]
    .map(printable)
    .join('\n');
}

/** Runs `work`, and names flags where the library names options. The other side may have written the message. */
export async function inFlags<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof HomegradError)) throw error;
    const message = error.message
      .replace('the option tls', '--cert and --key')
      .replace('the option autoStart', '--start-at')
      .replace(/set the quorum to (\d+)/, 'give --quorum $1');
    throw new Failure(printable(withFlagNames(message)));
  }
}
