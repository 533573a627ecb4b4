// Starts the processes that run on Dawn.

import { fork } from 'node:child_process';

import { carried } from './files.mjs';

/** @param {Parameters<import('../remote/supervisor.mjs').Launch>[0]} hear @param {string[]} args */
export function launchOnDawn(hear, args = []) {
  // Only the results go to standard output. Advanced serialisation keeps a loss that is NaN.
  const child = fork(carried('framework.js'), args, {
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
  let said = '';
  child.stderr?.on('data', (text) => (said = `${said}${text}`.slice(-4096)));
  child.on('message', hear);
  child.on('error', ({ message }) => hear({ error: message }));
  child.on('close', (status, signal) => {
    const why = /^\w*Error\b.*$/m.exec(said)?.[0].replace('Error: ', 'error: ');
    hear({ error: `its process ended with ${why ?? signal ?? `status ${status}`}` });
  });
  return { send: (/** @type {object} */ request) => void child.send(request), end: () => void child.kill('SIGKILL') };
}

/** @returns {Promise<{ name: string, software: boolean }>} */
export function findDawnAdapter() {
  return new Promise((resolve, reject) => {
    const { end } = launchOnDawn(
      ({ value, error }) => {
        end();
        if (value) return resolve(/** @type {{ name: string, software: boolean }} */ (value));
        const cure = "install the GPU's Vulkan driver, or name its manifest in VK_DRIVER_FILES";
        reject(new Error(error ? `Dawn did not start: ${error}` : `Dawn found no adapter; ${cure}`));
      },
      ['adapter'],
    );
  });
}
