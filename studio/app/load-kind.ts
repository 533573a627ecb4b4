// The code of each kind of project, which loads when one is opened.

import type { ProjectModule, StoredKind } from '../base/project.js';

const CODE = {
  table: () => import('../projects/table/index.js'),
  photos: () => import('../projects/photos/index.js'),
  digits: () => import('../projects/digits/index.js'),
  series: () => import('../projects/series/index.js'),
  pose: () => import('../projects/pose/index.js'),
  together: () => import('../projects/together/index.js'),
};

/** Each kind alone knows the type of its state. */
export const loadKind = async (kind: StoredKind): Promise<ProjectModule<object>> =>
  (await CODE[kind]()).default as unknown as ProjectModule<object>;
