// `homegrad inspect`: says what some data holds, as training would read it.

import { describe } from '../data/index.js';
import { defineCommand } from './command.js';
import { findData, readData, settle, tell, worded } from './data.js';
import { at } from './failure.js';
import { jsonFlag } from './flags.js';
import { KIND_LIST, optionsFor, sectionsOf } from './kind-flags.js';
import { print, printable } from './terminal.js';

const CALLS = ['read', 'inspect'] as const;

export const inspect = defineCommand({
  name: 'inspect',
  summary: 'describe data as training would read it',
  details: `Describes DATA, and warns of what would harm training. DATA is one of:\n${KIND_LIST}`,
  operands: ['DATA'],
  flags: { json: jsonFlag },
  sections: sectionsOf(CALLS),

  async run(flags) {
    const data = await findData(flags.DATA, CALLS, flags);
    const read = await readData(data);
    const { kind, options } = settle(data, read);
    const summary = await at(flags.DATA, () => kind.inspect(read, optionsFor(kind, 'inspect', options)));
    const result = { kind: kind.name, ...summary, warnings: summary.warnings.map(worded) };
    const text = flags.json ? '' : await describe('data', result);
    tell(result.warnings.filter(({ message }) => !text.includes(printable(message))));
    await print(text || JSON.stringify(result));
  },
});
