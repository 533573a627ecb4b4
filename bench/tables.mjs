// The results as Markdown tables, for the docs.

import { byAside, formatRatio, formatTarget, formatValue, isSoftware, notesOn, titleOf, workOf } from './report.mjs';
import { BACKEND_TITLES } from './workloads.mjs';

/** @typedef {import('./report.mjs').Result} Result */

/** @param {string[]} cells */
const row = (cells) => `| ${cells.join(' | ')} |`;

/** A row with no ratio of its own shows each figure as a multiple of the first. @param {Result} result @param {string} name */
function cellFor({ figures, withdrawn, ratio, isBreakdown }, name) {
  const figure = figures.find((other) => other.name === name);
  if (figure) {
    const isRelative = ratio === undefined && !isBreakdown && figure !== figures[0];
    return (
      formatValue(figure.value) + (isRelative ? ` (${formatRatio({ ratio: figure.value / figures[0].value })})` : '')
    );
  }
  const absent = withdrawn.find((other) => other.name === name);
  return absent?.atLeastMs ? `over ${formatValue(absent.atLeastMs)}` : absent ? 'see below' : '';
}

/** @param {Result} result */
function verdictOf(result) {
  if (result.failure) return 'failed';
  return result.met === undefined ? '' : `${formatTarget(result)}, ${result.met ? 'met' : 'missed'}`;
}

/** @param {Result[]} results All in one unit. @param {import('./report.mjs').Machine} machine */
function table(results, machine) {
  const names = [
    ...new Set(results.flatMap(({ figures, withdrawn }) => [...figures, ...withdrawn].map(({ name }) => name))),
  ];
  const backendOf = (/** @type {Result} */ { backend }) =>
    BACKEND_TITLES[backend] + (isSoftware(machine, backend) ? ', software' : '');
  /** @type {[string, (result: Result) => string][]} */
  const all = [
    ['Work', workOf],
    ['Back end', backendOf],
    ...names.map(
      /** @returns {[string, (result: Result) => string]} */
      (name) => [`${titleOf(name)}, ${results[0].unit}`, (result) => cellFor(result, name)],
    ),
    ['Ratio', (result) => (result.ratio === undefined ? '' : formatRatio(result))],
    ['Target', verdictOf],
    ...[...new Set(results.flatMap(({ asides = [] }) => asides.map(({ title }) => title)))].map(
      /** @returns {[string, (result: Result) => string]} */
      (title) => [title, (result) => byAside([result], title).map(formatRatio).join()],
    ),
  ];
  const columns = all.filter(([, cell]) => results.some(cell));
  const notes = results.flatMap((result) =>
    notesOn(result).map((note) => `- ${workOf(result)} on ${BACKEND_TITLES[result.backend]}: ${note}`),
  );
  return [
    row(columns.map(([heading]) => heading)),
    `|${'---|'.repeat(columns.length)}`,
    ...results.map((result) => row(columns.map(([, cell]) => cell(result)))),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ].join('\n');
}

/** @param {import('./results.mjs').Section[]} sections @param {import('./report.mjs').Machine} machine */
export function markdownTables(sections, machine) {
  return sections
    .flatMap(({ title, results, conclusion }) => {
      const units = [...new Set(results.map(({ unit }) => unit))];
      return [
        `## ${title}`,
        ...units.map((unit) =>
          table(
            results.filter((result) => result.unit === unit),
            machine,
          ),
        ),
        ...(conclusion ? [conclusion] : []),
      ];
    })
    .join('\n\n');
}
