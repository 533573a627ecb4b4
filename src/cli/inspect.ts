// `homegrad inspect`: says what some data holds, as training would read it.

import { defineCommand } from './command.js';
import { loadDataset, rowCount } from './data.js';
import { at } from './failure.js';
import { jsonFlag } from './flags.js';
import { KIND_LIST, kindOfPath, readFlags } from './kinds/index.js';
import type { Output } from './kinds/kind.js';
import { count, print } from './terminal.js';

async function inspectIdx(path: string): Promise<Output> {
  const { x, y, files } = await loadDataset(path, 'train');
  const [rows, shape, targetShape] = [rowCount(x), x.shape.slice(1), y.shape.slice(1)];
  return {
    json: { rows, shape, targetShape, files },
    text: `${count(rows, 'example')} of the shape [${shape.join(', ')}], from ${files.join(' and ')}`,
  };
}

export const inspect = defineCommand({
  name: 'inspect',
  summary: 'describe data as training would read it',
  details: `Describes DATA, and warns of what would harm training. DATA is one of:\n${KIND_LIST}\n  - IDX files`,
  operands: ['DATA'],
  flags: { ...readFlags, json: jsonFlag },

  async run(flags) {
    const { DATA } = flags;
    const kind = await kindOfPath(DATA, flags);
    const { json, text } = kind ? await at(DATA, () => kind.inspect(DATA, flags)) : await inspectIdx(DATA);
    await print(flags.json ? JSON.stringify({ kind: kind?.name ?? 'idx', ...json }) : text);
  },
});
