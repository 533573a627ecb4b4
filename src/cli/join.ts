// `homegrad join`: takes part in a federation with data on this machine, and writes the shared model.

import { join as joinPath } from 'node:path';
import {
  type LocalScores,
  openInvitation,
  type Participation,
  type ParticipationStatus,
  type Site,
} from '../federation/index.js';
import { HomegradError } from '../index.js';
import { openBudget } from '../privacy/index.js';
import { defineCommand } from './command.js';
import { at, Failure, usageError } from './failure.js';
import { askConsent, describeDisclosure } from './federation/consent.js';
import { interruption } from './federation/interruption.js';
import { LiveLog } from './federation/live.js';
import { budgetNameOf, identityOf, stateFolder } from './federation/membership.js';
import { describeScore, describeTask, inFlags } from './federation/words.js';
import { backendFlag, jsonFlag, optional, positiveFlag, textFlag, threadsFlag } from './flags.js';
import { prepareModelFile } from './model-file.js';
import { siteDataAt, siteFlags } from './site-data.js';
import { withFlagNames } from './table-input.js';
import { count, note, print, printable } from './terminal.js';

const describeScores = ({ shared, alone }: LocalScores): string =>
  `shared model ${describeScore(shared)}${alone ? `, yours alone ${describeScore(alone)}` : ''}`;

const describeSpending = ({ privacy }: ParticipationStatus): string =>
  privacy ? `epsilon ${privacy.spent.toFixed(2)} of ${privacy.epsilon} spent` : '';

/** Gives the listener for each status. The site's own warnings have been shown. */
function watcher(log: LiveLog, hasAlone: boolean, site: Site): (status: ParticipationStatus) => void {
  let toldRound = -1;
  const told = new Set(site.warnings.map(({ message }) => message));
  return (status) => {
    const { phase, history, rounds, warnings } = status;
    const isOver = ['finished', 'left', 'removed', 'failed'].includes(phase);
    for (const { message } of warnings) {
      if (!told.has(message)) log.add(`Warning: ${withFlagNames(message)}`);
      told.add(message);
    }
    for (const scores of history) {
      if (scores.round <= toldRound || (hasAlone && !scores.alone && !isOver && scores === history.at(-1))) continue;
      toldRound = scores.round;
      log.add(`round ${String(toldRound).padStart(String(rounds).length)}/${rounds}: ${describeScores(scores)}`);
    }
    log.show(isOver ? '' : [status.message, describeSpending(status)].filter(Boolean).join(' · '));
  };
}

/** Gives nothing if no trained weights have come. The first are random, and must not replace a model that is there. */
async function modelFileOf(participation: Participation): Promise<Uint8Array | undefined> {
  if (participation.status.round === 0) return undefined;
  const model = await participation.model().catch((error: unknown) => {
    if (!(error instanceof HomegradError && error.code === 'busy')) throw error;
  });
  try {
    return await model?.save();
  } finally {
    await model?.dispose();
  }
}

function describeOutcome(status: ParticipationStatus, out: string | undefined): string {
  const { round, rounds, updates, bytesSent, history } = status;
  const last = history.at(-1);
  return [
    out ? `Saved ${out} after ${round} of ${count(rounds, 'round')}` : 'No trained model has come, so none was saved',
    ...(last ? [`On ${count(last.shared.examples, 'held-out example')} of yours: ${describeScores(last)}`] : []),
    [`Sent ${count(updates, 'update')}, ${count(bytesSent, 'byte')} in all`, describeSpending(status)]
      .filter(Boolean)
      .join('; '),
  ].join('\n');
}

export const join = defineCommand({
  name: 'join',
  summary: 'take part in a federation, with data that stays on this machine',
  details: `Shows the task of the invitation LINK and what would leave this machine, and asks before it sends any of it. Then it
trains on DATA in each round, and saves the shared model. The same command returns as the same participant.`,
  operands: ['LINK', 'DATA'],
  flags: {
    yes: { help: 'agree without being asked', fallback: false },
    name: optional(textFlag('TEXT', 'what the organiser sees (default: a number)', '')),
    out: textFlag('MODEL', 'where to save the shared model', 'federated.safetensors'),
    folder: optional(textFlag('PATH', 'where to keep identities and budgets (default: ~/.local/state/homegrad)', '')),
    budget: optional(textFlag('NAME', 'a privacy budget that federations share (default: one for LINK and DATA)', '')),
    epsilon: optional(positiveFlag("the most that the budget may spend, if less than the task's", 1)),
    'no-alone': { help: 'train no second model on DATA alone for comparison', fallback: false },
    ...siteFlags,
    backend: backendFlag,
    threads: threadsFlag,
    json: jsonFlag,
  },

  async run({ LINK: link, DATA: path, folder = stateFolder(), 'no-alone': noAlone, ...flags }) {
    const { name, out, backend, threads } = flags;
    const save = await prepareModelFile(out, [path]);
    const invitation = await inFlags(() => openInvitation(link));
    const { task, disclosure } = invitation;
    note(describeTask(task));
    const needsPrivacy = (['budget', 'epsilon'] as const).find((flag) => flags[flag] !== undefined);
    if (needsPrivacy && !task.privacy)
      throw usageError(`--${needsPrivacy} does not apply: this task has no differential privacy`, 'join');

    const { data, options } = await siteDataAt(path, task.data, flags);
    const identity = await identityOf(folder, { link, data: path, name });
    const budget =
      task.privacy &&
      (await openBudget(flags.budget ?? (await budgetNameOf(folder, { link, data: path })), {
        epsilon: Math.min(task.privacy.epsilon, flags.epsilon ?? Infinity),
        delta: task.privacy.delta,
        folder: joinPath(folder, 'budgets'),
      }));
    const site = await at(path, () => invitation.prepare(data, { ...options, budget }));
    note(`Your data:   ${count(site.rows, 'example')} in ${printable(path)}`);
    if (budget) note(`Your budget: epsilon ${(await budget.spent()).toFixed(2)} of ${budget.epsilon} spent`);
    for (const { message } of site.warnings) note(`Warning: ${printable(withFlagNames(message))}`);
    note(`\n${describeDisclosure(disclosure, site.preview)}\n`);
    if (!flags.yes && !(await askConsent())) throw new Failure('you did not agree, so nothing about the data was sent');

    const log = new LiveLog();
    const show = watcher(log, !noAlone, site);
    const settings = { name, identity, alone: !noAlone, model: { backend, threads }, onStatus: show };
    const participation = await inFlags(() => invitation.join(site, settings));
    void interruption().then(async (code) => {
      process.exitCode = code;
      await participation.leave();
    });
    await inFlags(() => participation.finished).finally(() => {
      show(participation.status);
      log.show('');
    });

    const file = await inFlags(() => modelFileOf(participation));
    if (file) await save(file);
    const { status } = participation;
    const { round, rounds, updates, bytesSent, privacy, history } = status;
    const outcome = {
      model: file ? out : null,
      interrupted: status.phase !== 'finished',
      round,
      rounds,
      updates,
      bytesSent,
    };
    await print(flags.json ? JSON.stringify({ ...outcome, privacy, history }) : describeOutcome(status, file && out));
  },
});
