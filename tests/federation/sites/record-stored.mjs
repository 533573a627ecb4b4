// Records a coordinator's file part of the way through each of stored-cases.mjs, and its model's answers.
//   node tests/federation/sites/record-stored.mjs NAME PATH/TO/dist

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { STORED_CASES } from './stored-cases.mjs';

const [name, dist] = process.argv.slice(2);
const entries = ['coordinator', 'federation', 'data', 'index'].map((entry) => import(resolve(dist, `${entry}.js`)));
const { startCoordinator, openInvitation, predict, loadModel } = Object.assign({}, ...(await Promise.all(entries)));
const write = (file, content) => writeFileSync(new URL(`samples/${name}.${file}`, import.meta.url), content);

const answers = {};
for (const [kind, { task, sites, probes }] of Object.entries(STORED_CASES)) {
  const folder = mkdtempSync(join(tmpdir(), 'homegrad-'));
  const first = await startCoordinator({ task, folder, port: 0, autoStart: 2 });
  const invitation = await openInvitation(first.invitation);
  const participations = [];
  for (const [i, data] of sites.entries()) {
    const onStatus = ({ round }) => round >= 2 && participations[i].leave();
    const options = { identity: `the site numbered ${i}`, alone: false, onStatus };
    participations.push(await invitation.join(await invitation.prepare(data), options));
  }
  await Promise.all(participations.map(({ finished }) => finished));
  const model = await loadModel(await first.saveModel());
  answers[kind] = { round: first.status().round, predictions: [...(await predict(model, probes)).predictions] };
  await Promise.all([first.close(), model.dispose()]);
  write(`${kind}.state`, readFileSync(join(folder, 'coordinator.state')));
  rmSync(folder, { recursive: true });
}
write('answers.json', `${JSON.stringify(answers)}\n`);
