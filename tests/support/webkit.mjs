// WebKitGTK, Safari's engine, in an X server of its own. Playwright drives only its own build, so this speaks WebDriver.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

import { startDisplay } from '../../tools/browsers.mjs';
import { installWebKit } from '../../tools/setup/webkit.mjs';
import { scratchFolder } from './scratch.mjs';

const START_TRIES = 300;
const SCRIPT_MILLISECONDS = 240_000;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A browser with one page. `evaluate(work, argument)` runs a function there, and both ways carries JSON. */
export async function launchWebKit(variables = {}) {
  const program = await installWebKit();
  const [display, port, home] = [await startDisplay(), await freePort(), scratchFolder()];
  const env = { ...process.env, DISPLAY: display.name, GDK_BACKEND: 'x11', XDG_DATA_HOME: home, NO_AT_BRIDGE: '1' };
  const driver = spawn(program, [`--port=${port}`], { env: { ...env, ...variables }, stdio: 'ignore' });
  const stop = () => {
    process.off('exit', stop);
    driver.kill();
    // A browser that is still open ends with its display.
    display.stop();
  };
  process.once('exit', stop);

  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit answered ${path} with ${value.error}: ${value.message}`);
    return value;
  }

  try {
    for (let tries = 0; tries < START_TRIES && !(await send('GET', '/status').catch(() => false)); tries++) {
      await sleep(100);
    }
    const alwaysMatch = { timeouts: { script: SCRIPT_MILLISECONDS } };
    const { sessionId, capabilities } = await send('POST', '/session', { capabilities: { alwaysMatch } });
    const session = `/session/${sessionId}`;
    return {
      version: capabilities.browserVersion,
      goto: (url) => send('POST', `${session}/url`, { url }),
      async evaluate(work, argument = null) {
        const script = `const [argument, done] = arguments;
          (async () => JSON.stringify({ value: await (${work})(JSON.parse(argument)) }))()
            .then(done, (error) => done(JSON.stringify({ error: error + '\\n' + error?.stack })));`;
        const args = [JSON.stringify(argument)];
        const { value, error } = JSON.parse(await send('POST', `${session}/execute/async`, { script, args }));
        if (error) throw new Error(error);
        return value;
      },
      close: () => send('DELETE', session).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
