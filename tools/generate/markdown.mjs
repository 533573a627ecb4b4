// Prints descriptions as sections of a reference page.

import { explain, groupKinds, literal, titlesIn } from './description.mjs';
import { typeOf } from './typescript.mjs';

/** @import { Bounds, Description, Field, Kind, Titled } from './description.mjs' */

/** @typedef {(title: string) => string | undefined} Links Where a titled type is explained, if anywhere. */

const code = (/** @type {string} */ text) => `\`${text}\``;

/** @param {Bounds} bounds */
function numberWords({ whole, min, max, above, below }) {
  const noun = whole ? 'whole number' : 'number';
  if (min !== undefined && max !== undefined) return `${noun} from ${min} to ${max}`;
  const ends = Object.entries({ from: min, above, 'up to': max, below }).filter(([, end]) => end !== undefined);
  return `${noun} ${ends.map((words) => words.join(' ')).join(' and ')}`.trim();
}

/**
 * What a type takes, in words.
 * @param {Description} type
 * @param {Links} links
 * @returns {string}
 */
function takes(type, links) {
  switch (type.form) {
    case 'flag':
      return 'true or false';
    case 'number':
      return numberWords(type);
    case 'text':
      return type.maxLength === undefined ? 'text' : `text of up to ${type.maxLength} bytes`;
    case 'choice':
      return type.choices.map((choice) => code(literal(choice))).join(', ');
    case 'list':
      return `list${type.maxLength && type.minLength === type.maxLength ? ` of ${type.maxLength}` : ''}, each ${takes(type.item, links)}`;
    case 'map':
      return `by name: ${takes(type.item, links)}`;
    case 'either':
      return type.options.map((option) => takes(option, links)).join(', or ');
    case 'reference':
      return links(type.title) ? `[${code(type.title)}](${links(type.title)})` : code(type.title);
    case 'record':
      return 'object';
    default:
      return code(
        typeOf(type)
          .replace(/\/\*.*?\*\//gs, '')
          .replace(/\s+/g, ' '),
      );
  }
}

/**
 * A table of fields. Those of an object that has no title follow it, as `outer.inner`.
 * @param {Field[]} fields
 * @param {{ kinds?: Kind[], links?: Links }} [options] `kinds` share the fields, but perhaps not their defaults.
 */
export function fieldTable(fields, { kinds, links = () => undefined } = {}) {
  /** @type {(field: Field, prefix: string) => string[][]} */
  const rowsOf = (field, prefix) => {
    const { help, byDefault } = explain(field, kinds);
    const name = `${prefix}${field.name}`;
    const isStated = field.typeScript && field.type.form === 'other';
    const type = isStated ? code(field.typeScript ?? '') : takes(field.type, links);
    const inner = field.type.form === 'record' ? field.type.fields.flatMap((own) => rowsOf(own, `${name}.`)) : [];
    return [[code(name), type, field.required ? 'required' : byDefault, help], ...inner];
  };
  if (fields.length === 0) return 'It takes no options.';
  const line = (/** @type {string[]} */ cells) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ')).join(' | ')} |`;
  const rows = fields.flatMap((field) => rowsOf(field, ''));
  return ['| Option | Takes | Default | Meaning |', '|---|---|---|---|', ...rows.map(line)].join('\n');
}

/**
 * A section for each titled type that the roots use, the roots first.
 * @param {Description[]} roots
 * @param {Titled} titled
 * @param {Links} [elsewhere] Types that other pages explain.
 */
export function sections(roots, titled, elsewhere = () => undefined) {
  const own = roots.flatMap((root) => (root.form === 'reference' ? [root.title] : []));
  const titles = [...new Set([...own, ...titlesIn(roots, titled, (title) => elsewhere(title) !== undefined)])];
  /** @type {Links} */
  const links = (title) => (titles.includes(title) ? `#${title.toLowerCase()}` : elsewhere(title));
  const blocks = titles.flatMap((title) => {
    const type = titled[title];
    const head = [`## ${title}`, type.help];
    if (type.form === 'record') return [...head, fieldTable(type.fields, { links })];
    const kinds = groupKinds(type).flatMap((group) => [
      `### ${group.map(({ name }) => code(`${type.tag}: ${literal(name)}`)).join(', ')}`,
      group[0].help,
      fieldTable(group[0].fields, { kinds: group, links }),
    ]);
    return [...head, ...kinds];
  });
  return blocks.filter(Boolean).join('\n\n');
}
