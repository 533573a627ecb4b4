// Runs as a Markdown table, which also reads well as plain text.

import { formatRatio, formatValue, notesOn, titleOf, workOf } from '../report.mjs';
import { BACKEND_TITLES, FRAMEWORKS } from '../workloads.mjs';

/** @typedef {import('../report.mjs').Result & { native?: boolean }} Row `native` marks a replay through EGL. */

/** @param {Row} run */
const placeOf = ({ backend, native }) => `${BACKEND_TITLES[backend]}${native ? ' (EGL)' : ''}`;

/** @param {Row[]} runs */
export function tabulate(runs) {
  const names = Object.keys(FRAMEWORKS).filter((name) =>
    runs.some(
      ({ timings, withdrawn }) => name === 'homegrad' || [...timings, ...withdrawn].some((it) => it.name === name),
    ),
  );
  /** @param {Row} run @param {string} name */
  const cell = ({ timings, withdrawn, failure }, name) => {
    const timing = timings.find((it) => it.name === name);
    if (timing) return formatValue(timing.msPerStep);
    return withdrawn.some((it) => it.name === name) || (failure && name === 'homegrad') ? 'see below' : '';
  };
  const rows = [
    ['Model', 'Back end', ...names.map(titleOf), 'Ratio'],
    ...runs.map((run) => [
      workOf(run),
      placeOf(run),
      ...names.map((name) => cell(run, name)),
      run.ratio === undefined ? '' : formatRatio(run),
    ]),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const isText = (/** @type {number} */ column) => column < 2;
  rows.splice(
    1,
    0,
    widths.map((width, column) => (isText(column) ? '' : ':').padStart(width, '-')),
  );
  const lines = rows.map((row) =>
    row.map((text, i) => (isText(i) ? text.padEnd(widths[i]) : text.padStart(widths[i]))),
  );
  const notes = runs.flatMap((run) => notesOn(run).map((note) => `- ${workOf(run)} on ${placeOf(run)}: ${note}`));
  return [
    ...lines.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    "Milliseconds per training step, as the median of the rounds. The ratio is the faster peer's time over homegrad's.",
    ...notes,
  ].join('\n');
}
