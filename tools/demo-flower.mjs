// Trains one model across two sites under Flower, all on loopback. integrations/flower/README.md has the options.

import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters, parseArgs } from 'node:util';

import { build, productTargets } from './build/targets.mjs';
import { Deployment } from './flower/deployment.mjs';
import { dealPenguins, task } from './flower/penguins.mjs';
import { main, ToolError } from './process.mjs';

const USAGE =
  'npm run demo:flower -- [--browsers] [--rounds N] [--strategy NAME] [--strategy-options JSON] [--verbose]';
const SITES = ['Biscoe', 'Dream and Torgersen'];
const OUT = 'build/flower-demo';

function readOptions() {
  try {
    const { values } = parseArgs({
      options: {
        browsers: { type: 'boolean' },
        rounds: { type: 'string', default: String(task.rounds) },
        strategy: { type: 'string', default: 'FedAvg' },
        'strategy-options': { type: 'string', default: '{}' },
        verbose: { type: 'boolean' },
      },
    });
    if (!/^[1-9]\d{0,3}$/.test(values.rounds)) throw new Error('--rounds takes a whole number from 1 to 9999');
    return { ...values, rounds: Number(values.rounds) };
  } catch (error) {
    throw new ToolError(`${/** @type {Error} */ (error).message}\nUsage: ${USAGE}`);
  }
}

const percent = (share = NaN) => `${(100 * share).toFixed(1)}%`;

/** Prints the gist of the ServerApp's log as it comes. */
function progress() {
  let [rest, round] = ['', ''];
  return (/** @type {string} */ text) => {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines.map(stripVTControlCharacters)) {
      round = /\[ROUND (\d+\/\d+)/.exec(line)?.[1] ?? round;
      const [, loss, accuracy] = /Aggregated MetricRecord: .*'loss': ([^,]+), 'accuracy': ([^,}]+)/.exec(line) ?? [];
      if (loss) console.log(`Round ${round}: held-out loss ${Number(loss).toFixed(3)}, accuracy ${percent(+accuracy)}`);
      if (line.includes('Received error')) console.log(`Round ${round}: ${line.slice(line.indexOf('node'))}`);
    }
  };
}

/**
 * @param {import('homegrad/coordinator').RunningCoordinator} coordinator
 * @returns {Promise<void>}
 */
function quorumJoins(coordinator) {
  return new Promise((resolve) =>
    coordinator.onStatus(({ participants, task }) => participants.length >= task.quorum && resolve()),
  );
}

/**
 * @param {ReturnType<typeof readOptions>} options
 * @param {string} folder
 * @param {(() => Promise<unknown>)[]} closers
 */
async function demonstrate({ browsers, verbose, ...settings }, folder, closers) {
  const flower = await Deployment.prepare(folder);
  closers.push(() => flower.close());
  // These are in dist/, which may not have been there when this file was loaded.
  const { loadModel } = await import('homegrad');
  const { evaluate } = await import('homegrad/data');
  const { openInvitation } = await import('homegrad/federation');
  const { startCoordinator } = await import('homegrad/coordinator');
  const penguins = dealPenguins();
  mkdirSync(OUT, { recursive: true });

  console.log('Starting a SuperLink, and a SuperNode and a coordinator for each of two sites.');
  await flower.startSuperLink();
  const sites = await Promise.all(
    SITES.map(async (name, index) => {
      const home = join(folder, `site-${index + 1}`);
      const options = { task: { ...task, rounds: settings.rounds }, folder: home, port: 0 };
      const coordinator = await startCoordinator({ ...options, driven: true, autoStart: true });
      closers.push(() => coordinator.close());
      writeFileSync(join(home, 'organiser-link'), coordinator.organiserLink, { mode: 0o600 });
      await flower.startSuperNode({ 'homegrad-link-file': join(home, 'organiser-link') });
      return { name, coordinator, tables: penguins.sites[index], joined: quorumJoins(coordinator) };
    }),
  );

  for (const [index, { name, coordinator, tables }] of sites.entries()) {
    console.log(`\nSite ${index + 1}: ${name}\n  Watch:  ${coordinator.organiserLink}`);
    if (browsers) console.log(`  Join:   ${coordinator.invitation}`);
    for (const [k, table] of tables.entries()) {
      // A secure round needs three, so a browser has simulated company.
      if (browsers && k === 0) {
        const file = resolve(OUT, `site-${index + 1}-participant-${k + 1}.csv`);
        writeFileSync(file, table);
        console.log(`  Data:   ${file}`);
      } else {
        const invitation = await openInvitation(coordinator.invitation);
        const data = await invitation.prepare(new Blob([table]));
        const participation = await invitation.join(data, { name: `Simulated ${k + 1}` });
        closers.push(() => participation.leave());
        console.log(`  Simulated participant ${k + 1} has ${data.rows} penguins.`);
      }
    }
  }
  console.log(browsers ? '\nThe rounds begin once a browser has joined each site. Ctrl-C stops everything.' : '');
  await Promise.all(sites.map(({ joined }) => joined));

  console.log(`Running ${settings.strategy}. Each site has seen only two of the three species.`);
  const saved = join(folder, 'model.safetensors');
  const onOutput = verbose ? (/** @type {string} */ text) => void process.stdout.write(text) : progress();
  const log = await flower.run({ ...settings, 'model-path': saved }, { onOutput });
  if (!existsSync(saved) || log.includes('ServerApp raised an exception')) {
    throw new ToolError(`The run failed: ${/HomegradError: (.*)\n(?![^]*HomegradError: )/.exec(log)?.[1] ?? log}`);
  }

  const model = await loadModel(readFileSync(saved));
  closers.push(() => model.dispose());
  const score = await evaluate(model, new Blob([penguins.test]));
  const { accuracy } = /** @type {import('homegrad/data').ClassScore} */ (score).metrics;
  copyFileSync(saved, join(OUT, 'model.safetensors'));
  const done = sites.flatMap(({ coordinator }) => coordinator.status().participants.filter((p) => p.state === 'done'));
  console.log(`\nOn penguins that no site has, the model's accuracy is ${percent(accuracy.model.value)}.`);
  console.log(`${done.length} participants have it, and it is in ${resolve(OUT, 'model.safetensors')}`);
  if (!browsers) return;
  await flower.close();
  console.log('The coordinators go on serving their pages. Ctrl-C stops them.');
  await new Promise(() => undefined);
}

await main(async () => {
  const options = readOptions();
  await build(productTargets().filter((name) => name !== 'types'));
  const folder = mkdtempSync(join(tmpdir(), 'homegrad-flower-'));
  // Flower's programs are killed on exit, ahead of this.
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  /** @type {(() => Promise<unknown>)[]} */
  const closers = [];
  try {
    await demonstrate(options, folder, closers);
  } finally {
    for (const close of closers.reverse()) await close();
  }
});
