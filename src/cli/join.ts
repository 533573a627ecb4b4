// `homegrad join`: takes part in a federation with data on this machine, and writes the shared model.

import { join as joinPath } from 'node:path';
import { describe } from '../data/index.js';
import {
  type LocalScores,
  openBudgetFor,
  openInvitation,
  type ParticipationStatus,
  type Site,
  type SiteBudget,
} from '../federation/index.js';
import { stateFolder } from '../storage/state-folder.js';
import { defineCommand } from './command.js';
import { at, ExitCode, Failure, usageError } from './failure.js';
import { askConsent } from './federation/consent.js';
import { LiveLog } from './federation/live.js';
import { aliasOf, earlierBudgetOf, identityOf } from './federation/membership.js';
import { prepareSharedFile } from './federation/shared-file.js';
import { describeScore, inFlags } from './federation/words.js';
import { backendFlag, jsonFlag, optionFlag, optional, positiveFlag, textFlag, threadsFlag } from './flags.js';
import { interruption } from './interruption.js';
import { ALL_BUT_CRUMBS, checkDeltaFlag } from './privacy.js';
import { siteDataAt, siteFlags } from './site-data.js';
import { count, note, print, printable, withFlagNames } from './terminal.js';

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
    const isOver = ['finished', 'stopped', 'left', 'removed', 'failed'].includes(phase);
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

async function describeBudget(budget: SiteBudget): Promise<string> {
  const { epsilon, delta, reach } = budget;
  const spent = await budget.spent();
  const state = `Your budget: epsilon ${spent.toFixed(2)} of ${epsilon} spent, at delta ${delta}`;
  if (epsilon >= reach) return state;
  const effect = spent >= ALL_BUT_CRUMBS * epsilon ? 'It is spent, so you would send no updates' : 'It is your limit';
  const cure = `--epsilon ${reach} gives this task all that it asks for`;
  const other = 'If DATA is about other people than before, give it a --budget NAME of its own';
  return [state, `${effect}; ${cure}`, ...(spent > 0 ? [other] : [])].join('\n             ');
}

function describeOutcome(status: ParticipationStatus, out: string | undefined): string {
  const { modelRound: round = 0, rounds, updates, bytesSent, history } = status;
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
    name: optionFlag('JoinOptions.name', 'what the organiser sees (default: a number)'),
    out: textFlag('MODEL', 'where to save the shared model', 'federated.safetensors'),
    folder: optionFlag(
      'SiteBudgetOptions.folder',
      'where to keep identities and budgets (default: ~/.local/state/homegrad)',
      'PATH',
    ),
    budget: optionFlag(
      'SiteBudgetOptions.name',
      'the privacy budget to pay from (default: the one that DATA has)',
      'NAME',
    ),
    epsilon: optional(positiveFlag("the most that DATA may ever spend (default: as before, or else the task's)", 1)),
    delta: optional(positiveFlag("the delta of that limit (default: as before, or else the task's)", 1e-6)),
    'no-alone': { help: 'train no second model on DATA alone for comparison', fallback: false },
    ...siteFlags,
    backend: backendFlag,
    threads: threadsFlag,
    json: jsonFlag,
  },

  async run({ LINK: link, DATA: path, folder, 'no-alone': noAlone, ...flags }) {
    const { name, out, backend, threads } = flags;
    const state = folder ?? stateFolder(process);
    await checkDeltaFlag(flags.delta, 'join');
    const openFile = await prepareSharedFile(out, path);
    const invitation = await inFlags(() => openInvitation(link));
    const { task, disclosure } = invitation;
    note(await describe('task', task));
    const needsPrivacy = (['budget', 'epsilon', 'delta'] as const).find((flag) => flags[flag] !== undefined);
    if (needsPrivacy && !task.privacy)
      throw usageError(`--${needsPrivacy} does not apply: this task has no differential privacy`, 'join');

    const { data, options } = await siteDataAt(path, task.data, flags);
    const identity = await identityOf(state, { link, data: path, name });
    const own = async () => ({
      ...{ name: flags.budget, epsilon: flags.epsilon, delta: flags.delta, read: options },
      folder: folder && joinPath(folder, 'budgets'),
      alias: await aliasOf(path),
      takeOver: await earlierBudgetOf(state, { link, data: path }),
    });
    const budget = task.privacy && (await inFlags(async () => openBudgetFor(invitation, data, await own())));
    const site = await at(path, () => invitation.prepare(data, { ...options, budget }));
    note(`Your data:   ${count(site.rows, 'example')} in ${printable(path)}`);
    if (site.heldOut > 0) note(`Held out:    ${count(site.heldOut, 'example')}. ${printable(site.splitReason)}`);
    if (budget) note(await describeBudget(budget));
    for (const { message } of site.warnings) note(`Warning: ${printable(withFlagNames(message))}`);
    note(`\n${await describe('disclosure', { disclosure, preview: site.preview })}\n`);
    if (!flags.yes && !(await askConsent())) throw new Failure('you did not agree, so nothing about the data was sent');

    const log = new LiveLog();
    const show = watcher(log, !noAlone, site);
    const file = openFile(identity.slice(0, 6));
    const settings = { name, identity, alone: !noAlone, model: { backend, threads } };
    const participation = await inFlags(() =>
      invitation.join(site, { ...settings, onStatus: show, onModel: file.keep }),
    );
    void interruption().then(async (code) => {
      process.exitCode = code;
      await participation.leave();
    });
    const [ending] = await Promise.allSettled([inFlags(() => participation.finished)]);
    const { status } = participation;
    show(status);
    log.show('');

    const saved = await file.close();
    const { split, splitReason } = site;
    const { phase, round, rounds, updates, bytesSent, privacy, history } = status;
    const outcome = { model: saved ?? null, interrupted: phase !== 'finished', round, rounds, updates, bytesSent };
    if (saved !== undefined || ending.status === 'fulfilled')
      await print(
        flags.json
          ? JSON.stringify({ ...outcome, split, splitReason, privacy, history })
          : describeOutcome(status, saved),
      );
    if (ending.status === 'rejected') throw ending.reason;
    if (saved === undefined) process.exitCode ??= ExitCode.failed;
  },
});
