// Opens a channel to a coordinator over a WebSocket, in a page or in Node.

import { HomegradError } from '../base/errors.js';
import type { Channel } from './channel.js';
import { isLoopback } from './loopback.js';
import type * as NodeSockets from './node-socket.js';

const OPENING_MS = 30_000;
/** A page cannot see the server's pings, and only a write makes TCP notice that the other side is gone. */
const HEARTBEAT_MS = 15_000;
const NORMAL = 1000;

/** The socket's URL. Off loopback it must be encrypted. */
export function socketAddress(url: string | URL): string {
  const address = new URL(String(url).replace(/^http/i, 'ws'));
  if (address.protocol === 'wss:' || (address.protocol === 'ws:' && isLoopback(address.hostname))) return address.href;
  throw new HomegradError(
    'invalidOption',
    `expected a link that starts with https://, since anyone on the way to ${address.host} could read and change a ` +
      'plain connection; ask the organiser to give the coordinator a certificate or an HTTPS proxy',
  );
}

/** Node's socket is reached without an import, so that a bundler leaves it out of a page. */
function openSocket(address: string): WebSocket {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  const load = process?.getBuiltinModule?.('node:module').createRequire(import.meta.url);
  if (!load) return new WebSocket(address);
  const sockets = load('./socket.cjs') as typeof NodeSockets;
  return new sockets.WebSocket(address, { perMessageDeflate: false, maxPayload: 2 ** 30 }) as unknown as WebSocket;
}

/** Only Node says why a socket failed. */
function unreachable(address: string, cause: unknown): HomegradError {
  const { message = '', code = '' } = (cause ?? {}) as Partial<NodeJS.ErrnoException>;
  const cure = /CERT|SIGNATURE|ISSUER/.test(code)
    ? "if it has a certificate of the organiser's own, set NODE_EXTRA_CA_CERTS to the file of its authority"
    : 'check the link, and that the coordinator is running';
  const why = message || code ? ` (${message || code})` : '';
  return new HomegradError('unreachable', `cannot reach ${new URL(address).host}${why}; ${cure}`, { cause });
}

function channelOver(socket: WebSocket): Channel {
  const send = (frame: Uint8Array): void => {
    if (socket.readyState === socket.OPEN) socket.send(frame as Uint8Array<ArrayBuffer>);
  };
  const heartbeat = setInterval(() => send(new Uint8Array(0)), HEARTBEAT_MS);
  const channel: Channel = {
    send,
    // A page may send no other code below 3000, and no reason above 123 bytes.
    close: (code = NORMAL, reason = '') => socket.close(code < 3000 ? NORMAL : code, reason.slice(0, 40)),
  };
  socket.onmessage = ({ data }: MessageEvent<unknown>) => {
    if (data instanceof ArrayBuffer && data.byteLength > 0) channel.onFrame?.(new Uint8Array(data));
  };
  socket.onclose = ({ code, reason }) => {
    clearInterval(heartbeat);
    channel.onClose?.(code, reason.replace(/\p{Cc}/gu, ' '));
  };
  return channel;
}

/** `signal` gives up the attempt, and has no hold on the open channel. */
export async function connect(url: string | URL, { signal }: { signal?: AbortSignal } = {}): Promise<Channel> {
  const address = socketAddress(url);
  const aborted = (): HomegradError => new HomegradError('aborted', 'connecting was aborted');
  if (signal?.aborted) throw aborted();
  const socket = openSocket(address);
  socket.binaryType = 'arraybuffer';
  return new Promise((resolve, reject) => {
    const settle = (error?: HomegradError): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      // Node throws an error that has no listener. `close` follows every one.
      socket.onerror = () => undefined;
      if (!error) return resolve(channelOver(socket));
      socket.close();
      reject(error);
    };
    const abort = (): void => settle(aborted());
    const timer = setTimeout(() => settle(unreachable(address, new Error('it did not answer'))), OPENING_MS);
    signal?.addEventListener('abort', abort);
    socket.onopen = () => settle();
    socket.onerror = (event) => settle(unreachable(address, (event as { error?: unknown }).error));
  });
}
