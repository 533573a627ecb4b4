// All of a server's WebSockets: how many there may be, their heartbeat, and closing them.

import { once } from 'node:events';
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Channel } from '../channel.js';
import type { Peer } from '../coordinator/types.js';
import { WebSocketServer } from '../node-socket.js';
import { CloseCode, Connection } from './connection.js';
import { Intake } from './intake.js';
import type { Limits } from './limits.js';

const CLOSING_MS = 2000;

export function refuseUpgrade(stream: Duplex, status: number, reason: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  stream.on('error', () => undefined);
  stream.end(`${head}\r\nContent-Length: ${Buffer.byteLength(reason)}\r\n\r\n${reason}`, () => stream.destroy());
}

export class Sockets {
  /** Each connection applies the size limit of the moment, which the library could only fix for good. */
  private readonly server = new WebSocketServer({ noServer: true, perMessageDeflate: false, maxPayload: 2 ** 30 });
  private readonly connections = new Set<Connection>();
  private readonly intake: Intake;
  private readonly heartbeat: NodeJS.Timeout;
  private lastClosed = -Infinity;

  constructor(
    private readonly accept: (channel: Channel) => Peer,
    private readonly limits: Limits,
  ) {
    this.intake = new Intake(limits);
    this.heartbeat = setInterval(() => this.connections.forEach((one) => one.beat()), limits.beatMs).unref();
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (!this.makeRoom()) return refuseUpgrade(stream, 503, 'The coordinator is full.');
    this.server.handleUpgrade(request, stream, head, (socket) => {
      const connection = new Connection(socket, stream, this.intake, this.limits, this.accept);
      this.connections.add(connection);
      socket.on('close', () => {
        this.connections.delete(connection);
        this.lastClosed = performance.now();
      });
    });
  }

  /** Whether nobody has been connected for this long. */
  isEmptyFor(milliseconds: number): boolean {
    return this.connections.size === 0 && performance.now() - this.lastClosed >= milliseconds;
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    const closed = once(this.server, 'close');
    this.server.close();
    this.connections.forEach((one) => one.close(CloseCode.goingAway, 'the coordinator is stopping'));
    const timer = setTimeout(() => this.connections.forEach((one) => one.drop()), CLOSING_MS);
    await closed;
    clearTimeout(timer);
  }

  /** Those without a token give way, oldest first, so that they cannot keep the invited out. */
  private makeRoom(): boolean {
    if (this.connections.size < this.limits.sockets) return true;
    const stranger = [...this.connections].find(({ admitted }) => !admitted);
    stranger?.drop();
    return stranger !== undefined && this.connections.delete(stranger);
  }
}
