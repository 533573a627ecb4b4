// The types by which TypeScript calls the commands that commands.h lists.

import { readFileSync } from 'node:fs';

import { findFiles } from '../../files.mjs';
import { declarations, typeOf, withImports } from '../typescript.mjs';

/** @import { Description, Titled } from '../description.mjs' */
/** @typedef {Record<string, { request?: Description, reply?: Description, mayBeNull?: boolean }>} Rows */

const TYPES = 'src/base/core/commands.ts';

const interfaceOf = (/** @type {string} */ module) => `${module[0].toUpperCase()}${module.slice(1)}Commands`;

/**
 * @param {Record<string, Rows>} modules
 * @param {Titled} titled
 */
export function generate(modules, titled) {
  const replies = Object.values(modules).flatMap((rows) => Object.values(rows).flatMap(({ reply }) => reply ?? []));
  const neighbours = findFiles('src/base/types', /\.ts$/);
  const exported = neighbours.flatMap(
    (path) => readFileSync(path, 'utf8').match(/(?<=^export (interface|type) )\w+/gm) ?? [],
  );
  // A struct with a title is declared as the core writes it. A request may leave out its defaults, so it spells it out.
  const asRequest = { readonlyLists: true, inline: (/** @type {string} */ title) => titled[title] };
  const asReply = { written: true };

  const tables = Object.entries(modules).map(([module, rows]) => {
    const typed = Object.entries(rows).filter((row) => !JSON.stringify(row).includes('UntypedMessage'));
    const lines = typed.map(([name, { request, reply, mayBeNull }]) => {
      const given = request ? `request: ${typeOf(request, asRequest)}; ` : '';
      return `${name}: { ${given}reply: ${reply ? `${typeOf(reply, asReply)}${mayBeNull ? ' | null' : ''}` : 'null'} };`;
    });
    return `interface ${interfaceOf(module)} {\n${lines.join('\n')}\n}`;
  });
  const all = Object.keys(modules).map((module) => `${module}: ${interfaceOf(module)};`);
  const code = [
    declarations(replies, titled, { ...asReply, skips: (title) => exported.includes(title) }),
    ...tables,
    `/** Each wasm module's commands. */\nexport interface CoreCommands {\n${all.join('\n')}\n}`,
  ];
  return { [TYPES]: withImports(TYPES, code.join('\n\n'), neighbours) };
}
