// The HTTP routes through which another program drives a coordinator's rounds. integrations/flower/README.md has them.

import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type ErrorCode, HomegradError } from '../../base/errors.js';
import type { Coordinator } from '../coordinator/coordinator.js';
import { type Action, BridgeDriver, type Outcome, readOrder } from './bridge-driver.js';
import { Repeats } from './repeats.js';

const ORDER = /^\/bridge\/v1\/(train|evaluate|finish)\/([\w-]{1,128})$/;
/** Another writer may lay out the same header less tightly. */
const SLACK_BYTES = 64 * 2 ** 10;

const STATUS: Partial<Record<ErrorCode, number>> = {
  invalidOption: 400,
  invalidFile: 400,
  invalidJson: 400,
  invalidSpec: 400,
  invalidWeights: 400,
  unsupportedVersion: 400,
  tooLarge: 413,
  internal: 500,
  // The caller should ask again.
  busy: 503,
  disposed: 503,
};

const COMMON_HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' };

function refuse(response: ServerResponse, status: number, code: ErrorCode, message: string): void {
  response.writeHead(status, { ...COMMON_HEADERS, 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ code, message }));
}

/** The length is known first, so nothing past the limit is kept. */
async function readBody(request: IncomingMessage, limit: number): Promise<Uint8Array> {
  const length = Number(request.headers['content-length']);
  if (!(length > 0)) throw new HomegradError('invalidFile', 'expects a model file as the body, with a Content-Length');
  if (length > limit) {
    const message = `the model has ${length} bytes, and one with this site's plan has at most ${limit}`;
    throw new HomegradError('tooLarge', `${message}; start every coordinator from the same task file and release`);
  }
  const body = new Uint8Array(length);
  let filled = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    body.set(chunk, filled);
    filled += chunk.length;
  }
  return body;
}

/** Answers the requests for paths under /bridge/. */
export function bridge(
  coordinator: Coordinator,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const driver = new BridgeDriver(coordinator);
  const repeats = new Repeats<Outcome>();

  async function obey(request: IncomingMessage, action: Action, id: string, query: string): Promise<Outcome> {
    const order = readOrder(action, new URLSearchParams(query));
    const body = await readBody(request, (await driver.fileBytes()) + SLACK_BYTES);
    const weights = await driver.check(order, body);
    const digest = createHash('sha256').update(JSON.stringify(order)).update(body).digest('hex');
    return repeats.once(id, digest, () => driver.run(order, weights));
  }

  return async (request, response) => {
    const key = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!key || !coordinator.isOrganiserKey(key)) {
      response.setHeader('WWW-Authenticate', 'Bearer');
      return refuse(response, 401, 'refused', "the key is missing, or is not this coordinator's organiser's key");
    }
    const [, path, query = ''] = /^([^?]*)(?:\?(.*))?$/s.exec(request.url ?? '') ?? [];
    if (!path.startsWith('/bridge/v1/')) {
      return refuse(response, 404, 'unsupportedVersion', 'this coordinator has only /bridge/v1; update homegrad');
    }
    const [, action, id] = ORDER.exec(path) ?? [];
    if (!action && path !== '/bridge/v1/model') {
      return refuse(response, 404, 'invalidOption', 'the routes are model, train/ID, evaluate/ID and finish/ID');
    }
    const method = action ? 'PUT' : 'GET';
    if (request.method !== method) {
      return refuse(response.setHeader('Allow', method), 405, 'invalidOption', `this route takes ${method}`);
    }

    try {
      const { file, ...result } = await (action ? obey(request, action as Action, id, query) : driver.model());
      response.writeHead(200, {
        ...COMMON_HEADERS,
        'Content-Type': 'application/octet-stream',
        'Content-Length': file?.length ?? 0,
        'Homegrad-Result': JSON.stringify({ private: driver.isPrivate, ...result }),
      });
      response.end(file);
    } catch (error) {
      if (!(error instanceof HomegradError)) return refuse(response, 500, 'internal', String(error));
      refuse(response, STATUS[error.code] ?? 409, error.code, error.message);
    }
  };
}
