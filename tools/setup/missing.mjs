// The error for something that the set-up could neither find nor install.

import { ToolError } from '../process.mjs';

/**
 * @param {string} problem
 * @param {string[]} cures Any one of them is enough.
 */
export function missing(problem, cures) {
  const list = cures.map((cure, i) => `  ${i > 0 ? 'or ' : ''}${cure}`).join('\n');
  return new ToolError(`${problem} To go on,\n${list}\nThen run this command again.`);
}
