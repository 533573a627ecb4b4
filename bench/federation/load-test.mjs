// A real `homegrad federate`, and many real participants in this process, each with a socket on loopback.
// They take turns to train one model on their own digits. Prints its figures as JSON.
//   node load-test.mjs PARTICIPANTS ROUNDS [FLAG OF federate...]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

import { mnistFolder } from '../../tools/datasets.mjs';
import { root } from '../../tools/files.mjs';
import { loadParts } from './parts.mjs';

const [ROWS, PIXELS, WEIGHTS] = [100, 784, 199_210];
const hidden = { type: 'dense', units: 200, activation: 'relu' };
const [participants, rounds] = process.argv.slice(2, 4).map(Number);
const TASK = {
  title: 'A load test',
  data: { kind: 'tensors' },
  spec: { input: [PIXELS], layers: [hidden, hidden, { type: 'dense', units: 10 }], loss: 'crossEntropy' },
  fit: { epochs: 1, batchSize: 10, optimizer: { type: 'sgd', learningRate: 0.1 } },
  rounds,
  deadline: 600,
};

const cwd = mkdtempSync(join(tmpdir(), 'homegrad-'));
writeFileSync(join(cwd, 'task.json'), JSON.stringify(TASK));
// A child's peak starts from its parent's size, so it is started before this process grows.
const script = ['--import', new URL('usage.mjs', import.meta.url).href, join(root, 'dist/cli.js')];
const line = ['federate', 'task.json', '--port', '0', '--json', ...process.argv.slice(4)];
const child = spawn(process.execPath, [...script, ...line], { cwd });
process.once('exit', () => {
  child.kill('SIGKILL');
  rmSync(cwd, { recursive: true, force: true });
});
let log = '';
child.stderr.on('data', (text) => (log += text));
const ended = once(child, 'close').then(([code]) => {
  if (code !== 0) throw new Error(`the coordinator ended with ${code}:\n${log.slice(-1000)}`);
});
const output = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
const { invitation, organiserLink } = JSON.parse((await output.next()).value ?? (await ended));

const { LocalModel, connect, openInvitation, openSite, parseLink, Participant, readIdx, watchFederation } =
  await loadParts(cwd);
const { task, federation } = await openInvitation(invitation);
const { socket, secret } = parseLink(invitation, 'join');
const localModel = new LocalModel({ backend: 'wasm', threads: 1, seed: 1 }, Infinity);

/** @type {(() => void)[]} */
const held = [];
/** Updates are held back until all are ready, and then sent together: the worst case for the coordinator's memory. */
async function dial() {
  const channel = await connect(socket);
  const { send } = channel;
  channel.send = (frame) => {
    if (frame.length < 4 * WEIGHTS) return send(frame);
    if (held.push(() => send(frame)) === participants) for (const release of held.splice(0)) release();
  };
  return channel;
}

const files = ['train-images-idx3-ubyte', 'train-labels-idx1-ubyte'];
const [x, y] = await Promise.all(files.map((name) => readIdx(readFileSync(join(mnistFolder(), name)))));
const members = await Promise.all(
  Array.from({ length: participants }, async (_, i) => {
    const site = await openSite(task, {
      x: { shape: [ROWS, PIXELS], data: x.data.slice(i * ROWS * PIXELS, (i + 1) * ROWS * PIXELS) },
      y: { shape: [ROWS], data: Int32Array.from(y.data.slice(i * ROWS, (i + 1) * ROWS)) },
    });
    const participant = new Participant(
      { dial, secret, federation, task, site, reading: {}, localModel },
      { alone: false },
    );
    await participant.join();
    return participant;
  }),
);

const organiser = await watchFederation(organiserLink);
await organiser.start();
await Promise.all(members.map(({ finished }) => finished));
const { history } = organiser.status;
await organiser.shutDown();
await Promise.all([ended, localModel.dispose()]);
const usage = JSON.parse((await output.next()).value);
const reconnections = log.match(/is offline/g)?.length ?? 0;
console.log(JSON.stringify({ ...usage, updateMegabytes: (4 * WEIGHTS) / 1e6, reconnections, history }));
