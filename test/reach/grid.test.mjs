// Browsers on a real Selenium Grid, with two nodes of one slot each. `make grid` runs this.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { CASE_NAMES, playCase } from '../support/cases.mjs';
import { conforms, run } from '../support/chromium.mjs';
import { eventually } from '../support/processes.mjs';
import { serve } from '../support/site.mjs';
import { BINARY, ROOT, scratch, start } from '../support/skiff.mjs';
import { IDLE_SECONDS, startGrid } from './selenium.mjs';

const COUNTER = '<title>Counter</title><button onclick="this.textContent = `Pressed`">Press</button>';
let grid;
let nodes;
before(async () => {
  grid = await startGrid();
  nodes = await Promise.all([grid.addNode(), grid.addNode()]);
});
after(() => grid.stop());

const holds = (count) => eventually(async () => assert.equal((await grid.sessions()).length, count));

async function onGrid(t, options = {}) {
  const skiff = await start({ engine: 'chrome', engineOptions: { grid: grid.url, ...options } });
  t.after(() => skiff.close());
  return skiff;
}

test('the contract holds, and skips only what is not declared', async () => {
  assert.deepEqual(await conforms(['--grid', grid.url]), [
    'native window',
    "the user's tabs",
    'profiles',
    'a profile opened again at once',
    'a folder is uploaded',
  ]);
  await holds(0);
});

test('the cases pass', async (t) => {
  const skiff = await onGrid(t);
  const first = await skiff.open();
  for (const name of CASE_NAMES) {
    await t.test(name, (each) =>
      playCase(name, async (files, headers) => {
        const site = await serve(each, files, headers);
        return { skiff, page: await skiff.open(`${site.url}/`, { shareWith: first.id }) };
      }),
    );
    for (const { browser } of await skiff.list()) if (browser !== first.id) await skiff.page(browser).close();
  }
  await first.close();
  await holds(0);
});

test('browsers spread over the nodes, wait for a slot, and free theirs on remove and on exit', async (t) => {
  const [skiff, site] = [await onGrid(t), await serve(t, { 'index.html': COUNTER })];
  const [first] = await Promise.all([skiff.open(site.url), skiff.open(site.url)]);
  assert.deepEqual((await grid.sessions()).sort(), nodes.map(({ uri }) => uri).sort());
  const third = skiff.open(site.url);
  await first.close();
  assert.equal((await (await third).click({ name: 'Press' })).changed, true);
  await skiff.close();
  await holds(0);
});

test('the wait in the queue is told and bounded, and a session that comes too late is ended', async (t) => {
  const skiff = await onGrid(t);
  const held = await Promise.all([skiff.open(), skiff.open()]);
  const env = { WEBSKIFF_DIR: scratch() };
  t.after(() => run(['daemon', 'stop'], env));
  const { status, stdout, stderr } = await run(['--grid', grid.url, '-o', 'grid-timeout=5', 'about:blank'], env);
  assert.equal(status, 1);
  assert.match(stderr, /waiting up to 5s for a browser from the grid at .* \(2 of its 2 slots are taken\)/);
  assert.match(stdout + stderr, /no browser came from the queue .* in 5s .*grid-timeout/);
  await held[0].close();
  // The request that was given up is first in the queue, so this gets its slot only once that has let go.
  const impatient = await onGrid(t, { 'grid-timeout': String(IDLE_SECONDS - 1) });
  assert.equal((await impatient.open()).opened.url, 'about:blank');
});

test('an idle session outlasts the idle limit of its node, and kill -9 of the server ends it', async (t) => {
  const [skiff, site] = [await onGrid(t), await serve(t, { 'index.html': COUNTER })];
  const page = await skiff.open(site.url);
  // A session that nobody uses shows when the node has cleared out.
  const body = JSON.stringify({
    capabilities: {
      alwaysMatch: { browserName: 'chrome', 'goog:chromeOptions': { args: ['--headless', '--no-sandbox'] } },
    },
  });
  const headers = { 'Content-Type': 'application/json; charset=utf-8' };
  const answer = await fetch(`${grid.url}/session`, { method: 'POST', headers, body });
  assert(answer.ok, await answer.text());
  while ((await grid.sessions()).length > 1) await setTimeout(500);
  assert.equal((await page.click({ name: 'Press' })).changed, true);
  process.kill(skiff.pid, 'SIGKILL');
  const impatient = await onGrid(t, { 'grid-timeout': String(IDLE_SECONDS - 1) });
  await Promise.all([impatient.open(), impatient.open()]);
});

test('large files travel both ways, and allowedOrigins holds', async (t) => {
  const [bytes, dir] = [randomBytes(5_000_000), scratch()];
  writeFileSync(join(dir, 'sent.bin'), bytes);
  const site = await serve(t, {
    'index.html': `<input type=file aria-label=Attach onchange="out.href = window.URL.createObjectURL(files[0])">
      <a id=out href=# download=back.bin>Save</a> <a href=empty>Empty</a>`,
    empty: (_, response) => response.writeHead(200, { 'Content-Disposition': 'attachment; filename=none.txt' }).end(),
  });
  const page = await (await onGrid(t)).open(site.url, { downloadDir: dir, allowedOrigins: [site.url] });
  await page.upload({ name: 'Attach' }, [join(dir, 'sent.bin')], { timeoutMs: 60_000 });
  const { download } = await page.click({ name: 'Save' }, { timeoutMs: 60_000 });
  assert.equal(download.path, join(dir, 'back.bin'));
  assert(readFileSync(download.path).equals(bytes));
  assert.equal(readFileSync((await page.click({ name: 'Empty' })).download.path).length, 0);
  assert.equal(await page.eval(`fetch('${site.other}/', { mode: 'no-cors' }).then(() => 'out', () => 'in')`), 'in');
  assert(!site.requests.some((url) => url.startsWith(site.other)));
});

test('the example reads every address once', async (t) => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const site = await serve(t, Object.fromEntries(names.map((name) => [name, `<title>${name}</title>`])));
  const outfile = join(scratch(), 'spread.mjs');
  const sdk = join(ROOT, 'sdk-ts/dist/esm.mjs');
  const entryPoints = [join(ROOT, 'examples/spread-over-a-grid.ts')];
  const [alias, tsconfigRaw] = [{ webskiff: sdk }, {}];
  buildSync({
    entryPoints,
    outfile,
    alias,
    tsconfigRaw,
    external: [sdk],
    bundle: true,
    platform: 'node',
    format: 'esm',
  });
  const env = { ...process.env, WEBSKIFF_BINARY: BINARY, WEBSKIFF_DIR: scratch() };
  const running = promisify(execFile)(process.execPath, [outfile, grid.url, '2'], { env });
  running.child.stdin.end(names.map((name) => `${site.url}/${name}\n`).join(''));
  const lines = (await running).stdout.trim().split('\n');
  assert.deepEqual(lines.map((line) => JSON.parse(line).title).sort(), names);
  await holds(0);
});

test('a lost node crashes only its own browser, and reload takes another', async (t) => {
  const [skiff, site] = [await onGrid(t), await serve(t, { 'index.html': COUNTER })];
  const lost = await skiff.open(site.url);
  const [home] = await grid.sessions();
  const other = await skiff.open(site.url);
  nodes.find(({ uri }) => uri === home).kill();
  await assert.rejects(lost.wait({ text: 'never shown', timeoutMs: 60_000 }), { kind: 'crashed' });
  assert.equal((await other.click({ name: 'Press' })).changed, true);
  await other.close();
  assert.equal((await lost.reload()).title, 'Counter');
  assert.equal((await lost.click({ name: 'Press' })).changed, true);

  // A machine that loses power closes no socket.
  nodes.find(({ uri }) => uri !== home).signal('SIGSTOP');
  await assert.rejects(lost.wait({ text: 'never shown', timeoutMs: 90_000 }), { kind: 'crashed' });
});
