// Models that live in the worker, and the worker's own life: it starts with the first model and ends after the last.

import type { Model, ModelSpec } from '../base/types/model.js';
import { HomegradError } from '../base/errors.js';
import type { Client, Handle } from './client.js';
import { membersOf } from './members.js';
import { PageCopy } from './page-copy.js';
import { startWorker } from './start.js';

/** A page that replaces one model with another keeps its worker, and the core that it has compiled. */
const IDLE_MILLISECONDS = 5000;

interface Session {
  client: Promise<Client | undefined>;
  models: number;
  idleTimer?: ReturnType<typeof setTimeout>;
}

let current: Session | undefined;

/**
 * Makes a model by a function of the engine, in the worker. Resolves with nothing if there can be no worker. `openHere`
 * makes one in this thread, should it come to need a copy.
 */
export async function createRemoteModel(
  factory: string,
  parameters: unknown[],
  openHere: (spec: ModelSpec) => Promise<Model>,
): Promise<Model | undefined> {
  const session = (current ??= { client: startWorker(), models: 0 });
  clearTimeout(session.idleTimer);
  session.models++;
  const client = await session.client;
  if (!client || client.failure) {
    forget(session);
    return client?.hasStarted ? createRemoteModel(factory, parameters, openHere) : undefined;
  }
  const release = (): void => {
    if (--session.models > 0) return;
    session.idleTimer = setTimeout(() => {
      forget(session);
      client.stop('it had no models');
    }, IDLE_MILLISECONDS);
  };
  try {
    const handle = await client.create(factory, parameters);
    return modelOf(client, handle, new PageCopy(client, handle, openHere), release);
  } catch (error) {
    release();
    if (client.hasStarted || !client.failure) throw error;
    forget(session);
    return undefined;
  }
}

function forget(session: Session): void {
  if (current === session) current = undefined;
}

function modelOf(client: Client, handle: Handle, caller: PageCopy, release: () => void): Model {
  let disposal: Promise<void> | undefined;
  const model: Record<string, unknown> = {};
  for (const name of membersOf('property')) {
    Object.defineProperty(model, name, { enumerable: true, get: () => handle.state[name] });
  }
  for (const name of membersOf('method')) {
    model[name] = (...parameters: unknown[]) => {
      if (!disposal) return caller.call(name, parameters);
      const message = `${name}: this model has been disposed of; create a new one`;
      return Promise.reject(new HomegradError('disposed', message));
    };
  }
  const dispose = async (): Promise<void> => {
    try {
      await caller.call('dispose', []);
    } catch (error) {
      // A dead worker has freed everything already.
      if (!client.failure) throw error;
    } finally {
      release();
    }
  };
  model.dispose = () => (disposal ??= dispose());
  return model as unknown as Model;
}
