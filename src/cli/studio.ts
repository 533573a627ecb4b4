// `homegrad studio`: serves the studio's files on loopback.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isStudioBuilt, refuse, serveStudio } from '../federation/server/studio-files.js';
import { defineCommand } from './command.js';
import { ExitCode, Failure } from './failure.js';
import { portFlag } from './flags.js';
import { print, warn } from './terminal.js';

const DEFAULT_PORT = 8028;
/** Any other name is another site's, which has pointed it at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function answer(request: IncomingMessage, response: ServerResponse): void {
  if (OWN_HOST.test(request.headers.host ?? '')) void serveStudio(request, response);
  else refuse(response, 403, 'The studio answers only to 127.0.0.1 and localhost.');
}

async function listen(port: number): Promise<number> {
  const server = createServer(answer);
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
  summary: 'serve the studio, an app that trains models in the browser',
  details: 'Serves the studio to this machine alone, and prints its address. Ctrl-C stops it.',
  operands: [],
  flags: { port: portFlag(`the port, or 0 for a free one (default: ${DEFAULT_PORT}, if it is free)`) },
  async run({ port }) {
    if (!isStudioBuilt()) {
      throw new Failure('the studio is not built; run "npm run build"', ExitCode.failed);
    }
    const taken = await (port === undefined ? listen(DEFAULT_PORT).catch(listenElsewhere) : listen(port));
    await print(`The studio is at http://127.0.0.1:${taken}/ (Ctrl-C stops it)`);
  },
});
