// An invitation: the task to read, the data to prepare on the device, and the consent that joins.

import { sharedCore } from '../../base/core/shared.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import { checkDelta } from '../../engine/privacy/accountant.js';
import type { Dial } from '../channel.js';
import * as rules from '../option-rules.js';
import { ReconnectingChannel } from '../reconnecting.js';
import { openSite } from '../sites/index.js';
import type { OpenSite, Site, SiteOptions } from '../sites/types.js';
import { checkTask } from '../task.js';
import type { Invitation, JoinOptions, Participation } from '../types.js';
import { deferred, throwIfAborted } from '../waiting.js';
import { type FromCoordinator, invalidMessage, type Received } from '../wire.js';
import { LocalModel } from './local-model.js';
import { budgetFor, keepBudget } from './budget.js';
import { Participant } from './participant.js';

const MAX_PARAMETERS = 2 ** 24;

async function fetchTask(dial: Dial, secret: string, signal?: AbortSignal): Promise<Received<FromCoordinator, 'task'>> {
  throwIfAborted(signal);
  const offer = deferred<Received<FromCoordinator, 'task'>>();
  const line: ReconnectingChannel = new ReconnectingChannel(dial, {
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

export async function invitationOver(dial: Dial, secret: string, signal?: AbortSignal): Promise<Invitation> {
  const { federation, finished, driven, task: offered } = await fetchTask(dial, secret, signal);
  const task = await checkTask(offered);
  const prepared = new WeakMap<Site, { site: OpenSite; reading: SiteOptions }>();

  return {
    federation,
    // What the caller does to its copy is no part of the consent.
    task: structuredClone(task),
    finished,
    disclosure: (await sharedCore('federation')).call('disclose', { task, driven }),

    async prepare(data, options = {}) {
      checkOptions('prepare', options, rules.siteOptions);
      const reading = { ...options, budget: await budgetFor({ federation, task }, data, options) };
      const site = await openSite(task, data, reading, federation);
      const { rows, heldOut, split, splitReason, warnings, preview } = site;
      if (reading.budget) await checkDelta("the task's privacy", reading.budget.delta, rows - heldOut);
      const shown = { rows, heldOut, split, splitReason, warnings, preview };
      prepared.set(shown, { site, reading });
      return shown;
    },

    async join(data: Site, options: JoinOptions = {}): Promise<Participation> {
      checkOptions('join', options, rules.joinOptions);
      const context = prepared.get(data);
      if (!context) throw new HomegradError('invalidOption', "join: expected what this invitation's prepare gave");
      await keepBudget(context.reading.budget);
      throwIfAborted(options.signal);
      const localModel = new LocalModel(options.model ?? {}, options.maxParameters ?? MAX_PARAMETERS);
      const consent = {
        ...context,
        dial,
        secret,
        federation,
        driven,
        task,
        localModel,
        release: () => localModel.dispose(),
      };
      const participant = new Participant(consent, options);
      await participant.join();
      return participant;
    },
  };
}
