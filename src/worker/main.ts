// The worker's script. It holds all of a page's models, so that they share one WebGL context and one compiled core.

import { setFileLocations } from '../base/core/files.js';
import { adoptCore } from '../base/core/load.js';
import * as engine from '../engine/open.js';
import { membersOf } from './members.js';
import type { ToPage, ToWorker } from './protocol.js';
import { Server } from './server.js';

function post(message: ToPage, transfer: ArrayBuffer[] = []): void {
  postMessage(message, { transfer });
}

/** A worker that is killed sends no event. The browser does free its locks, and the page waits on this one. */
function holdLock(): Promise<string | undefined> {
  return new Promise<string>((resolve, reject) => {
    const name = `homegrad-worker-${crypto.randomUUID()}`;
    const holdForever = (): Promise<never> => {
      resolve(name);
      return new Promise(() => undefined);
    };
    navigator.locks.request(name, holdForever).catch(reject);
  }).catch(() => undefined); // Only secure contexts have locks.
}

function start({ locations, core }: Extract<ToWorker, { type: 'start' }>): void {
  setFileLocations(locations);
  if (core) adoptCore('training', core);
}

const server = new Server(engine, membersOf('property'), post);

addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'start') start(data);
  else if (data.type === 'call') void server.call(data);
  else if (data.type === 'item') server.item(data);
  else server[data.type](data.id);
});

// A call that could not be read would never be answered. Throwing makes the page reject it.
addEventListener('messageerror', () => {
  throw new Error('a message from the page could not be read');
});

void holdLock().then((lock) => {
  post({ type: 'ready', lock });
});
