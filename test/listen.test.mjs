// Servers and engines on sockets, and an engine that is someone else's program.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { Webskiff } from '../sdk-ts/dist/esm.mjs';
import { BY_EVERY_ROUTE, conforms, run } from './support/chromium.mjs';
import { descendants, eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { BINARY, ROOT, scratch, start } from './support/skiff.mjs';

const WS = 'ws://127.0.0.1:0';

/** Runs a listening command until the test ends. */
async function listening(t, args, env = {}) {
  const child = spawn(BINARY, args, {
    env: { ...process.env, WEBSKIFF_DIR: scratch(), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = (signal) => child.kill(signal) && exited;
  t.after(() => stop('SIGTERM'));
  const [address] = await once(createInterface({ input: child.stdout }), 'line');
  return { address, stop, pid: child.pid };
}

/** A page that holds a request open for as long as it lives. */
async function livingSite(t) {
  const held = new Set();
  const site = await serve(t, {
    'index.html': '<!doctype html><title>Alive</title><script>new EventSource("hold")</script>',
    'plain.html': '<!doctype html><title>Plain</title><a href="plain.html?aside">Aside</a>',
    hold(_request, response) {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('\n');
      held.add(response.on('close', () => held.delete(response)));
    },
  });
  return Object.assign(site, { hasPages: (count) => eventually(() => assert.equal(held.size, count)) });
}

for (const kind of ['stdio', 'memory', 'unix', 'websocket']) {
  test(`the transport contract holds over ${kind}`, async () => {
    assert.deepEqual(await conforms(['--transport', kind]), []);
  });
}

for (const [kind, at] of Object.entries({ unix: `unix:${join(scratch(), 's')}`, ws: WS })) {
  test(`clients on ${kind} are apart, send large messages, and take their browsers with them`, async (t) => {
    const site = await livingSite(t);
    const { address } = await listening(t, ['serve', '--listen', at]);
    const [ada, bob] = [await Webskiff.connect(address), await Webskiff.connect(address)];
    const [hers, his] = [await ada.open(site.url), await bob.open(site.url)];
    await hers.eval('document.cookie = "who=ada"');
    assert.equal(await his.eval('document.cookie'), '');
    assert.deepEqual(
      (await bob.list()).map(({ browser }) => browser),
      [his.id],
    );
    for (const meddle of [
      () => bob.page(hers.id).look(),
      () => bob.call('browser.remove', { browser: hers.id }),
      () => bob.open(site.url, { shareWith: hers.id }),
    ])
      await assert.rejects(meddle, { kind: 'unknown_browser' });
    // These straddle the three sizes of a WebSocket frame's length.
    for (const length of [0, 200, 70_000, 400_000]) {
      const text = 'é\n'.repeat(length / 2);
      assert.equal(await hers.eval('args[0]', { args: [text] }), text);
    }
    assert.equal(await hers.eval('args[0].length', { args: ['x'.repeat(8 << 20)] }), 8 << 20);
    await site.hasPages(2);
    await ada.close();
    await site.hasPages(1);
    assert.equal((await his.look()).title, 'Alive');
    await bob.close();
    await site.hasPages(0);
  });

  test(`a client on ${kind} that is killed in a long call loses its browser at once`, async (t) => {
    const site = await livingSite(t);
    const { address } = await listening(t, ['serve', '--listen', at]);
    const script = `import { Webskiff } from ${JSON.stringify(join(ROOT, 'sdk-ts/dist/esm.mjs'))};
      const page = await (await Webskiff.connect(process.argv[1])).open(process.argv[2]);
      await page.eval('fetch("hang")', { timeoutMs: 120000 });`;
    const client = spawn(process.execPath, ['--input-type=module', '-e', script, address, site.url]);
    t.after(() => client.kill());
    await eventually(() => assert(site.requests.includes(`${site.url}/hang`)));
    await site.hasPages(1);
    client.kill('SIGKILL');
    await site.hasPages(0);
  });
}

test('a unix socket is private, has one server, outlives a kill, and answers a client that has said all', async (t) => {
  const path = join(scratch(), 's');
  const args = ['serve', '--listen', `unix:${path}`];
  const first = await listening(t, args);
  assert.equal(statSync(path).mode & 0o077, 0);
  assert.match((await run(args)).stderr, /another server listens/);
  await first.stop('SIGKILL');
  const second = await listening(t, args);
  const call = { jsonrpc: '2.0', id: 1, method: 'browse', params: { url: 'data:text/html,<title>Late</title>' } };
  const answer = await connect(path).end(JSON.stringify(call)).toArray();
  assert.equal(JSON.parse(answer.join('')).result.title, 'Late');
  await second.stop('SIGTERM');
  assert(!existsSync(path));
});

test('TCP takes a token, and no web page', async (t) => {
  const { address } = await listening(t, ['serve', '--listen', WS], { WEBSKIFF_TOKEN: 'a b&c' });
  const bare = address.split('?')[0];
  await assert.rejects(Webskiff.connect(bare), /401/);
  await assert.rejects(Webskiff.connect(bare, { token: 'wrong' }), /401/);
  await (await Webskiff.connect(bare, { token: 'a b&c' })).close();
  await (await Webskiff.connect(address)).close();
  const fromPage = request(address.replace('ws', 'http'), { headers: { Origin: 'http://127.0.0.1' }, agent: false });
  assert.equal((await once(fromPage.end(), 'response'))[0].resume().statusCode, 403);
});

test("a network client reaches none of the server's files", async (t) => {
  const dir = scratch();
  const file = join(dir, 'private.html');
  writeFileSync(file, '<p>private words');
  const site = await serve(t, {
    'index.html': `<!doctype html><input type=file><a href="file://${file}">Local</a>`,
    away: (_request, response) => response.writeHead(302, { Location: `file://${file}` }).end(),
  });
  const skiff = await Webskiff.connect((await listening(t, ['serve', '--listen', WS])).address);
  const page = await skiff.open(site.url);
  for (const attempt of [
    ...[file, `file://${file}`, ` FILE://${file}`, `view-source:file://${file}`, 'about:version'].flatMap((url) => [
      () => skiff.open(url),
      () => page.open(url),
      () => skiff.browse({ url }),
    ]),
    () => page.screenshot({ path: join(dir, 'shot.png') }),
    () => page.pdf({ path: join(dir, 'page.pdf') }),
    () => skiff.call('page.upload', { browser: page.id, target: { selector: 'input' }, files: [file] }),
    () => skiff.open(site.url, { downloadDir: dir }),
    () => skiff.open(site.url, { engine: `exec:touch ${dir}/ran` }),
    () => skiff.tabs({ engineOptions: { path: file } }),
    () => page.show(),
  ])
    await assert.rejects(attempt, { kind: 'invalid_params', message: /network client/ }, `${attempt}`);
  assert((await page.screenshot()).data.length > 0);
  await page.click({ name: 'Local' }).catch(() => {});
  await page.open(`${site.url}/away`).catch(() => {});
  assert.doesNotMatch(await page.text().then(({ content }) => content, String), /private words/);
  assert.deepEqual(readdirSync(dir), ['private.html']);
  await skiff.close();
});

test("a tab from a middle click goes to its own client, though another's input came later", async (t) => {
  const site = await serve(t, {
    'index.html': `<!doctype html><a href="index.html?aside" onauxclick="
      const wait = new XMLHttpRequest(); wait.open('GET', 'gate', false); wait.send()">Aside</a><button>Press</button>`,
    gate: (_request, response) => his.click({ name: 'Press' }).finally(() => response.end()),
  });
  const { address } = await listening(t, ['serve', '--engine=chrome', '--listen', WS]);
  const [ada, bob] = [await Webskiff.connect(address), await Webskiff.connect(address)];
  const [hers, his] = [await ada.open(site.url), await bob.open(site.url)];
  await hers.click({ name: 'Aside' }, { button: 'middle' });
  await eventually(async () => assert.equal((await ada.list()).length + (await bob.list()).length, 3));
  assert.equal((await bob.list()).length, 1);
  await Promise.all([ada.close(), bob.close()]);
});

test('conformance over WebSocket', BY_EVERY_ROUTE, async (t) => {
  const { address } = await listening(t, ['engine', 'serve', '--listen', WS]);
  const skipped = await conforms(['--engine', address]);
  assert(skipped.includes('profiles') && !skipped.includes('downloads'), `${skipped}`);
});

test('an engine over WebSocket opens a page and no file, and ends with its client', async (t) => {
  const { address, pid } = await listening(t, ['engine', 'serve', '--listen', WS]);
  const skiff = await start({ engine: address });
  assert.equal((await (await skiff.open('data:text/html,Afar')).look()).outline, 'Afar');
  await assert.rejects(skiff.open(join(ROOT, 'README.md')), { kind: 'unsupported' });
  assert.notDeepEqual(descendants(pid), []);
  process.kill(skiff.pid, 'SIGKILL');
  await eventually(() => assert.deepEqual(descendants(pid), []));
  const { stderr } = await run(['info', '--engine', `${address}-mistaken`]);
  assert.match(stderr, /401/);
  assert.doesNotMatch(stderr, /mistaken/);
});

test('the example engine works, and is graded by what it declares', async () => {
  const outfile = join(scratch(), 'my engine.js');
  buildSync({ entryPoints: [join(ROOT, 'examples/https-only-engine.ts')], bundle: true, platform: 'node', outfile });
  const engine = `exec:'${process.execPath}' '${outfile}'`;
  const env = { WEBSKIFF_BINARY: BINARY };
  const only = ['navigation', 'trusted clicks', 'pdf'].map((check) => `--only=${check}`);
  assert.deepEqual(await conforms(['--engine', engine, ...only], env), ['pdf']);
  const skiff = await start({ engine, env });
  assert.equal(skiff.info.engine, 'https-only');
  await assert.rejects(skiff.open('http://plain.invalid/'), {
    kind: 'navigation',
    message: /plain http is not allowed/,
  });
  await skiff.close();
});

test('a program that is no engine is reported', async () => {
  for (const engine of ['exec:true', 'exec:echo hello', 'exec:no-such-program', "exec:'"]) {
    const { status, stderr } = await run(['info', '--engine', engine]);
    assert.equal(status, 1);
    assert.match(stderr, /engine unavailable/);
  }
});
