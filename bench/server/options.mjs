// The command line of the archive's `run`.

import { parseArgs } from 'node:util';

import { DEFAULT_MODELS, MODELS } from '../remote/supervisor.mjs';
import { FRAMEWORKS } from '../workloads.mjs';

const BACKENDS = ['webgpu', 'webgl2', 'webgl1'];
const PEERS = Object.keys(FRAMEWORKS).filter(
  (name) => FRAMEWORKS[name].package && FRAMEWORKS[name].backends.includes('webgpu'),
);

export const HELP = `Usage: ./run [options]

Times homegrad's WebGPU over Dawn beside its peers, and replays its WebGL programs through native EGL.

  --model A,B     of ${MODELS.join(', ')}, or all (default: ${DEFAULT_MODELS})
  --backend A,B   of ${BACKENDS.join(', ')} (default: all)
  --peer A,B      of ${PEERS.join(', ')}, or none (default: all)
  --rounds N      timed rounds for each framework, whose median counts (default: 7)
  --round-ms N    about how long a round lasts (default: 1000)
  --egl-device N  the EGL device, from 0 (default: the first that is hardware)
  --out FILE      write the JSON to a file, and not after the table
  --json          print the JSON alone

The exit code is 1 if a back end has no driver, or if homegrad fails or its losses are wrong.`;

/** @param {string[]} args */
export function readOptions(args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values } = parseArgs({
    args,
    options: {
      model: { ...text, default: DEFAULT_MODELS.join() },
      backend: { ...text, default: 'all' },
      peer: { ...text, default: 'all' },
      rounds: { ...text, default: '7' },
      'round-ms': { ...text, default: '1000' },
      'egl-device': text,
      out: text,
      json: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  /** @param {'model' | 'backend' | 'peer'} flag @param {string[]} known */
  const subset = (flag, known) => {
    const chosen = values[flag] === 'all' ? known : [...new Set(values[flag].split(','))];
    if (chosen.every((name) => known.includes(name))) return chosen;
    throw new Error(`--${flag} expects some of ${known.join(', ')} but got "${values[flag]}"`);
  };
  /** @param {'rounds' | 'round-ms' | 'egl-device'} flag @param {number} least */
  const whole = (flag, least) => {
    if (/^\d{1,9}$/.test(values[flag] ?? '') && Number(values[flag]) >= least) return Number(values[flag]);
    throw new Error(`--${flag} expects a whole number from ${least} up but got "${values[flag]}"`);
  };
  return {
    help: values.help,
    json: values.json,
    out: values.out,
    models: subset('model', MODELS),
    backends: subset('backend', BACKENDS),
    peers: values.peer === 'none' ? [] : subset('peer', PEERS),
    length: { rounds: whole('rounds', 1), roundMs: whole('round-ms', 1) },
    eglDevice: values['egl-device'] === undefined ? undefined : whole('egl-device', 0),
  };
}
