// The user's own Chromium, started in the ordinary way, and the binary as a command.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Connection } from '../../sdk-ts/dist/connection.js';
import { openWebSocket } from '../../sdk-ts/dist/websocket.js';
import { descendants, eventually, isRunning } from './processes.mjs';
import { BINARY, scratch } from './skiff.mjs';

/** Runs the binary to its end, and returns `{ status, stdout, stderr }`. */
export const run = (args, env = {}) =>
  new Promise((ended) => {
    const options = { env: { ...process.env, WEBSKIFF_DIR: scratch(), ...env }, timeout: 120_000 };
    execFile(BINARY, args, options, (error, stdout, stderr) =>
      ended({ status: error ? error.code : 0, stdout, stderr }),
    );
  });

/** Runs a contract that must hold, and returns the names of the checks that it skipped. */
export async function conforms(args, env) {
  const { stdout, stderr } = await run(['conformance', '--json', ...args], env);
  assert(stdout, stderr);
  const { ok, results } = JSON.parse(stdout);
  assert(ok, JSON.stringify(results.filter(({ status }) => status === 'fail')));
  return results.filter(({ status }) => status === 'skip').map(({ name }) => name);
}

/** Its debugging port lets a test act as the person, and see what they would. */
export async function startChromium(flags = [], dataDir = undefined) {
  const home = mkdtempSync(join(tmpdir(), 'skiff-user-'));
  const dir = dataDir ?? join(home, 'data');
  const child = spawn(
    process.env.WEBSKIFF_CHROME || 'chromium',
    [
      ...['--headless', '--disable-background-networking', '--no-first-run', '--window-size=1000,800'],
      ...['--remote-debugging-port=0', `--user-data-dir=${dir}`, ...flags],
      ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
      'about:blank',
    ],
    { stdio: 'ignore', env: { ...process.env, TMPDIR: home } },
  );
  await once(child, 'spawn');
  const [, port, path] = await eventually(() => [
    ...readFileSync(join(dir, 'DevToolsActivePort'), 'utf8').match(/^(\d+)\n(.+)/),
  ]);
  const exchange = async (socketPath, method, params = {}) => {
    const url = new URL(`ws://127.0.0.1:${port}${socketPath}`);
    const devtools = new Connection((listener) => {
      const channel = openWebSocket(url, undefined, listener);
      // Chrome refuses a message with a member that it does not know.
      const send = (text) => channel.send(text.replace('"jsonrpc":"2.0",', ''));
      return { handles: [], send, hangUp: () => channel.hangUp() };
    });
    return devtools.call(method, params).finally(() => devtools.close());
  };
  const user = {
    port,
    path,
    /** Sends one command to a target, or to the browser. */
    command: (target, method, params) => exchange(target ? `/devtools/page/${target}` : path, method, params),
    targets: async () => (await fetch(`http://127.0.0.1:${port}/json/list`)).json(),
    tabs: async () => (await user.targets()).filter(({ type }) => type === 'page'),
    eval: async (target, expression) =>
      (await user.command(target, 'Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })).result
        .value,
    /** Opens a tab until the test ends, and returns its id once it has loaded. */
    async open(t, url) {
      const { targetId } = await user.command(undefined, 'Target.createTarget', { url });
      t.after(() => user.command(undefined, 'Target.closeTarget', { targetId }).catch(() => {}));
      const state = () => user.eval(targetId, 'location.href + document.readyState');
      await eventually(async () => assert.equal(await state(), `${url}complete`));
      return targetId;
    },
    async stop() {
      const family = [child, ...descendants(child.pid)];
      child.kill();
      await eventually(() => assert(!family.some(({ pid }) => isRunning(pid))));
      rmSync(home, { recursive: true, force: true });
    },
  };
  return user;
}

/** For the conformance of an engine that `make test` has already held to it, but reached another way. */
export const BY_EVERY_ROUTE = { skip: !process.env.EVERY_ROUTE && 'make routes runs this' };
