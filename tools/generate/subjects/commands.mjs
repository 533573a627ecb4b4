// The types by which TypeScript calls the commands that commands.h lists.

import { readFileSync } from 'node:fs';

import { findFiles } from '../../files.mjs';
import { titlesIn } from '../description.mjs';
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
  const rows = Object.values(modules).flatMap((table) => Object.values(table));
  const [requests, replies] = [rows.flatMap(({ request }) => request ?? []), rows.flatMap(({ reply }) => reply ?? [])];
  const neighbours = findFiles('src/base/types', /\.ts$/);
  const exported = neighbours.flatMap(
    (path) => readFileSync(path, 'utf8').match(/(?<=^export (interface|type) )\w+/gm) ?? [],
  );
  const isPublic = (/** @type {string} */ title) => exported.includes(title);
  // A struct in a reply is declared as the core writes it. A request may leave out its defaults, so it spells that out.
  const written = titlesIn(replies, titled, isPublic);
  const inline = (/** @type {string} */ title) => (written.includes(title) ? titled[title] : undefined);
  const [asRequest, asReply] = [{ readonlyLists: true, inline }, { written: true }];

  const tables = Object.entries(modules).map(([module, rows]) => {
    const lines = Object.entries(rows).map(([name, { request, reply, mayBeNull }]) => {
      const given = request ? `request: ${typeOf(request, asRequest)}; ` : '';
      return `${name}: { ${given}reply: ${reply ? `${typeOf(reply, asReply)}${mayBeNull ? ' | null' : ''}` : 'null'} };`;
    });
    return `interface ${interfaceOf(module)} {\n${lines.join('\n')}\n}`;
  });
  const all = Object.keys(modules).map((module) => `${module}: ${interfaceOf(module)};`);
  const code = [
    declarations(replies, titled, { ...asReply, skips: isPublic }),
    declarations(requests, titled, { ...asRequest, skips: (title) => isPublic(title) || written.includes(title) }),
    ...tables,
    `/** Each wasm module's commands. */\nexport interface CoreCommands {\n${all.join('\n')}\n}`,
  ];
  return { [TYPES]: withImports(TYPES, code.join('\n\n'), neighbours) };
}
