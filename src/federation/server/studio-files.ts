// Serves the studio's files, for `homegrad studio` and for a coordinator.

import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { headersFor } from './studio-headers.js';

/** This runs from a file in dist/. */
const FOLDER = new URL('studio/', import.meta.url);
/** No part starts with a dot and nothing is escaped, so a path stays inside the folder. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*)+$/;

export const isStudioBuilt = (): boolean => existsSync(new URL('index.html', FOLDER));

export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain', Allow: 'GET, HEAD' }).end(reason);
}

/** A file is streamed, so a slow reader holds only a piece of it in memory. */
export async function serveStudio({ method, url = '' }: IncomingMessage, response: ServerResponse): Promise<void> {
  if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'The studio accepts no data.');
  const path = url.split('?')[0].replace(/^\/$/, '/index.html');
  const file = PLAIN_PATH.test(path) && new URL(`.${path}`, FOLDER);
  const found = file && (await stat(file).catch(() => undefined));
  if (!file || !found || !found.isFile()) return refuse(response, 404, 'Not found.');
  response.writeHead(200, { ...headersFor(path), 'Content-Length': found.size });
  if (method === 'HEAD') return void response.end();
  await pipeline(createReadStream(file), response).catch(() => response.destroy());
}
