// A random share of one of the studio's samples, so that a class can try a federation with no data of its own.

import { readIdx } from 'homegrad';
import type { Invitation } from 'homegrad/federation';

import { sampleFile } from '../../base/samples.js';
import type { Picked } from './picked.js';
import type { SampleName } from './state.js';

/** Few enough rows that a model does better with the others' than without. */
const SHARES: Record<SampleName, number> = { penguins: 70, weather: 200, digits: 1000 };
const TARGETS = { penguins: 'species', weather: 'weather' } as const;
const IDX_BYTES = 0x0800;

function draw(count: number, total: number): number[] {
  const rows = new Set<number>();
  while (rows.size < Math.min(count, total)) rows.add(Math.floor(Math.random() * total));
  return [...rows].sort((a, b) => a - b);
}

/** No cell of these samples holds a line break. */
async function tableShare(name: SampleName): Promise<File[]> {
  const file = await sampleFile(`${name}.csv`);
  const [header, ...lines] = (await file.text()).trim().split(/\r?\n/);
  const kept = draw(SHARES[name], lines.length).map((row) => lines[row]);
  return [new File([[header, ...kept, ''].join('\n')], file.name)];
}

async function digitsShare(): Promise<File[]> {
  const names = ['train-images-idx3-ubyte', 'train-labels-idx1-ubyte'];
  const tensors = await Promise.all(names.map(async (name) => readIdx(await sampleFile(`${name}.gz`))));
  const rows = draw(SHARES.digits, tensors[0].shape[0]);
  return tensors.map(({ shape: [total, ...rest], data }, i) => {
    const sizes = i === 0 ? [rows.length, ...rest.slice(0, 2)] : [rows.length];
    const header = new DataView(new ArrayBuffer(4 + 4 * sizes.length));
    [IDX_BYTES + sizes.length, ...sizes].forEach((word, k) => header.setUint32(4 * k, word));
    const width = data.length / total;
    const examples = rows.map((row) => Uint8Array.from(data.subarray(row * width, (row + 1) * width)));
    return new File([header, ...examples], names[i]);
  });
}

export async function shareOf(sample: SampleName): Promise<Picked> {
  return { files: await (sample === 'digits' ? digitsShare() : tableShare(sample)), read: {}, sample };
}

/** A table is tried against the task. The digits are too large to fetch on the chance, so the task's shape decides. */
export async function suitableSample(invitation: Invitation): Promise<SampleName | undefined> {
  const { data, spec } = invitation.task;
  if (data.kind === 'arrays') {
    const labels = typeof data.labels === 'object' ? data.labels.join('') : data.labels;
    const takesDigits = data.task !== 'regression' && [undefined, 10, '0123456789'].includes(labels);
    return takesDigits && /^28,28(,1)?$/.test(String(data.shape ?? spec?.input)) ? 'digits' : undefined;
  }
  const sample = (['penguins', 'weather'] as const).find((name) => 'target' in data && TARGETS[name] === data.target);
  try {
    return sample && (await invitation.prepare(await sampleFile(`${sample}.csv`))) && sample;
  } catch {
    return undefined;
  }
}
