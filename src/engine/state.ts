// The tensors that a model keeps on its device: the weights, and the optimiser's state.

import type { FloatTensor, Tensor, WeightsReport } from '../base/types/model.js';
import type { Device, DeviceBuffer } from '../backends/device.js';
import { type ErrorCode, HomegradError } from '../base/errors.js';
import { classOf, describeTensor } from './arguments.js';
import { type FileContents, type TensorPlan, type TrainingCore, type TrainState } from './core.js';
import { checkSizes, type MetadataTexts } from './metadata.js';

/** How many values the core looks at in one call: few enough to stay in the cache. */
export const CHUNK_VALUES = 1 << 17;

interface Held extends TensorPlan {
  buffer: DeviceBuffer;
}

/** Tensors on the host, by name. They suit any device. */
export type Values = ReadonlyMap<string, Float32Array>;

/** What goes into a model file. */
interface FileParts {
  /** Finite, and in the file's order. */
  tensors: Values;
  best: Values | undefined;
  metadata: MetadataTexts;
  /** That of the tensors, if they are a snapshot's. */
  state: TrainState | undefined;
  resumable: boolean;
  hasOptimizer: boolean;
}

export type Part = 'all' | 'weights';

export class State {
  /** Rises whenever the weights may have changed. */
  revision = 0;
  /** The revision at which all of the optimiser's tensors were new. */
  private blankAt: number | undefined;
  private readonly weights: Held[];
  /** The optimiser's tensors. The list is replaced whenever they are. */
  slots: readonly Held[];

  constructor(
    private readonly core: TrainingCore,
    private readonly device: Device,
  ) {
    const { tensors, weights } = core.call('attach', { target: device.target });
    this.weights = this.allocate(tensors);
    this.slots = this.weights.splice(weights);
  }

  /** In the order of the model file. */
  private get all(): Held[] {
    return [...this.weights, ...this.slots];
  }

  get hasBlankSlots(): boolean {
    return this.blankAt === this.revision;
  }

  bindings(): [string, DeviceBuffer][] {
    return this.all.map(({ name, buffer }) => [name, buffer]);
  }

  initialize(): void {
    this.weights.forEach(({ buffer }, position) => {
      buffer.write(this.core.call('initialize', position));
    });
  }

  /** Takes the values of a model file, and gives any best weights that it holds besides. */
  load(file: Uint8Array, { offsets, crc: expected }: FileContents): Values | undefined {
    const { all } = this;
    const best = new Map<string, Float32Array>();
    let crc = 0;
    let hasSoundSlots = true as boolean;
    [...all, ...this.weights].slice(0, offsets.length).forEach(({ name, layout, buffer }, i) => {
      const begin = offsets[i] ?? 0;
      // A copy, since the file need not be aligned.
      const values = new Float32Array(
        new Uint8Array(file.subarray(begin, begin + 4 * layout.rows * layout.columns)).buffer,
      );
      if (i >= this.weights.length && i < all.length) hasSoundSlots &&= isFinite(values);
      else this.checkFinite(values, layout.columns, `the model file's tensor "${name}"`, 'invalidFile');
      crc = this.checksum(values, crc);
      if (i < all.length) buffer.write(values);
      else best.set(name, values);
    });
    if (crc !== (expected ?? crc)) {
      const cure = 'get it again, or after an edit remove "crc32" from its metadata';
      throw new HomegradError(
        'invalidFile',
        `the model file is damaged: its tensors do not match their checksum; ${cure}`,
      );
    }
    // The weights are still good after the optimiser's state has overflowed.
    if (!hasSoundSlots) this.resetOptimizer();
    return best.size > 0 ? best : undefined;
  }

  save({ tensors, best, metadata, ...flags }: FileParts): Uint8Array<ArrayBuffer> {
    checkSizes(metadata);
    const written = flags.hasOptimizer ? [...tensors.values()] : [...tensors.values()].slice(0, this.weights.length);
    const values = [...written, ...(best?.values() ?? [])];
    const tensorBytes = values.reduce((size, { byteLength }) => size + byteLength, 0);
    const crc = values.reduce((earlier, each) => this.checksum(each, earlier), 0);
    const parts = [
      this.core.call('fileHeader', { metadata, crc, hasBest: best !== undefined, tensorBytes, ...flags }),
      ...values,
    ];
    const file = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
    let end = 0;
    for (const part of parts) {
      file.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), end);
      end += part.byteLength;
    }
    return file;
  }

  async getWeights(): Promise<Record<string, FloatTensor>> {
    const read = async ({ name, shape, buffer }: Held): Promise<[string, FloatTensor]> => {
      return [name, { shape: [...shape], data: await buffer.read() }];
    };
    return Object.fromEntries(await Promise.all(this.weights.map(read)));
  }

  /** Checks every tensor before it writes any. */
  async setWeights(given: Record<string, Tensor>, options: unknown): Promise<WeightsReport> {
    const describe = ([name, tensor]: [string, Tensor]): [string, unknown] => {
      return [name, describeTensor(tensor, name, 'invalidWeights')];
    };
    const kind = classOf(given);
    const weights = kind === 'Object' ? Object.fromEntries(Object.entries(given).map(describe)) : kind;
    const report = this.core.call('matchWeights', { weights, options });
    const changes = new Map<DeviceBuffer, Tensor['data']>();
    for (const { name, shape, layout, buffer } of this.weights) {
      const tensor = given[name];
      if (!tensor || report.kept.includes(name)) continue;
      const data = report.filled.includes(name) ? tensor.data : overlay(await buffer.read(), shape, tensor);
      if (classOf(data) === 'Float32Array') this.checkFinite(data, layout.columns, name, 'invalidWeights');
      changes.set(buffer, data);
    }
    for (const [buffer, data] of changes) buffer.write(data);
    this.core.call('adoptWeights');
    this.revision++;
    // A fit may have blown up and not yet noticed. Its optimiser's state would spoil these weights.
    const held = await Promise.all(this.slots.map(({ buffer }) => buffer.read()));
    if (!held.every(isFinite)) this.resetOptimizer();
    return report;
  }

  /** It may fill the arrays of `spare`, an earlier reading of the same tensors. */
  async read(part: Part = 'all', spare?: Values): Promise<Values> {
    const held = this[part];
    const copies = await Promise.all(held.map(({ name, buffer }) => buffer.read(spare?.get(name) as never)));
    const values = new Map<string, Float32Array>();
    held.forEach(({ name }, i) => values.set(name, copies[i]));
    return values;
  }

  /** Tensors that `values` lacks stay as they are. */
  write(values: Values): void {
    for (const { name, buffer } of this.all) {
      const data = values.get(name);
      if (data) buffer.write(data);
    }
    this.revision++;
  }

  resetOptimizer(): void {
    for (const { buffer, layout } of this.slots) buffer.write(new Float32Array(layout.rows * layout.columns));
    this.core.call('restartOptimizer');
    this.revision++;
  }

  /** Makes the optimiser's state these tensors: zeros, or with `keep` those that exist. Failing changes nothing. */
  replaceSlots(plans: TensorPlan[], keep: boolean): void {
    const next = this.allocate(plans, keep ? this.slots : []);
    for (const slot of this.slots) if (!next.includes(slot)) slot.buffer.dispose();
    this.blankAt = next.some((slot) => this.slots.includes(slot)) ? undefined : this.revision;
    this.slots = next;
  }

  private allocate(plans: TensorPlan[], existing: readonly Held[] = []): Held[] {
    const held: Held[] = [];
    try {
      for (const plan of plans) {
        const found = existing.find(({ name }) => name === plan.name);
        held.push(found ?? { ...plan, buffer: this.device.allocate(plan.layout) });
      }
      return held;
    } catch (error) {
      for (const tensor of held) if (!existing.includes(tensor)) tensor.buffer.dispose();
      throw error;
    }
  }

  private checksum(values: Float32Array, earlier: number): number {
    let crc = earlier;
    for (let first = 0; first < values.length; first += CHUNK_VALUES) {
      crc = this.core.call('checksum', { earlier: crc, bytes: values.subarray(first, first + CHUNK_VALUES) });
    }
    return crc;
  }

  private checkFinite(values: Tensor['data'], columns: number, place: string, code: ErrorCode): void {
    for (let first = 0; first < values.length; first += CHUNK_VALUES) {
      this.core.call('checkValues', {
        first,
        columns,
        place,
        code,
        values: values.subarray(first, first + CHUNK_VALUES),
      });
    }
  }
}

/** Copies `part` over the first rows and columns of each matrix in `whole`. */
function overlay(whole: Float32Array, shape: readonly number[], part: Tensor): Float32Array {
  const [columns = 1, rows = 1] = [...shape].reverse();
  const [partColumns = 1, partRows = 1] = [...part.shape].reverse();
  for (let row = 0; row * partColumns < part.data.length; row++) {
    const start = (Math.floor(row / partRows) * rows + (row % partRows)) * columns;
    whole.set(part.data.subarray(row * partColumns, (row + 1) * partColumns), start);
  }
  return whole;
}

/** The name of the first tensor that holds a NaN or an infinity. The host looks, since a shader may assume there are none. */
export function firstNonFinite(values: Values): string | undefined {
  for (const [name, each] of values) if (!isFinite(each)) return name;
  return undefined;
}

/** At these lengths the engine's own search is done before it would have optimised a loop, which slows a first step. */
const SEARCHED = { from: 1 << 16, to: 1 << 18 };

export function isFinite(values: Float32Array): boolean {
  const { length } = values;
  if (length > SEARCHED.from && length < SEARCHED.to) {
    return ![NaN, Infinity, -Infinity].some((value) => values.includes(value));
  }
  // A sum of floats cannot overflow a double. Four terms at a time wait less for one another.
  let sum = 0;
  let i = length - 1;
  for (; i >= 3; i -= 4) sum += (values[i] ?? 0) + (values[i - 1] ?? 0) + ((values[i - 2] ?? 0) + (values[i - 3] ?? 0));
  for (; i >= 0; i--) sum += values[i] ?? 0;
  return Number.isFinite(sum);
}
