// A user's project outside the checkout, with homegrad installed in it.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

import { mnistFolder } from '../support/datasets.mjs';
import { scratchFolder } from '../support/scratch.mjs';

// The settings of the npm command that runs the tests must not reach the user's.
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_TEST_CONTEXT$)/.test(name)),
);

/** Runs a command in a folder, and gives its standard output. */
export async function runIn(cwd, [program, ...args], env = {}) {
  const { stdout } = await promisify(execFile)(program, args, {
    cwd,
    env: { ...cleanEnv, ...env },
    maxBuffer: 1 << 26,
  });
  return stdout;
}

/** Makes a project of the files in app/, installs `source` into it, and gives its folder. */
export async function installInNewProject(source, env) {
  const project = scratchFolder();
  cpSync(new URL('app', import.meta.url), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'app', private: true, type: 'module' }));
  await runIn(project, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source], env);
  return project;
}

/** Trains on all of MNIST for an epoch with the installed command, and checks the model on the test set. */
export async function assertCommandLearnsMnist(project) {
  const homegrad = (...args) => runIn(project, [join(project, 'node_modules/.bin/homegrad'), ...args]);
  await homegrad(
    'train',
    mnistFolder(),
    '--model',
    'mlp',
    '--epochs',
    '1',
    '--seed',
    '1',
    '--out',
    'digits.safetensors',
  );
  const { accuracy } = JSON.parse(await homegrad('evaluate', 'digits.safetensors', mnistFolder(), '--json'));
  assert.ok(accuracy > 0.92 && accuracy <= 1, `accuracy is ${accuracy}`);
}
