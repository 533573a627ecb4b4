// `homegrad federate`: runs a coordinator, shows its links and its progress, and writes the shared model.

import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { describe } from '../data/index.js';
import { type RunningCoordinator, startCoordinator } from '../federation/server/index.js';
import type { SiteData, SiteOptions, Task } from '../federation/index.js';
import { isLoopback } from '../federation/loopback.js';
import { defineCommand, type Flags } from './command.js';
import { at, Failure, usageError } from './failure.js';
import { LiveLog } from './federation/live.js';
import { qrCode } from './federation/qr.js';
import { SAMPLE_FILE } from './federation/sample.js';
import { serve } from './federation/serve.js';
import { taskFlags, taskFrom } from './federation/task.js';
import { watcher } from './federation/watch.js';
import { inFlags } from './federation/words.js';
import { integerFlag, optionFlag, optional, portFlag, textFlag } from './flags.js';
import { interruption } from './interruption.js';
import { prepareModelFile } from './model-file.js';
import { writeAtomically } from './output-file.js';
import { siteDataAt, tableFlags } from './site-data.js';
import { count, note, print } from './terminal.js';

async function readTls(cert?: string, key?: string): Promise<{ cert: Buffer; key: Buffer } | undefined> {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) throw usageError('--cert and --key go together', 'federate');
  return { cert: await at(cert, () => readFile(cert)), key: await at(key, () => readFile(key)) };
}

/** `--target` and `--ignore` are the task's here, so only the flags that read a table apply. */
async function testData(
  path: string | undefined,
  task: Task,
  flags: Flags,
): Promise<{ data?: SiteData; options?: SiteOptions }> {
  if (path === undefined) return {};
  const reading = Object.fromEntries(Object.keys(tableFlags).map((name) => [name, flags[name]]));
  // The coordinator says what is wrong with a task that names no kind of data.
  const kind: unknown = (task.data as Partial<Task['data']> | undefined)?.kind;
  return ['table', 'arrays', 'photos', 'tensors'].includes(String(kind)) ? siteDataAt(path, task.data, reading) : {};
}

async function describeLinks(coordinator: RunningCoordinator, isSample: boolean): Promise<string> {
  const { invitation, organiserLink, url } = coordinator;
  const colour = process.stdout.isTTY && process.stdout.hasColors();
  const isLocal = isLoopback(new URL(url).hostname);
  return [
    // It comes first, so that it can be scrolled off a shared screen.
    `Organiser:   ${organiserLink} (keep it off a shared screen)`,
    '',
    await describe('task', coordinator.status().task),
    '',
    qrCode(invitation, { colour }),
    '',
    `Invitation:  ${invitation}`,
    '',
    `To take part, open the invitation, or run: homegrad join "${invitation}" ${isSample ? `"${SAMPLE_FILE}"` : 'DATA'}`,
    ...(isLocal
      ? ['Only this machine can use these links. Other devices need HTTPS: see --cert and --public-url.']
      : []),
  ].join('\n');
}

/** Gives the function that stops listening to the keyboard. */
function startOnEnter(coordinator: RunningCoordinator, startAt: number | undefined, log: LiveLog): () => void {
  const ways = [
    ...(startAt ? [`at ${count(startAt, 'participant')}`] : []),
    ...(process.stdin.isTTY ? ['when you press Enter'] : []),
    "from the organiser's page",
  ];
  note(`Training starts ${ways.join(', or ')}. Others can still join later.`);
  if (!process.stdin.isTTY) return () => undefined;
  const lines = createInterface({ input: process.stdin, terminal: false });
  lines.on('error', () => undefined);
  lines.on('line', () => {
    log.undoEnter();
    coordinator.start();
  });
  return () => lines.close();
}

export const federate = defineCommand({
  name: 'federate',
  summary: 'coordinate others who train one model, each on data that stays with them',
  details: `Starts a coordinator that also serves the studio, and prints the invitation. The task is TASK.json, or with
--target a table's, or else a sample on the studio's penguins; flags change it. The same command resumes a coordinator
that was stopped or killed. After the rounds it serves the model until you close it, with Ctrl-C or from the organiser's
page. With --start-at, and that page never opened, it ends by itself once everyone has the model.`,
  operands: ['[TASK.json]'],
  flags: {
    ...taskFlags,
    test: optional(
      textFlag('DATA', "your own data, on which each round's model is measured; the flags from --types on read it", ''),
    ),
    'start-at': optional(integerFlag('start once this many have joined (default: when the organiser says)', 2, 1)),
    out: textFlag('MODEL', 'where to save the shared model', 'federated.safetensors'),
    folder: textFlag('PATH', "where to keep the coordinator's state and secrets", 'federation'),
    host: textFlag('ADDRESS', 'where to listen; any but loopback needs --cert or --public-url', '127.0.0.1'),
    port: portFlag('the port, or 0 for a free one; a folder keeps its port (default: 8029, if it is free)'),
    cert: optional(textFlag('FILE', 'serve HTTPS with this PEM certificate', '')),
    key: optional(textFlag('FILE', "the certificate's private key", '')),
    'public-url': optionFlag(
      'StartCoordinatorOptions.publicUrl',
      'the https address that participants use, such as that of a proxy',
      'URL',
    ),
    origins: optional(textFlag('URL,...', 'other sites whose pages may connect', '')),
    driven: { help: "leave the rounds to Flower, and write the organiser's link to the folder", fallback: false },
    stay: { help: 'never end by itself, even with --start-at', fallback: false },
    'serve-for': optional(integerFlag('end by itself at most this many seconds after the rounds', 60, 0)),
    json: { help: 'print the links as one JSON object', fallback: false },
    ...tableFlags,
  },

  async run({ '[TASK.json]': path, 'start-at': startAt, 'public-url': publicUrl, 'serve-for': seconds, ...flags }) {
    const { out, folder, host, port, driven, stay } = flags;
    if (stay && seconds !== undefined) throw usageError('--stay and --serve-for are opposites; give one', 'federate');
    const { task, isSample } = await taskFrom(path, flags);
    const inputs = [path, flags.schema, flags.test, flags.cert, flags.key].filter((file) => file !== undefined);
    const save = await prepareModelFile(out, inputs.filter(Boolean));
    const { data: test, options: read } = await testData(flags.test, task, flags);
    const origins = flags.origins?.split(',').map((origin) => origin.trim());
    const address = { host, port, publicUrl, origins, tls: await readTls(flags.cert, flags.key) };
    const coordinator = await inFlags(() =>
      startCoordinator({ task, folder, test, read, driven, autoStart: startAt, ...address }),
    );
    const interrupted = interruption();
    const hadEnded = ['finished', 'stopped'].includes(coordinator.status().phase);
    const log = new LiveLog();
    const show = watcher(log, coordinator.status());
    let stopReading = (): void => undefined;

    const saveModel = async (): Promise<void> => {
      const { hasModel, phase, round } = coordinator.status();
      if (!hasModel) return log.add(`No round has finished, so ${out} was not written`);
      const saved = await save(await coordinator.saveModel(), phase === 'finished' ? 'finished' : 'interrupted');
      log.add(`Saved ${saved} after ${count(round, 'round')}`);
    };

    try {
      const { invitation, organiserLink, url, resumed } = coordinator;
      const linkFile = join(folder, 'organiser-link');
      if (driven) await at(linkFile, () => writeAtomically(linkFile, `${organiserLink}\n`, 0o600));
      const links = {
        invitation,
        organiserLink,
        url,
        port: coordinator.port,
        folder: resolve(folder),
        model: out,
        resumed,
      };
      await print(flags.json ? JSON.stringify(links) : await describeLinks(coordinator, isSample));
      if (publicUrl && !flags.cert)
        note(`The proxy for ${url} must pass requests to port ${coordinator.port} of ${host}.`);
      const { phase, round } = coordinator.status();
      if (resumed)
        note(`Resumed from ${folder} after ${count(round, 'round')}. For a new federation, give another --folder.`);
      if (phase === 'lobby' && round === 0) stopReading = startOnEnter(coordinator, startAt, log);
      coordinator.onStatus(show);

      process.exitCode = await inFlags(() => Promise.race([interrupted, coordinator.finished.then(() => 0)]));
      show(coordinator.status());
      log.show('');
      await inFlags(saveModel);
      if (process.exitCode !== 0) return note('Stopped. The same command resumes, with the same links.');
      const isUnattended = !stay && (startAt !== undefined || hadEnded);
      await serve(coordinator, { isUnattended, seconds, interrupted }, log);
      if (!coordinator.status().hasModel) throw new Failure('the federation was stopped with nothing trained');
    } finally {
      log.show('');
      stopReading();
      await coordinator.close();
    }
  },
});
