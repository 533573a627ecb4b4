// `homegrad studio`: serves the studio's files on loopback.

import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { headersFor } from '../../studio/offline/headers.js';
import { defineCommand } from './command.js';
import { ExitCode, Failure } from './failure.js';
import { print, warn } from './terminal.js';

const DEFAULT_PORT = 8028;
/** This runs as dist/cli.js. */
const FOLDER = new URL('studio/', import.meta.url);
/** Any other name is another site's, which has pointed it at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
/** No part starts with a dot and nothing is escaped, so a path stays inside the folder. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*)+$/;

async function answer({ method, url = '', headers }: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const refuse = (status: number, reason: string): unknown =>
    response.writeHead(status, { 'Content-Type': 'text/plain', Allow: 'GET, HEAD' }).end(reason);
  if (!OWN_HOST.test(headers.host ?? '')) return refuse(403, 'The studio answers only to 127.0.0.1 and localhost.');
  if (method !== 'GET' && method !== 'HEAD') return refuse(405, 'The studio accepts no data.');
  const path = url.split('?')[0].replace(/^\/$/, '/index.html');
  const body = PLAIN_PATH.test(path) && (await readFile(new URL(`.${path}`, FOLDER)).catch(() => undefined));
  if (!body) return refuse(404, 'Not found.');
  return response.writeHead(200, { ...headersFor(path), 'Content-Length': body.length }).end(body);
}

async function listen(port: number): Promise<number> {
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    throw new Failure(`cannot listen on port ${port} (${code}); choose another with --port`, ExitCode.failed);
  });
  return (server.address() as AddressInfo).port;
}

async function listenElsewhere(): Promise<number> {
  warn(`port ${DEFAULT_PORT} is taken; projects belong to an address, so those saved there will not show at this one`);
  return listen(0);
}

export const studio = defineCommand({
  name: 'studio',
  summary: 'Serve the studio, an app that trains models in the browser',
  details: 'Serves the studio to this machine alone, and prints its address. Ctrl-C stops it.',
  operands: [],
  flags: {
    port: {
      help: `The port, or 0 for a free one (default: ${DEFAULT_PORT}, if it is free)`,
      value: {
        placeholder: 'N',
        expected: 'a whole number from 0 to 65535',
        read: (text) => (/^\d+$/.test(text) && Number(text) < 2 ** 16 ? Number(text) : undefined),
      },
      fallback: undefined as number | undefined,
    },
  },
  async run({ port }) {
    if (!existsSync(new URL('index.html', FOLDER))) {
      throw new Failure('the studio is not built; run "npm run build"', ExitCode.failed);
    }
    const taken = await (port === undefined ? listen(DEFAULT_PORT).catch(listenElsewhere) : listen(port));
    await print(`The studio is at http://127.0.0.1:${taken}/ (Ctrl-C stops it)`);
  },
});
