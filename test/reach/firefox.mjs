// The user's own Firefox, with its usual settings and the extension as a temporary add-on.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWebSocket } from '../../sdk-ts/dist/websocket.js';
import { run } from '../support/chromium.mjs';
import { closedPort } from '../support/loopback.mjs';
import { descendants, eventually, isRunning } from '../support/processes.mjs';
import { scratch } from '../support/skiff.mjs';

const PREFERENCES = {
  // Those for automation would turn the popup blocker off, among much else.
  'remote.prefs.recommended': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.aboutwelcome.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'termsofuse.bypassNotification': true,
  // Nothing but loopback is asked.
  'network.dns.forceResolve': '127.0.0.1',
  'network.proxy.type': 0,
};

/** WebDriver BiDi loads the add-on, and lets a test act as the person. */
async function connect(port) {
  const waiting = new Map();
  let last = 0;
  await eventually(() => fetch(`http://127.0.0.1:${port}/`));
  const channel = openWebSocket(new URL(`ws://127.0.0.1:${port}/session`), undefined, {
    receive(text) {
      const { id, result, message } = JSON.parse(text);
      waiting.get(id)?.(result, message);
      return true;
    },
    end() {},
  });
  const command = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++last, (result, message) => (result ? resolve(result) : reject(new Error(message))));
      channel.send(JSON.stringify({ id: last, method, params }));
    });
  await command('session.new', { capabilities: { alwaysMatch: { unhandledPromptBehavior: 'ignore' } } });
  return { command, hangUp: () => channel.hangUp() };
}

/** `prepare` may change the extension's folder before it is loaded. */
export async function startFirefox({ preferences = {}, prepare } = {}) {
  const [profile, home, port, relayPort] = [scratch(), scratch(), await closedPort(), await closedPort()];
  const env = { WEBSKIFF_DIR: home, WEBSKIFF_ENGINE: 'firefox' };
  const written = await run(['extension', '--firefox', '--port', relayPort], env);
  assert.equal(written.status, 0, written.stderr);
  const folder = written.stdout.trim();
  prepare?.(folder);
  const lines = Object.entries({ ...PREFERENCES, ...preferences }).map(
    (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const child = spawn(
    'firefox-esr',
    ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', port, 'about:blank'],
    { stdio: 'ignore', env: { ...process.env, HOME: home, MOZ_HEADLESS_WIDTH: '1920', MOZ_HEADLESS_HEIGHT: '1200' } },
  );
  await once(child, 'spawn');
  const { command, hangUp } = await connect(port);
  await command('webExtension.install', { extensionData: { type: 'path', path: folder } });
  const user = {
    env,
    command,
    tabs: async () => (await command('browsingContext.getTree', { maxDepth: 0 })).contexts,
    eval: async (context, expression) =>
      (await command('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value,
    /** Opens a tab until the test ends, and returns its id once it has loaded. */
    async open(t, url) {
      const { context } = await command('browsingContext.create', { type: 'tab' });
      t.after(() => child.killed || command('browsingContext.close', { context }));
      await command('browsingContext.navigate', { context, url, wait: 'complete' });
      return context;
    },
    /** The port from which the background page is connected to webskiff. It throws while there is none. */
    relayConnection() {
      const relay = Number(relayPort).toString(16).toUpperCase().padStart(4, '0');
      return readFileSync('/proc/net/tcp', 'utf8').match(new RegExp(`:(\\w+) 0100007F:${relay} 01 `))[1];
    },
    async stop() {
      const family = [child, ...descendants(child.pid)];
      await hangUp();
      child.kill();
      await eventually(() => assert(!family.some(({ pid }) => isRunning(pid))));
    },
  };
  return user;
}
