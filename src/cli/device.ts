// `homegrad device`: what each back end offers on this machine.

import { describe } from '../data/index.js';
import { inspectDevice } from '../index.js';
import { defineCommand } from './command.js';
import { jsonFlag } from './flags.js';
import { print } from './terminal.js';

export const device = defineCommand({
  name: 'device',
  summary: 'test what each back end offers on this machine',
  details: `Runs small kernels on each back end and reports its limits and the accuracy of its exp, log and tanh, or why it
cannot be used. For a browser's back ends, call inspectDevice() in a page.`,
  operands: [],
  flags: { json: jsonFlag },

  async run({ json }) {
    const report = await inspectDevice();
    await print(json ? JSON.stringify(report) : await describe('device', report));
  },
});
