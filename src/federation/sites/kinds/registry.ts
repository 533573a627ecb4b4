// The kinds of data that a federation takes. Each loads when a task asks for it.

import type { DataTask } from '../types.js';
import type { DataKind } from '../kind.js';

const KINDS = {
  table: () => import('./table.js'),
  arrays: () => import('./arrays.js'),
  photos: () => import('./photos.js'),
  tensors: () => import('./tensors.js'),
};

export const kindOf = ({ data }: DataTask): Promise<DataKind> => KINDS[data.kind]();
