// One HTTP or HTTPS server for the studio, the federation's socket and the bridge.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { HomegradError } from '../../base/errors.js';
import type { Address } from './address.js';
import type { Limits } from './limits.js';
import { refuseUpgrade, type Sockets } from './sockets.js';
import { refuse, serveStudio } from './studio-files.js';

type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export class WebServer {
  private readonly server: Server;
  private readonly streams = new Set<Socket>();

  constructor(
    private readonly address: Address,
    private readonly sockets: Sockets,
    limits: Limits,
    private readonly bridge?: Handler,
  ) {
    const options = { headersTimeout: limits.admissionMs, connectionsCheckingInterval: limits.admissionMs / 2 };
    this.server = address.pem
      ? createSecureServer({ ...options, ...address.pem, handshakeTimeout: limits.admissionMs })
      : createServer(options);
    this.server.maxConnections = limits.connections;
    this.server.timeout = limits.idleMs;
    this.server.on('connection', (stream) => {
      this.streams.add(stream.on('close', () => this.streams.delete(stream)));
    });
    this.server.on(
      'request',
      (request, response) => void this.answer(request, response).catch(() => response.destroy()),
    );
    this.server.on('upgrade', (request, stream, head) => {
      const objection = address.objection(request.headers);
      if (objection) refuseUpgrade(stream, 403, objection);
      else if (request.url !== '/federation') refuseUpgrade(stream, 404, 'Not found.');
      else sockets.upgrade(request, stream, head);
    });
  }

  /** Gives the port that it got. */
  async listen(port: number): Promise<number> {
    const { host } = this.address;
    // The default backlog of 511 would turn some away when everyone comes back at once.
    await once(this.server.listen({ port, host, backlog: 4096 }), 'listening').catch((cause: NodeJS.ErrnoException) => {
      const isThePort = cause.code === 'EADDRINUSE' || cause.code === 'EACCES';
      const cure = isThePort
        ? 'free it, or choose another with the option port'
        : 'give the option host an address of this machine';
      const message = `cannot listen on port ${port} of ${host} (${cause.code}); ${cure}`;
      throw new HomegradError(isThePort ? 'busy' : 'invalidOption', message, { cause });
    });
    // A connection that could not be accepted is no reason to stop.
    this.server.on('error', () => undefined);
    return (this.server.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    this.server.close();
    await this.sockets.close();
    for (const stream of this.streams) stream.destroy();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const objection = this.address.objection(request.headers);
    if (objection) return refuse(response, 403, objection);
    if (!this.bridge || !request.url?.startsWith('/bridge/')) return serveStudio(request, response);
    // A round may take any time.
    request.once('end', () => request.socket.setTimeout(0));
    return await this.bridge(request, response);
  }
}
