// The organiser's side of a federation, over a line to its coordinator.

import { type ErrorCode, HomegradError } from '../index.js';
import type { Dial } from './channel.js';
import { ReconnectingChannel } from './reconnecting.js';
import { formatLink, type Link } from './links.js';
import type { FederationStatus, Organiser, WatchOptions } from './types.js';
import { type Deferred, deferred, notify, throwIfAborted } from './waiting.js';
import { type FromCoordinator, invalidMessage, type Received, type ToCoordinator } from './wire.js';

type Action = Extract<ToCoordinator, { type: 'command' }>['action'];

export async function watchOver(dial: Dial, { base, secret }: Link, options: WatchOptions = {}): Promise<Organiser> {
  const { onStatus, onConnection, signal } = options;
  throwIfAborted(signal);
  const replies = new Map<number, Deferred<Uint8Array>>();
  let status: FederationStatus | undefined;
  let invitation = '';
  let isConnected = false;
  let commands = 0;

  const lost = (): HomegradError =>
    new HomegradError('unreachable', 'the coordinator is not connected; try again when it is');
  const drop = (): void => {
    isConnected = false;
    for (const reply of replies.values()) reply.reject(lost());
    replies.clear();
  };
  const onMessage = (message: Received<FromCoordinator>): void => {
    if (message.type === 'desk') {
      invitation = formatLink(base, 'join', message.invitation);
    } else if (message.type === 'status') {
      const news = message.status as FederationStatus;
      if (status && !isConnected) notify(onConnection, true);
      status = { ...news, history: [...(status?.history.slice(0, message.kept) ?? []), ...news.history] };
      isConnected = true;
      line.admit();
      notify(onStatus, status);
    } else if (message.type === 'reply') {
      const reply = replies.get(message.id);
      replies.delete(message.id);
      if (message.code) reply?.reject(new HomegradError(message.code as ErrorCode, message.message ?? message.code));
      else reply?.resolve(message.payload);
    } else {
      throw invalidMessage(`the coordinator sent an organiser a "${message.type}" message`);
    }
  };
  const line: ReconnectingChannel = new ReconnectingChannel(dial, {
    hello: { type: 'hello', role: 'organiser', secret },
    onMessage,
    onLost() {
      if (isConnected) notify(onConnection, false);
      drop();
    },
    onError(error) {
      close();
      notify(onConnection, false, error as Error);
    },
  });
  const close = (): void => {
    signal?.removeEventListener('abort', close);
    line.close();
    drop();
  };
  const command = async (action: Action, participant?: number): Promise<Uint8Array> => {
    if (!isConnected) throw lost();
    const reply = deferred<Uint8Array>();
    replies.set(++commands, reply);
    line.send({ type: 'command', id: commands, action, participant });
    return reply.promise;
  };

  signal?.addEventListener('abort', close);
  await line.open().catch((error: unknown) => {
    close();
    throw error;
  });
  return {
    get status() {
      return status as FederationStatus;
    },
    invitation,
    start: async () => void (await command('start')),
    stop: async () => void (await command('stop')),
    async remove(participant) {
      if (!Number.isSafeInteger(participant) || participant < 1) {
        throw new HomegradError('invalidOption', `remove: expected a participant's id but got ${String(participant)}`);
      }
      await command('remove', participant);
    },
    saveModel: async () => new Uint8Array(await command('model')),
    shutDown: () => command('shutDown').then(close),
    close,
  };
}
