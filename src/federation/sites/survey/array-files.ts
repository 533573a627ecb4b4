// Reads a site's arrays, unless it has read them itself.

import { readArrays } from '../../../data/arrays/read.js';
import type { Arrays, ArraysSource } from '../../../data/arrays/types.js';
import type { SiteData, SiteOptions } from '../types.js';

export async function readSiteArrays(
  data: SiteData,
  { inputs, target, signal, onProgress }: SiteOptions,
): Promise<Arrays> {
  const isRead = Array.isArray((data as Partial<Arrays> | undefined)?.warnings) && !('columns' in (data as object));
  return isRead
    ? (data as unknown as Arrays)
    : readArrays(data as ArraysSource, { inputs, target, signal, onProgress });
}
