// The types and the reference page of the options that exchange.h lists.

import { sections } from '../markdown.mjs';
import { declarations } from '../typescript.mjs';

const INTRODUCTION = `# Options of export and import

What \`exportOnnx\` and \`importPyTorch\` take. [Exchanging models](../exchange.md) shows them at work.`;

/** @type {import('../files.mjs').Generate} */
export function generate(roots, titled) {
  return {
    'src/base/types/exchange.ts': declarations(roots, titled),
    'docs/reference/exchange-options.md': `${INTRODUCTION}\n\n${sections(roots, titled)}`,
  };
}
