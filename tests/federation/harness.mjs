// A real `homegrad federate` that can be killed and resumed, and a proxy that records what passes. Both are on loopback.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { join } from 'node:path';

import { WebSocket, WebSocketServer } from 'ws';

import { root } from '../../tools/files.mjs';
import { scratchFolder } from '../support/scratch.mjs';

/**
 * Starts the command line, which is killed when the test ends. `output` grows as it runs, `done` gives its exit code
 * and all of its output, and `printed(pattern)` gives the match as soon as either stream has one.
 */
export function startCommand(t, args, { cwd, env, cli = join(root, 'dist/cli.js') } = {}) {
  const child = spawn(process.execPath, [cli, ...args.map(String)], { cwd, env: { ...process.env, ...env } });
  t.after(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const done = once(child, 'close').then(([code]) => ({ code, ...output }));
  const printed = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      for (const name of Object.keys(output)) child[name].on('data', look);
      look();
      done.then(({ code }) =>
        reject(new Error(`it ended with ${code} and never printed ${pattern}:\n${output.stderr}`)),
      );
    });
  return { child, output, done, printed };
}

/**
 * Runs `homegrad federate ...args` in a scratch folder, `cwd`, on a free port. It gives what `startCommand` does and what
 * `--json` prints: `invitation`, `organiserLink`, `url`, `port`, `folder` and `resumed`. `kill()` sends SIGKILL and
 * waits, and `restart()` runs the same command again and gives a new such object.
 */
export async function startFederate(t, args = [], { cwd = scratchFolder(), ...options } = {}) {
  const command = startCommand(t, ['federate', '--port', 0, ...args, '--json'], { cwd, ...options });
  const [line] = await command.printed(/^\{.*\}$/m);
  const kill = () => (command.child.kill('SIGKILL'), command.done);
  return { ...JSON.parse(line), ...command, cwd, kill, restart: () => startFederate(t, args, { cwd, ...options }) };
}

/**
 * Stands before the server at `target`, and outlives its restarts. `through(link)` gives a link by way of the proxy.
 * `requests` has each `{ method, url, headers, body }`, upgrades included. `frames` has each WebSocket frame but the
 * empty heartbeats, unmasked, as `{ connection, direction: 'up' | 'down', data }`; up is towards the server.
 */
export async function recordingProxy(t, target) {
  const [requests, frames, streams] = [[], [], new Set()];
  const sockets = new WebSocketServer({ noServer: true });
  let connections = 0;

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = Buffer.concat(await request.toArray().catch(() => []));
    requests.push({ method, url, headers, body });
    forward(target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });
  server.on('connection', (stream) => streams.add(stream.on('error', () => undefined)));

  server.on('upgrade', (request, stream, head) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: Buffer.alloc(0) });
    const far = new WebSocket(target + url, { headers: { host: headers.host }, origin: headers.origin });
    far.on('error', () => stream.destroy());
    stream.on('close', () => far.close());
    far.on('open', () =>
      sockets.handleUpgrade(request, stream, head, (near) => {
        const connection = ++connections;
        const relay = (from, to, direction) => {
          from.on('message', (data, binary) => {
            if (data.length > 0) frames.push({ connection, direction, data });
            to.send(data, { binary });
          });
          // These two say that there was no code, and cannot be sent.
          from.on('close', (code, reason) => ([1005, 1006].includes(code) ? to.close() : to.close(code, reason)));
        };
        near.on('error', () => undefined);
        relay(near, far, 'up');
        relay(far, near, 'down');
      }),
    );
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const stream of streams) stream.destroy();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, frames, through: (link) => link.replace(target, url) };
}
