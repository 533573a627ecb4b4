// Heats as a Markdown table, which also reads well as plain text.

import { BACKEND_TITLES, CONTESTANTS, WORKLOADS } from '../workloads.mjs';

/** @typedef {import('./referee.mjs').Verdict & { native?: boolean }} Row `native` marks a replay through EGL. */

/** Three significant digits, and never an exponent. @param {number} value */
export const figure = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

/** @param {Row} heat */
const placeOf = ({ backend, native }) => `${BACKEND_TITLES[backend]}${native ? ' (EGL)' : ''}`;

/** @param {Row[]} heats */
export function tabulate(heats) {
  const names = Object.keys(CONTESTANTS).filter((name) =>
    heats.some(
      ({ timings, withdrawn }) => name === 'homegrad' || [...timings, ...withdrawn].some((it) => it.name === name),
    ),
  );
  /** @param {Row} heat @param {string} name */
  const cell = ({ timings, withdrawn, error }, name) => {
    const timing = timings.find((it) => it.name === name);
    if (timing) return figure(timing.msPerStep);
    return withdrawn.some((it) => it.name === name) || (error && name === 'homegrad') ? 'see below' : '';
  };
  const rows = [
    ['Model', 'Back end', ...names.map((name) => CONTESTANTS[name].title), 'Ratio'],
    ...heats.map((heat) => [
      WORKLOADS[heat.model].title,
      placeOf(heat),
      ...names.map((name) => cell(heat, name)),
      heat.ratio === undefined ? '' : `${figure(heat.ratio)}x`,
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
  const notes = heats.flatMap((heat) =>
    [
      ...(heat.error ? [heat.error] : []),
      ...heat.withdrawn.map(({ name, reason }) => `${CONTESTANTS[name].title} ${reason}`),
    ].map((note) => `- ${WORKLOADS[heat.model].title} on ${placeOf(heat)}: ${note}`),
  );
  return [
    ...lines.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    "Milliseconds per training step, as the median of the rounds. The ratio is the faster peer's time over homegrad's.",
    ...notes,
  ].join('\n');
}
