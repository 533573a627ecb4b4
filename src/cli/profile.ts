// A profile as tables for the terminal.

import type { Profile, ProfileCost } from '../index.js';

const KERNELS_SHOWN = 20;

const size = (bytes: number): string =>
  bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** The first `textColumns` are aligned to the left. */
function table(rows: string[][], textColumns: number): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, i: number): string =>
    i < textColumns ? cell.padEnd(widthOf(i)) : cell.padStart(widthOf(i));
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

export function describeProfile({ backend, device, msPerStep, stages, kernels, memory, ...rest }: Profile): string {
  const totalMs = Object.values(stages).reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const heads = ['ms', 'share', 'calls', 'MFLOP', 'GFLOP/s', 'traffic'];
  const cells = ({ milliseconds, calls, flops, bytes }: ProfileCost): string[] => [
    milliseconds.toFixed(4),
    `${((100 * milliseconds) / totalMs).toFixed(1)}%`,
    String(Number(calls.toFixed(2))),
    (flops / 1e6).toFixed(2),
    flops > 0 && milliseconds > 0 ? (flops / 1e6 / milliseconds).toFixed(1) : '-',
    size(bytes),
  ];
  const stageRows = Object.entries(stages).map(([name, cost]) => [
    name.replace('readBack', 'read-back'),
    ...cells(cost),
  ]);
  const kernelRows = kernels.map((kernel) => [
    kernel.name,
    kernel.fusedUpdate ? 'backward+update' : kernel.stage,
    ...cells(kernel),
  ]);
  const hidden = kernels.length - KERNELS_SHOWN;
  const notes = [
    hidden > 0 && `Quicker kernels not shown: ${hidden}; --json lists all.`,
    kernels.some(({ fusedUpdate }) => fusedUpdate) && "An update in its gradient's kernel counts as backward.",
    `Memory: ${Object.entries(memory)
      .map(([name, bytes]) => `${name} ${size(bytes)}`)
      .join(', ')}.`,
    `Uploading the data took ${rest.dataMs.toFixed(0)} ms.`,
    rest.timing === 'sync'
      ? `Kernels were timed with a forced sync; its own cost, ${rest.syncMs.toFixed(3)} ms, is left out.`
      : 'Kernels were timed with timer queries.',
  ];
  return [
    `A step takes ${msPerStep.toFixed(3)} ms on ${backend} (${device}), in runs of ${rest.stepsPerRun}.`,
    table([['stage', ...heads], ...stageRows], 1),
    table([['kernel', 'stage', ...heads], ...kernelRows.slice(0, KERNELS_SHOWN)], 2),
    notes.filter(Boolean).join('\n'),
  ].join('\n\n');
}
