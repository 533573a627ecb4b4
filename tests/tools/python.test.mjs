// What the set-up of Python decides, on a stand-in for the machine.

import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { installPythonPackages } from '../../tools/setup/python.mjs';
import { scratchFolder } from '../support/scratch.mjs';

/** `recent` names the one interpreter on the PATH that is new enough. */
function machine(recent) {
  const folder = scratchFolder();
  const system = {
    platform: 'darwin',
    online: true,
    exists: (path) => path.startsWith(folder) && existsSync(path),
    ask: ([program]) => ({ ok: program === recent || program.startsWith(folder), output: '' }),
    async run(command) {
      steps.push(command[2] === 'venv' ? `${command[0]} venv` : command.slice(command.indexOf('-c') + 2).join(' '));
      return command[2] === 'venv' || system.online;
    },
  };
  const steps = [];
  const install = (...packages) => installPythonPackages(packages, system, folder).then(() => steps.splice(0));
  return { system, folder, install };
}

test('only what is missing is installed, and other pins start afresh', async () => {
  const { folder, install } = machine('python3.12');
  assert.deepEqual(await install('ruff'), ['python3.12 venv', 'ruff']);
  assert.deepEqual(await install('ruff', 'mypy'), ['mypy']);
  assert.deepEqual(await install('ruff', 'mypy'), []);
  for (const name of ['pip', 'ruff']) writeFileSync(join(folder, `${name}.installed`), 'other pins');
  assert.deepEqual(await install('ruff'), ['python3.12 venv', 'ruff']);
});

test('a failed install is tried again', async () => {
  const { system, install } = machine('python3');
  system.online = false;
  await assert.rejects(install('ruff'), /ruff could not be installed/);
  system.online = true;
  assert.deepEqual(await install('ruff'), ['python3 venv', 'ruff', 'ruff']);
});

test('without a recent Python it says what to install', async () => {
  await assert.rejects(machine('none').install('ruff'), /Python 3\.11 or later.*\n.*put it on the PATH/);
});
