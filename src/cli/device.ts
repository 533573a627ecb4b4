// `homegrad device`: what each back end offers on this machine.

import { type BackendReport, inspectDevice, type MathReport } from '../index.js';
import { defineCommand, table } from './command.js';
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
    await print(json ? JSON.stringify(report) : report.backends.map(describeBackend).join('\n\n'));
  },
});

function describeBackend({
  backend,
  usable,
  obstacle,
  device,
  software,
  float16,
  limits,
  math,
}: BackendReport): string {
  const rows: [string, string | undefined][] = [
    ['reason', obstacle],
    ['device', device && `${device}${software ? ' (a software driver)' : ''}`],
    ['precision', usable ? `float32${float16 ? ', float16' : ''}` : undefined],
    ['a kernel', limits?.inputs ? `binds ${limits.inputs} buffers, and writes ${limits.outputs ?? 1}` : undefined],
    ['a buffer', limits?.bufferBytes ? `holds ${Math.floor(limits.bufferBytes / 2 ** 20)} MiB` : undefined],
    ...(math ? describeMath(math) : []),
  ];
  const known = rows.filter((row): row is [string, string] => row[1] !== undefined);
  return `${backend}: ${usable ? 'usable' : 'not usable'}\n${table(known)}`;
}

function describeMath(math: MathReport): [string, string][] {
  return Object.entries(math).map(([name, { passed, error, form }]) => [
    name,
    `${passed ? 'passed' : 'failed'}, error ${error.toExponential(1)}${form.endsWith('2') ? `, through ${form}` : ''}`,
  ]);
}
