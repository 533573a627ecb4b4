// Puts a coordinator, its folder and its server together.

import { HomegradError } from '../../base/errors.js';
import { checkOptions, ownRule } from '../../base/options.js';
import { Coordinator } from '../coordinator/coordinator.js';
import { formatLink } from '../links.js';
import * as rules from '../option-rules.js';
import { checkTask, plainUnlessSaid } from '../task.js';
import { deferred } from '../waiting.js';
import { Address } from './address.js';
import { bridge } from './bridge.js';
import { drivenPlan } from './bridge-driver.js';
import { LIMITS } from './limits.js';
import { WebServer } from './server.js';
import { untilIdle } from './serving.js';
import { Sockets } from './sockets.js';
import { FolderStore } from './store.js';
import type { RunningCoordinator, StartCoordinatorOptions } from './types.js';

const DEFAULT_PORT = 8029;

function check(options: StartCoordinatorOptions): void {
  const folder = ownRule('the path where the state is kept', (name) => typeof name === 'string' && name !== '');
  checkOptions('startCoordinator options', options, rules.startCoordinatorOptions, { folder });
  if (options.tls && !(options.tls.cert && options.tls.key)) {
    throw new HomegradError('invalidOption', 'startCoordinator options: tls must have a cert and a key');
  }
}

/** A port that was in the links, or that a proxy points at, is never traded for another. */
async function listen(
  server: WebServer,
  store: FolderStore,
  { port, publicUrl }: StartCoordinatorOptions,
): Promise<number> {
  const wanted = port === undefined || port === 0 ? (store.port ?? port) : port;
  if (wanted !== undefined || publicUrl) return server.listen(wanted ?? DEFAULT_PORT);
  return server.listen(DEFAULT_PORT).catch(() => server.listen(0));
}

/**
 * Starts a federation's coordinator, or resumes the one in the folder with the same links. It serves the studio too.
 *
 * @example
 * const task = { title: 'Penguins', data: { kind: 'table', target: 'species' }, rounds: 20 };
 * const coordinator = await startCoordinator({ task, folder: 'federation', autoStart: 3 });
 * console.log(coordinator.invitation);
 * await coordinator.finished;
 *
 * @throws HomegradError if the task or the address is not valid, or the folder is damaged, in use or another task's.
 */
export async function startCoordinator(options: StartCoordinatorOptions): Promise<RunningCoordinator> {
  check(options);
  const address = new Address(options);
  const { task, test, read, driven, autoStart } = options;
  // The folder may hold this task as a plain one, so the coordinator has the last word on what `secure` allows.
  const checked = await checkTask(plainUnlessSaid(task));
  if (driven) await drivenPlan(checked);
  const store = await FolderStore.open(options.folder);
  const resumed = !store.isEmpty;
  let hasLinks = resumed;
  // Nobody has agreed to the task of a start that failed, so it must not stand in the way of the next.
  const parts = [{ close: () => store.close({ forget: !hasLinks }) }];
  let closing: Promise<void> | undefined;
  const closed = deferred();
  const close = (): Promise<void> =>
    (closing ??= parts
      .reduceRight((before, part) => before.finally(() => part.close()), Promise.resolve())
      .finally(closed.resolve));

  try {
    const coordinator = await Coordinator.open({ task, store, test, read, driven, autoStart });
    parts.push(coordinator);
    const sockets = new Sockets((channel) => coordinator.accept(channel), LIMITS);
    const server = new WebServer(address, sockets, LIMITS, driven ? bridge(coordinator) : undefined);
    parts.push(server);
    const port = await listen(server, store, options);
    await store.keepPort(port);
    const url = address.base(port);
    hasLinks = true;
    coordinator.onShutDown = () => void close().catch(() => undefined);
    return {
      invitation: formatLink(url, 'join', coordinator.invitationToken),
      organiserLink: formatLink(url, 'organise', coordinator.organiserKey),
      url,
      port,
      resumed,
      finished: coordinator.finished,
      closed: closed.promise,
      get watched() {
        return coordinator.watched;
      },
      status: () => coordinator.status(),
      onStatus: (listener) => coordinator.onStatus(listener),
      start: () => coordinator.start(),
      stop: () => coordinator.stop(),
      saveModel: () => coordinator.saveModel(),
      idle: () => untilIdle(coordinator, sockets, () => closing !== undefined),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
