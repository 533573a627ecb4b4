// The simulator: a coordinator and its participants over channels in memory. The participants take turns at one model.

import { checkOptions } from '../base/options.js';
import type { DataWarning } from '../data/index.js';
import { HomegradError } from '../index.js';
import { memoryBudget } from '../engine/privacy/memory.js';
import { channelPair, type Dial } from './channel.js';
import { Coordinator } from './coordinator/coordinator.js';
import { MAX_MEMBERS } from './coordinator/roster.js';
import * as rules from './option-rules.js';
import { LocalModel } from './participant/local-model.js';
import { Participant } from './participant/participant.js';
import { HeldBack, openSite } from './sites/index.js';
import { plainUnlessSaid } from './task.js';
import type { RoundRecord, SimulateOptions, Simulation } from './types.js';
import { deferred, hasCode, throwIfAborted } from './waiting.js';

function atSite(index: number, error: unknown): unknown {
  if (!(error instanceof HomegradError)) return error;
  return new HomegradError(error.code, `sites[${index}]: ${error.message}`, { cause: error });
}

/** A participant does not tell its coordinator why it sat out a round, but here both are the caller's. */
function explained(error: unknown, participants: Participant[], heldBack: DataWarning[]): unknown {
  const pass = participants.flatMap(({ status }) => status.warnings).findLast(({ code }) => code === 'passed');
  const reasons = [...(pass && hasCode(error, 'noQuorum') ? [pass] : []), ...heldBack];
  if (reasons.length === 0 || !(error instanceof HomegradError)) return error;
  return new HomegradError(error.code, [error, ...reasons].map(({ message }) => message).join('; '), { cause: error });
}

function checkSimulation(options: SimulateOptions): void {
  checkOptions('simulate', options, rules.simulateOptions);
  const sites: unknown = (options as SimulateOptions | undefined)?.sites;
  if (!Array.isArray(sites) || sites.length === 0 || sites.length > MAX_MEMBERS) {
    throw new HomegradError('invalidOption', `simulate: sites must list the data of 1 to ${MAX_MEMBERS} participants`);
  }
  throwIfAborted(options.signal);
}

export async function runSimulation(options: SimulateOptions): Promise<Simulation> {
  checkSimulation(options);
  const { sites, test, read, signal } = options;
  const failure = deferred<never>();
  const abort = (): void =>
    failure.reject(new HomegradError('aborted', 'the signal was aborted', { cause: signal?.reason }));
  const onRound = (record: RoundRecord): void => {
    try {
      if (options.onRound?.(record) === 'stop') coordinator.stop();
    } catch (error) {
      failure.reject(error);
    }
  };
  // All the data is the caller's, so masks would hide nothing.
  const settings = { task: plainUnlessSaid(options.task), test, read, simulated: true, onRound };
  const coordinator: Coordinator = await Coordinator.open(settings);
  const { task, invitationToken: secret, federation } = coordinator;
  const localModel = new LocalModel({ backend: 'wasm', seed: task.seed, ...options.model }, Infinity);
  const participants: Participant[] = [];
  const heldBack: DataWarning[] = [];
  const onFailure = (index: number, error: unknown): void => {
    if (error instanceof HeldBack) heldBack.push({ code: 'oddUnits', message: `sites[${index}]: ${error.message}` });
    else failure.reject(atSite(index, error));
  };
  const dial: Dial = () => {
    const [near, far] = channelPair();
    coordinator.accept(far);
    return Promise.resolve(near);
  };

  signal?.addEventListener('abort', abort);
  try {
    if (sites.length < task.quorum) {
      const problem = `the task's quorum is ${task.quorum}, but sites has only ${sites.length}`;
      throw new HomegradError('invalidOption', `simulate: ${problem}`);
    }
    for (const [index, data] of sites.entries()) {
      throwIfAborted(signal);
      const budget = task.privacy && memoryBudget({ epsilon: task.privacy.epsilon, delta: task.privacy.delta });
      const reading = { ...read, budget };
      const site = await openSite(task, data, { ...reading, signal }).catch((error: unknown) => {
        throw atSite(index, error);
      });
      const participant = new Participant(
        { dial, secret, federation, task, site, reading, localModel },
        { alone: false, name: `sites[${index}]` },
      );
      participants.push(participant);
      participant.finished.catch((error: unknown) => onFailure(index, error));
      await participant.join();
    }
    coordinator.start();
    await Promise.race([failure.promise, coordinator.finished]);
    const { history, warnings } = coordinator.status();
    return { model: await coordinator.model(), history, warnings: [...warnings, ...heldBack] };
  } catch (error) {
    // A site that is held back says why only once it has ended.
    await Promise.all(participants.map((participant) => participant.leave()));
    throw explained(error, participants, heldBack);
  } finally {
    signal?.removeEventListener('abort', abort);
    await Promise.all([coordinator.close(), ...participants.map((participant) => participant.leave())]);
    await localModel.dispose();
  }
}
