// Records a conversation and two of a coordinator's files, for a new version of either format. Old samples stay.
//   node tests/federation/rounds/record-samples.mjs v2

import { writeFileSync } from 'node:fs';

import { openHall, tableOfSample } from './kit.mjs';

const [version] = process.argv.slice(2);
const write = (name, content) =>
  writeFileSync(new URL(`samples/${version}.${name}`, import.meta.url), content, { flag: 'wx' });

const spec = { input: [1], layers: [{ type: 'dense', units: 2 }], loss: 'crossEntropy' };
const task = {
  title: 'Sample',
  data: { kind: 'table', target: 'kind' },
  spec,
  rounds: 2,
  quorum: 1,
  secure: false,
  strategy: { type: 'fedAdam' },
};
const onRound = ({ round }) => round === 1 && write('running.state', hall.store.bytes);
const hall = await openHall({ after() {} }, task, { autoStart: true, onRound });
write('lobby.state', hall.store.bytes);
await hall.restart();

const lines = [];
hall.tap = ({ frame, up }) => {
  const bytes = Buffer.from(frame);
  const end = 8 + bytes.readUInt32LE(4);
  const [start, header, payload] = [
    bytes.toString('hex', 0, 8),
    bytes.toString('utf8', 8, end),
    bytes.toString('hex', end),
  ];
  lines.push([up ? '>' : '<', start, header, payload].join('\t'));
};
await (
  await hall.join(tableOfSample(), { name: 'Sample' })
).finished;
// The first two lines fetched the task.
write('conversation.txt', `${lines.slice(2).join('\n')}\n`);
await hall.kill();
