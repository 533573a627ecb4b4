// An invitation: the task to read, the data to prepare on the device, and the consent that joins.

import { checkOptions, oneOf, type Rule, whole } from '../../data/option-rules.js';
import { HomegradError, type PrivacyBudget } from '../../index.js';
import { openBudget } from '../../privacy/index.js';
import type { Dial } from '../channel.js';
import { Line } from '../line.js';
import { FUNCTION, OBJECT } from '../option-rules.js';
import { disclose, openSite } from '../sites/index.js';
import type { OpenSite, Site, SiteOptions } from '../sites/types.js';
import { checkTask } from '../task.js';
import type { CheckedTask, Invitation, JoinOptions, Participation } from '../types.js';
import { deferred, throwIfAborted } from '../waiting.js';
import { type FromCoordinator, invalidMessage, MAX_NAME, MAX_SECRET, MIN_IDENTITY, type Received } from '../wire.js';
import { Bench } from './bench.js';
import { Participant } from './participant.js';

const MAX_PARAMETERS = 2 ** 24;

const text = (least: number, most: number): Rule => [
  `a string of ${least} to ${most} characters`,
  (value) => typeof value === 'string' && value.length >= least && value.length <= most,
];

const JOIN_RULES = {
  name: text(0, MAX_NAME),
  identity: text(MIN_IDENTITY, MAX_SECRET),
  model: OBJECT,
  alone: oneOf(true, false),
  maxParameters: whole(1),
  onStatus: FUNCTION,
  onModel: FUNCTION,
};

async function fetchTask(dial: Dial, secret: string, signal?: AbortSignal): Promise<Received<FromCoordinator, 'task'>> {
  throwIfAborted(signal);
  const offer = deferred<Received<FromCoordinator, 'task'>>();
  const line: Line = new Line(dial, {
    hello: { type: 'hello', role: 'participant', secret },
    onMessage(message) {
      if (message.type !== 'task') throw invalidMessage(`the coordinator sent "${message.type}" in place of its task`);
      offer.resolve(message);
      line.admit();
    },
  });
  const close = (): void => line.close();
  signal?.addEventListener('abort', close);
  try {
    await line.open();
    return await offer.promise;
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

async function budgetFor(
  federation: string,
  { privacy }: CheckedTask,
  given?: PrivacyBudget,
): Promise<PrivacyBudget | undefined> {
  const refuse = (problem: string): HomegradError => new HomegradError('invalidOption', `prepare: ${problem}`);
  if (!privacy && given)
    throw refuse('a budget was given, but this task has no privacy, and its updates have no noise');
  if (!privacy) return undefined;
  const { epsilon, delta } = privacy;
  if (!given) return openBudget(`federation-${federation}`, { epsilon, delta });
  if (given.epsilon <= epsilon && given.delta <= delta) return given;
  const limits = `epsilon ${given.epsilon} and delta ${given.delta}, and the task promises ${epsilon} and ${delta}`;
  throw refuse(`the budget allows ${limits}; open it with the task's limit, or a lower one`);
}

export async function invitationOver(dial: Dial, secret: string, signal?: AbortSignal): Promise<Invitation> {
  const { federation, finished, driven, task: offered } = await fetchTask(dial, secret, signal);
  const task = await checkTask(offered);
  const prepared = new WeakMap<Site, { site: OpenSite; reading: SiteOptions }>();

  return {
    federation,
    // What the caller does to its copy is no part of the consent.
    task: structuredClone(task),
    finished,
    disclosure: disclose(task, driven),

    async prepare(data, options = {}) {
      const reading = { ...options, budget: await budgetFor(federation, task, options.budget) };
      const site = await openSite(task, data, reading, federation);
      const { rows, heldOut, warnings, preview } = site;
      const shown = { rows, heldOut, warnings, preview };
      prepared.set(shown, { site, reading });
      return shown;
    },

    async join(data: Site, options: JoinOptions = {}): Promise<Participation> {
      checkOptions('join', options, JOIN_RULES);
      const means = prepared.get(data);
      if (!means) throw new HomegradError('invalidOption', "join: expected what this invitation's prepare gave");
      throwIfAborted(options.signal);
      const bench = new Bench(options.model ?? {}, options.maxParameters ?? MAX_PARAMETERS);
      const consent = { ...means, dial, secret, federation, driven, task, bench, release: () => bench.dispose() };
      const participant = new Participant(consent, options);
      await participant.join();
      return participant;
    },
  };
}
