// The benchmark page: it takes the choices, runs the runs one after another, and hands the results over.

import { element, setText } from '../../studio/ui/dom.js';
import { reasonOf } from '../timing.mjs';
import { DEFAULT_MODELS, MODELS, supervise } from '../remote/supervisor.mjs';
import { tabulate } from '../remote/table.mjs';
import { BACKEND_TITLES, BACKENDS, FRAMEWORKS, WORKLOADS } from '../workloads.mjs';
import { surveyDevice } from './device.mjs';
import { factsOf, showChoices, showDevice, showRun } from './view.mjs';

/** @type {Record<string, import('../remote/supervisor.mjs').Harness['length']>} */
const LENGTHS = {
  quick: { rounds: 3, roundMs: 300, budgetMs: 2000, limitMs: 60_000 },
  full: { rounds: 7, roundMs: 1000, budgetMs: 15_000, limitMs: 120_000 },
};

const form = element('choices', HTMLFormElement);
const progress = element('progress', HTMLProgressElement);
const lengthChoice = element('length', HTMLSelectElement);
const [start, stop, copy, download] = ['start', 'stop', 'copy', 'download'].map((id) => element(id, HTMLButtonElement));

const device = await surveyDevice();
/** @type {Record<string, string>} */
const versions = await fetch('versions.json')
  .then((response) => response.json())
  .catch(() => ({}));
/** @type {(import('../report.mjs').Result & { length: object, hidden: boolean })[]} */
let runs = [];
/** Whether the tab has been out of view during this run. */
let hidden = false;

/** @type {import('../remote/supervisor.mjs').Launch} */
function launch(hear) {
  const worker = new Worker(new URL('framework.js', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => {
    event.preventDefault();
    hear({ error: event.message || 'its worker did not load' });
  };
  return { send: (request) => worker.postMessage(request), end: () => worker.terminate() };
}

/** @param {boolean} running */
function showRunning(running) {
  for (const control of [...form.querySelectorAll('fieldset'), lengthChoice, start]) control.disabled = running;
  stop.disabled = !running;
  copy.disabled = download.disabled = runs.length === 0;
}

/** @param {[string, string][]} plan Models with back ends. @param {string[]} peers @param {AbortSignal} signal */
async function runPlan(plan, peers, signal) {
  const length = LENGTHS[lengthChoice.value];
  progress.max = plan.length;
  progress.value = 0;
  for (const [i, [model, backend]] of plan.entries()) {
    const place = `${i + 1} of ${plan.length}, ${WORKLOADS[model].title} on ${BACKEND_TITLES[backend]}`;
    /** @param {string} name @param {string} activity */
    const onTurn = (name, activity) => {
      // The number of turns is not known in advance, so each one covers a share of what is left.
      progress.value += (i + 1 - progress.value) / (4 + 2 * length.rounds);
      setText('status', `${place}: ${activity} ${FRAMEWORKS[name].title}…`);
    };
    hidden = document.hidden;
    const run = await supervise(model, backend, { launch, peers, length, signal, onTurn });
    runs.push({ ...run, length, hidden });
    showRun(run, device.drivers[backend]?.software ?? false);
    showRunning(true);
    progress.value = i + 1;
  }
}

async function runAll() {
  const [models, backends, peers] = ['models', 'backends', 'peers'].map((name) =>
    new FormData(form).getAll(name).map(String),
  );
  const plan = models.flatMap((model) => backends.map((backend) => /** @type {[string, string]} */ ([model, backend])));
  setText('error', plan.length === 0 ? 'Choose at least one model and one back end.' : '');
  if (plan.length === 0) return;

  const stopper = new AbortController();
  stop.onclick = () => stopper.abort();
  runs = [];
  element('runs', HTMLElement).replaceChildren();
  showRunning(true);
  stop.focus();
  // A phone's screen would go dark, and take the tab with it.
  const awake = navigator.wakeLock?.request('screen').catch(() => undefined);
  try {
    await runPlan(plan, peers, stopper.signal);
    const caveat = runs.some((run) => run.hidden) ? ' The tab was out of view, which can slow it down.' : '';
    setText('status', `Finished.${caveat}`);
  } catch (error) {
    setText('status', `Stopped after ${runs.length} of ${plan.length}.`);
    if (!stopper.signal.aborted) setText('error', reasonOf(error));
  }
  void awake?.then((lock) => lock?.release());
  const hadFocus = document.activeElement === stop;
  showRunning(false);
  if (hadFocus) start.focus({ preventScroll: true });
}

async function copyResults() {
  const facts = factsOf(device, versions).map(([term, fact]) => `- ${term}: ${fact}`);
  try {
    await navigator.clipboard.writeText(`${facts.join('\n')}\n\n${tabulate(runs)}\n`);
    setText('copy', 'Copied');
    setTimeout(() => setText('copy', 'Copy as text'), 2000);
  } catch {
    setText('error', 'This browser did not allow copying. Download the results instead.');
  }
}

function downloadResults() {
  const json = JSON.stringify({ version: 1, machine: { ...device, versions }, heats: runs }, null, 2);
  const link = document.createElement('a');
  link.href = `data:application/json;charset=utf-8,${encodeURIComponent(json)}`;
  link.download = 'homegrad-benchmark.json';
  link.click();
}

showDevice(device, versions);
showChoices(
  'models',
  MODELS.map((value) => ({ value, title: WORKLOADS[value].title, checked: DEFAULT_MODELS.includes(value) })),
);
showChoices(
  'backends',
  BACKENDS.map((value) => {
    const driver = device.drivers[value];
    const superseded = value === 'webgl1' && device.drivers.webgl2;
    const title = `${BACKEND_TITLES[value]}${driver ? '' : ' (not available)'}`;
    return { value, title, checked: Boolean(driver && !driver.software && !superseded), disabled: !driver };
  }),
);
showChoices(
  'peers',
  Object.entries(FRAMEWORKS)
    .filter(([value]) => value !== 'homegrad')
    .map(([value, { title, baseline }]) => ({ value, title, checked: !baseline })),
);
form.addEventListener('submit', (event) => {
  event.preventDefault();
  void runAll();
});
copy.onclick = copyResults;
download.onclick = downloadResults;
document.addEventListener('visibilitychange', () => (hidden ||= document.hidden));
showRunning(false);
setText('status', 'Ready. Keep this tab in view while it runs.');
