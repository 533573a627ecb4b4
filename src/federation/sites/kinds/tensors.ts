// Tensors that the task's spec takes as they are: token ids, padded sequences, or several inputs and outputs by name.

import type { GraphSpec } from '../../../base/types/spec.js';
import { takeRows } from '../../../data/arrays/scaling.js';
import { splitArrays } from '../../../data/arrays/hold-out.js';
import { describeDataset, mapTensors, type TensorPath, tensorsOf } from '../../../engine/dataset.js';
import { HomegradError, type ModelData, type Tensor } from '../../../index.js';
import { countOf } from '../score.js';
import { sizeOf } from '../task-data.js';
import type { SiteData, SiteOptions, TensorsData } from '../types.js';
import { DEFAULT_SHARE, type PlanDraft, type LocalData, type TaskOf } from '../kind.js';

export function plan({ spec }: TaskOf<TensorsData>): PlanDraft {
  return { spec: spec as GraphSpec, fit: { epochs: 1, batchSize: 32, optimizer: { type: 'adam' } }, warnings: [] };
}

/** Throws unless a member has a tensor under just these names, or with none is a plain tensor. */
function checkNames(found: TensorPath[], member: 'x' | 'y', names: string[] | undefined): void {
  const given = found.filter(([own]) => own === member).map(([, name]) => name as string | undefined);
  const wanted = names?.toSorted() ?? [undefined];
  if (given.length === wanted.length && given.every((name, i) => name === wanted[i])) return;
  const cure = "with a tensor under each name; files cannot give those, so pass them to the invitation's prepare";
  const form = names ? `{ ${names.join(', ')} }, ${cure}` : 'one tensor';
  throw new HomegradError('invalidData', `the task needs { x, y }, and its spec takes ${member} as ${form}`);
}

/** The tensors, in a fixed order. */
function checked(given: SiteData, { input, inputs, outputs }: GraphSpec): Tensor[] {
  const found = tensorsOf(given) as [TensorPath, Partial<Tensor> | null][];
  const paths = found.map(([path]) => path);
  checkNames(paths, 'x', inputs && Object.keys(inputs));
  checkNames(paths, 'y', outputs && Object.keys(outputs).filter((name) => outputs[name].loss !== undefined));
  const rows = countOf(given as ModelData);
  const holds = (tensor: Partial<Tensor> | null): tensor is Tensor =>
    Array.isArray(tensor?.shape) && sizeOf(tensor.shape) === tensor.data?.length && tensor.shape[0] === rows;
  return found.map(([path, tensor]) => {
    if (!holds(tensor)) {
      const problem = `the task needs { x, y }: tensors with one entry for each example, which ${path.join('.')} is not`;
      throw new HomegradError('invalidData', problem);
    }
    const shape = path[0] === 'x' ? (input ?? inputs[path[1]]) : tensor.shape.slice(1);
    if (tensor.shape.slice(1).join() === shape.join()) return tensor;
    const problem = `takes [${['n', ...shape].join(', ')}], but ${path.join('.')} is [${tensor.shape.join(', ')}]`;
    throw new HomegradError('invalidData', `the task's spec ${problem}`);
  });
}

function takeExamples(data: SiteData, rows: Int32Array): ModelData | undefined {
  const taken = (given: unknown): Tensor => {
    const tensor = given as Tensor;
    const Type = tensor.data.constructor as new (length: number) => Tensor['data'];
    return { shape: [rows.length, ...tensor.shape.slice(1)], data: takeRows(tensor, rows, Type) };
  };
  return rows.length > 0 ? (mapTensors(data, taken) as unknown as ModelData) : undefined;
}

export async function open(
  task: TaskOf<TensorsData>,
  data: SiteData,
  share = DEFAULT_SHARE,
  { signal }: SiteOptions,
): Promise<LocalData> {
  const tensors = checked(data, task.spec as GraphSpec);
  // It refuses a misspelt member, such as `length`, which would be left behind here.
  describeDataset(data);
  const { train, test } = await splitArrays(tensors, { share, signal });
  const parts = { train: takeExamples(data, train), test: takeExamples(data, test), warnings: [] };
  return {
    train: train.length,
    test: test.length,
    warnings: [],
    description: {},
    figures: new Map(),
    encode: () => Promise.resolve(parts),
  };
}
