// Gets a backbone's weights from a file, the cache or the hub. No other code in the library fetches from another site.

import type { ReplyOf } from '../../base/core/module.js';
import { sharedCore } from '../../base/core/shared.js';
import { hex } from '../../base/hex.js';
import { checkOptions } from '../../base/options.js';
import { HomegradError } from '../../index.js';
import * as rules from '../option-rules.js';
import { pause } from '../work.js';
import { bytesOf, toBlob } from '../../base/source.js';
import { shelfFor } from './cache.js';
import type { Backbone, BackboneName, BackboneOptions } from './types.js';

/** More than the header of any of these networks. */
const HEADER_BYTES = 2 ** 17;

export async function loadBackbone(options: BackboneOptions = {}): Promise<Backbone> {
  checkOptions('loadBackbone', options, rules.backboneOptions);
  const file = options.file === undefined ? undefined : await toBlob(options.file, 'loadBackbone');
  const start = file && (await bytesOf(file.slice(0, HEADER_BYTES)));
  const published = (await sharedCore('data')).call('findBackbone', { name: options.name, start });
  const name = published.name as BackboneName;
  if (file) return { name, weights: file };

  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  const hub = options.hub ?? (process?.env?.['HF_ENDPOINT'] || 'https://huggingface.co');
  const urlAt = (revision: string): string =>
    `${hub.replace(/\/+$/, '')}/${name}/resolve/${revision}/model.safetensors`;
  const url = urlAt(published.revision);
  // The cache's key has no commit in it, so the same bytes are not fetched again when the pin moves.
  const shelf = shelfFor(name, urlAt('main'));
  const kept = await shelf.read();
  if (kept && (await isPublished(published, kept))) return { name, weights: kept };
  if (options.download === false) throw new HomegradError('storageUnavailable', `${name} is not in the cache`);

  const weights = await download(url, published.bytes, options);
  if (!(await isPublished(published, weights))) {
    const cure = 'try again, or download it yourself and give the file';
    throw new HomegradError('invalidFile', `${url} gave other bytes than the published weights; ${cure}`);
  }
  await shelf.write(weights);
  return { name, weights };
}

async function isPublished({ bytes, sha256 }: ReplyOf<'data', 'findBackbone'>, file: Blob): Promise<boolean> {
  if (file.size !== bytes) return false;
  // A page that is not served securely has no digests.
  const digest = await (globalThis.crypto as Partial<Crypto>).subtle?.digest('SHA-256', await file.arrayBuffer());
  return !digest || hex(new Uint8Array(digest)) === sha256;
}

/** Stops once past `total` bytes. */
async function download(url: string, total: number, { signal, onProgress }: BackboneOptions): Promise<Blob> {
  const failed = async (cause: unknown): Promise<never> => {
    await pause(signal);
    const cure = 'check the connection, or download it yourself and give the file';
    throw new HomegradError('backendUnavailable', `could not fetch ${url} (${(cause as Error).message}); ${cure}`, {
      cause,
    });
  };
  const response = await fetch(url, { signal, credentials: 'omit', referrerPolicy: 'no-referrer' }).catch(failed);
  const reader = response.body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  try {
    if (!response.ok || !reader) return await failed(new Error(`the server answered ${response.status}`));
    for (let done = 0; done <= total;) {
      const { value } = await reader.read().catch(failed);
      if (!value) break;
      chunks.push(value);
      done += value.length;
      onProgress?.({ done: Math.min(done, total), total });
    }
  } finally {
    await reader?.cancel().catch(() => undefined);
  }
  return new Blob(chunks);
}
