// Browsers behind a token, and the cloud's. Both services are loopback stand-ins, in front of a real Chromium.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { run, startChromium } from './support/chromium.mjs';
import { closedPort, listen } from './support/loopback.mjs';
import { eventually } from './support/processes.mjs';
import { scratch, start } from './support/skiff.mjs';

const SECRET = 's3cr3t';
const PAGE = 'data:text/html,<title>Hosted</title>';
let user;
before(async () => {
  user = await startChromium();
});
after(() => user.stop());

function passOn(request, socket) {
  const far = connect(user.port, '127.0.0.1');
  const lines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  far.write(`GET ${user.path} HTTP/1.1\r\n${lines.join('')}\r\n`);
  for (const end of [far, socket]) end.on('error', () => {}).on('close', () => far.destroy());
  far.pipe(socket).pipe(far);
}

/** A grid that wants a token in the URL and a header, and quotes both when it refuses. Returns its host. */
async function grid(t) {
  const admits = ({ url, headers }) => url.endsWith(`?token=${SECRET}`) && headers['x-team'] === `team-${SECRET}`;
  const server = createServer((request, response) => {
    if (admits(request)) return response.end(JSON.stringify({ webSocketDebuggerUrl: 'ws://localhost:1/socket' }));
    response.writeHead(401).end(JSON.stringify({ detail: `${request.url} ${request.headers['x-team']}` }));
  }).on('upgrade', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    passOn(request, socket);
  });
  return `127.0.0.1:${await listen(t, server)}`;
}

test('a token in the URL and a header reach the endpoint, over http and ws', async (t) => {
  const host = await grid(t);
  for (const address of [`http://${host}`, `ws://${host}/socket`]) {
    const engineOptions = { 'cdp-url': `${address}?token=${SECRET}`, 'cdp-header': `X-Team: team-${SECRET}` };
    const skiff = await start({ engine: 'chrome', engineOptions });
    assert.equal((await skiff.open(PAGE)).opened.title, 'Hosted');
    await skiff.close();
  }
});

test('no error and no log repeats a token', async (t) => {
  const [host, dead] = [await grid(t), `127.0.0.1:${await closedPort()}`];
  const env = { WEBSKIFF_DIR: scratch(), WEBSKIFF_DEBUG: '1' };
  t.after(() => run(['daemon', 'stop'], env));
  for (const address of [`http://${host}`, `ws://${host}`, `http://${dead}`, `ws://ada:${SECRET}@${dead}`, 'ws://[']) {
    const url = `${address}/${SECRET}?token=wrong-${SECRET}`;
    const { status, stdout, stderr } = await run(['tabs', '--cdp-url', url, '--cdp-header', `X-Team: ${SECRET}`], env);
    assert.equal(status, 1, stderr);
    assert.match(stdout + stderr, /401|refused|not a URL/);
    assert.doesNotMatch(stdout + stderr, new RegExp(SECRET));
  }
  const { log } = JSON.parse((await run(['env'], env)).stdout);
  assert(existsSync(log));
  assert.doesNotMatch(readFileSync(log, 'utf8'), new RegExp(SECRET));
});

/** The service's two calls. `stopStatuses` are its answers to the first requests to stop. */
async function cloud(t, { cdpUrl = `http://127.0.0.1:${user.port}`, stopStatuses = [], onCreate, timeoutAt } = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (request.headers['x-browser-use-api-key'] !== SECRET) return answer(401, { detail: 'Invalid API key' });
    calls.push([`${request.method} ${request.url}`, await json(request)]);
    if (request.method !== 'POST') return answer(stopStatuses.shift() ?? 200, { id: 'b1', status: 'stopped' });
    await onCreate?.();
    answer(201, { id: 'b1', status: 'active', cdpUrl, timeoutAt });
  });
  const env = { BROWSER_USE_API_KEY: SECRET, BROWSER_USE_BASE_URL: `http://127.0.0.1:${await listen(t, server)}/v4` };
  return { calls, env, start: (more) => start({ engine: 'chrome', engineOptions: { cloud: 'on', ...more }, env }) };
}
const CREATE = ['POST /v4/browsers', {}];
const STOP = ['PATCH /v4/browsers/b1', { action: 'stop' }];

test('a cloud browser starts with its settings, and is stopped even if the first try fails', async (t) => {
  const service = await cloud(t, { stopStatuses: [503] });
  const skiff = await service.start({ cloudProfile: 'p1', proxyCountry: 'DE', cloudTimeout: '240' });
  assert.equal((await skiff.open(PAGE)).opened.title, 'Hosted');
  await skiff.close();
  assert.deepEqual(service.calls, [[CREATE[0], { profileId: 'p1', proxyCountryCode: 'de', timeout: 240 }], STOP, STOP]);
});

test('a cloud browser is stopped after kill -9, in use or still starting', async (t) => {
  const inUse = await cloud(t);
  const skiff = await inUse.start();
  await skiff.open(PAGE);
  process.kill(skiff.pid, 'SIGKILL');
  await eventually(() => assert.deepEqual(inUse.calls, [CREATE, STOP]));

  const onCreate = () => process.kill(early.pid, 'SIGKILL') && opening;
  const starting = await cloud(t, { onCreate });
  const early = await starting.start();
  const opening = early.open(PAGE).catch(() => {});
  await eventually(() => assert.deepEqual(starting.calls, [CREATE, STOP]));
});

/** Passes WebSockets at one path on to the browser, and has nothing else. `cut` ends them. */
async function socketsOnly(t, path) {
  const open = [];
  const server = createServer((_request, response) => response.writeHead(404).end());
  server.on('upgrade', (request, socket) => {
    if (request.url !== path) return socket.end('HTTP/1.1 404 Not Found\r\n\r\n');
    open.push(socket);
    passOn(request, socket);
  });
  return { port: await listen(t, server), cut: () => open.pop().destroy() };
}

test('a browser that serves only a WebSocket, as chrome://inspect makes it, is found by its port', async (t) => {
  const [plain, noted] = [await socketsOnly(t, '/devtools/browser'), await socketsOnly(t, '/devtools/browser/1f')];
  const env = { XDG_CONFIG_HOME: scratch() };
  mkdirSync(join(env.XDG_CONFIG_HOME, 'chromium'));
  writeFileSync(join(env.XDG_CONFIG_HOME, 'chromium/DevToolsActivePort'), `${noted.port}\r\n/devtools/browser/1f`);
  for (const { port } of process.platform === 'linux' ? [plain, noted] : [plain]) {
    const skiff = await start({ engine: 'chrome', engineOptions: { 'cdp-port': `${port}` }, env });
    assert.equal((await skiff.open(PAGE)).opened.title, 'Hosted');
    await skiff.close();
  }
});

test('a cloud browser whose time has run out says so, and how to ask for more', async (t) => {
  const { port, cut } = await socketsOnly(t, '/socket');
  const service = await cloud(t, { cdpUrl: `ws://127.0.0.1:${port}/socket`, timeoutAt: new Date().toISOString() });
  await assert.rejects((await service.start({ cloudTimeout: '241' })).open(PAGE), { message: /from 1 to 240/ });
  const page = await (await service.start()).open(PAGE);
  cut();
  await eventually(() => assert.rejects(page.look(), { kind: 'crashed', message: /time ran out at 20.*cloudTimeout/ }));
});

test('a cloud browser that cannot be reached is stopped', async (t) => {
  const service = await cloud(t, { cdpUrl: `ws://127.0.0.1:${await closedPort()}` });
  await assert.rejects((await service.start()).open(PAGE), { kind: 'engine_unavailable', message: /was stopped/ });
  assert.deepEqual(service.calls, [CREATE, STOP]);
});

test('a wrong key, and a cloud browser that would not stop, are reported', async (t) => {
  const { env } = await cloud(t, { stopStatuses: Array(100).fill(500) });
  const refused = await run(['browse', '--cloud', PAGE], { ...env, BROWSER_USE_API_KEY: 'wrong' });
  assert.match(refused.stdout + refused.stderr, /401.*Invalid API key/);
  const { status, stderr } = await run(['browse', '--cloud', PAGE], env);
  assert.match(stderr, /you may be billed for, the cloud browser b1/);
  assert.equal(status, 1);
});
