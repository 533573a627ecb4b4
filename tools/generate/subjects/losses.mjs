// The types and the reference page of the losses.

import { sections } from '../markdown.mjs';
import { declarations, withImports } from '../typescript.mjs';

const TYPES = 'src/base/types/losses.ts';

const DERIVED = `/** A loss with its default options. */
export type LossName = Extract<Loss, string>;

/** Options of \`defineLoss\`. */
export type CustomLossOptions = Omit<CustomLoss, 'type' | 'function'>;`;

const INTRODUCTION = `# Options of the losses

What a spec's \`loss\` takes. [Losses and metrics](../losses.md) shows them at work.`;

/** @type {import('../files.mjs').Generate} */
export function generate(roots, titled) {
  const code = `${declarations(roots, titled)}\n\n${DERIVED}`;
  return {
    [TYPES]: withImports(TYPES, code, ['src/base/types/custom.ts']),
    'docs/reference/losses.md': `${INTRODUCTION}\n\n${sections(roots, titled)}`,
  };
}
