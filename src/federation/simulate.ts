// The simulator: a coordinator and its participants over channels in memory. The participants take turns at one model.

import { checkOptions } from '../data/option-rules.js';
import { HomegradError } from '../index.js';
import { memoryBudget } from '../privacy/memory.js';
import { channelPair, type Dial } from './channel.js';
import { Coordinator } from './coordinator/coordinator.js';
import { MAX_MEMBERS } from './coordinator/roster.js';
import { ANYTHING, FUNCTION, OBJECT } from './option-rules.js';
import { Bench } from './participant/bench.js';
import { Participant } from './participant/participant.js';
import { openSite } from './sites/index.js';
import { plainUnlessSaid } from './task.js';
import type { RoundRecord, SimulateOptions, Simulation } from './types.js';
import { deferred, hasCode, messageOf, throwIfAborted } from './waiting.js';

function atSite(index: number, error: unknown): unknown {
  if (!(error instanceof HomegradError)) return error;
  return new HomegradError(error.code, `sites[${index}]: ${error.message}`, { cause: error });
}

/** A participant does not tell its coordinator why it sat out a round, but here both are the caller's. */
function explained(error: unknown, participants: Participant[]): unknown {
  const reason = participants.flatMap(({ status }) => status.warnings).findLast(({ code }) => code === 'passed');
  if (!reason || !hasCode(error, 'noQuorum')) return error;
  return new HomegradError('noQuorum', `${messageOf(error)}; ${reason.message}`, { cause: error });
}

function checkSimulation(options: SimulateOptions): void {
  checkOptions('simulate', options, {
    task: OBJECT,
    sites: OBJECT,
    test: ANYTHING,
    read: OBJECT,
    model: OBJECT,
    onRound: FUNCTION,
  });
  const sites: unknown = options.sites;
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
  const bench = new Bench({ backend: 'wasm', seed: task.seed, ...options.model }, Infinity);
  const participants: Participant[] = [];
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
      const participant = new Participant({ dial, secret, federation, task, site, reading, bench }, { alone: false });
      participants.push(participant);
      participant.finished.catch((error: unknown) => failure.reject(atSite(index, error)));
      await participant.join();
    }
    coordinator.start();
    await Promise.race([failure.promise, coordinator.finished]);
    return { model: await coordinator.model(), history: coordinator.status().history };
  } catch (error) {
    throw explained(error, participants);
  } finally {
    signal?.removeEventListener('abort', abort);
    await Promise.all([coordinator.close(), ...participants.map((participant) => participant.leave())]);
    await bench.dispose();
  }
}
