import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { shell } from './support/cli.mjs';
import { eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { BINARY, ENGINES, scratch, start } from './support/skiff.mjs';

for (const engine of ENGINES) {
  describe(`${engine}, on a build machine with no HOME and a long TMPDIR`, () => {
    let started;
    async function stage(t, files) {
      const temporary = join(scratch(), 'long'.repeat(20));
      mkdirSync(temporary);
      started ??= start({ engine, env: { TMPDIR: temporary, HOME: undefined } });
      const [skiff, site] = [await started, await serve(t, { 'calm.html': 'Calm', ...files })];
      t.after(async () => {
        for (const { browser } of await skiff.list()) await skiff.page(browser).close();
      });
      const downloadDir = scratch();
      return { skiff, site, downloadDir, page: await skiff.open(site.url, { downloadDir }) };
    }

    test('a server that never answers costs neither the page nor the browser', async (t) => {
      const { page, site } = await stage(t, {
        'index.html': '<a href="{{OTHER}}/hang">Wait</a><input aria-label="Note">',
      });
      await page.fill({ name: 'Note' }, 'kept');
      await assert.rejects(page.open(`${site.other}/hang`, { timeoutMs: 300 }), { kind: 'timeout' });
      assert.match((await page.look()).outline, /kept/);
      assert((await page.click({ name: 'Wait' }, { timeoutMs: 700 })).pending);
      await page.open(`${site.url}/calm.html`);
      assert.match((await page.back()).diff, /Wait/);
    });

    test('a page of endless dialogs is reloaded and left', async (t) => {
      const { page, site } = await stage(t, {
        'index.html': `<button onclick="while (!confirm('Sure?'));">Loop</button>
          <button onclick="setInterval(() => prompt('Name?'))">Nag</button>`,
      });
      for (const name of ['Loop', 'Nag']) {
        assert((await page.click({ name })).dialog);
        const { dialog, status } = await page.reload();
        assert.deepEqual([dialog, status], [undefined, 200], name);
      }
      assert((await page.click({ name: 'Loop' })).dialog);
      assert.equal((await page.open(`${site.url}/calm.html`)).url, `${site.url}/calm.html`);
    });

    test('a page that sticks as it is parsed is left', async (t) => {
      const { page, site } = await stage(t, {
        'index.html': '',
        'alerts.html': '<script>for (;;) alert()</script>',
        'frame.html': '<iframe src="{{OTHER}}/alerts.html"></iframe>',
        'spins.html': '<script>for (;;);</script>',
      });
      for (const name of ['alerts', 'frame', 'spins']) {
        await page.open(`${site.url}/${name}.html`, { timeoutMs: 1000 }).catch(() => {});
        if (name !== 'spins') assert((await page.reload()).dialog, name);
        await page.open(`${site.url}/calm.html`);
        assert.equal((await page.look()).outline, 'Calm', name);
      }
    });

    test('a frame that is slow to arrive, to parse or to run becomes readable', async (t) => {
      const { page } = await stage(t, {
        'index.html': `<button onclick="for (const frame of document.querySelectorAll('iframe')) frame.src = frame.title">Load</button>
          <iframe title="{{OTHER}}/late.html?delay=2300"></iframe><iframe title="blocked.html"></iframe><iframe title="{{OTHER}}/busy.html"></iframe>`,
        'late.html': 'Late frame',
        'blocked.html': '<script src="slow.js?delay=2300"></script>Blocked frame',
        'slow.js': '',
        'busy.html': '<script>for (const end = Date.now() + 2300; Date.now() < end; );</script>Busy frame',
      });
      await page.click({ name: 'Load' });
      await eventually(async () => assert.match((await page.look()).outline, /Late frame.*Blocked frame.*Busy frame/s));
    });

    test("a removed browser's download ends, and leaves no file", async (t) => {
      let transfer;
      const { skiff, page, site, downloadDir } = await stage(t, {
        'index.html': '<a href="endless">Get</a>',
        endless: (_, response) => {
          transfer = response.writeHead(200, { 'Content-Type': 'application/zip' });
          transfer.write(Buffer.alloc(50_000));
        },
      });
      const sharer = await skiff.open(site.url, { shareWith: page.id });
      assert((await sharer.click({ name: 'Get' }, { timeoutMs: 700 })).pending);
      await eventually(() => assert(readdirSync(downloadDir).length > 0));
      await sharer.close();
      await eventually(() => assert.deepEqual([transfer.destroyed, readdirSync(downloadDir)], [true, []]));
    });

    test('a local page that names no charset reads as it was saved', async (t) => {
      const { page } = await stage(t, { 'index.html': '' });
      const text = 'Le café est très agréable, même à Noël, où la crème brûlée coûte cher.';
      for (const encoding of ['utf8', 'latin1']) {
        const path = join(scratch(), 'note.html');
        writeFileSync(path, `<!doctype html><p>${text}`, encoding);
        await page.open(path);
        assert.equal(await page.eval('document.body.innerText'), text, encoding);
      }
    });
  });
}

test('a flood of popups is cut off, and told', async (t) => {
  const skiff = await start();
  t.after(() => skiff.close());
  const site = await serve(t, {
    'index.html': '<button onclick="for (let i = 0; i < 27; i++) window.open()">Flood</button>',
  });
  const page = await skiff.open(site.url);
  assert.match(
    (await page.click({ name: 'Flood' }, { timeoutMs: 60_000 })).message,
    /3 of the page's popups were closed/,
  );
  assert.equal((await skiff.list()).length, 25);
});

for (const [command, method] of Object.entries({ serve: 'initialize', mcp: 'tools/list' })) {
  test(`${command} ends on SIGTERM while nobody reads its output`, { timeout: 30_000 }, async (t) => {
    const child = spawn(BINARY, [command], { env: { ...process.env, WEBSKIFF_DIR: scratch() } });
    t.after(() => child.kill('SIGKILL'));
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 'x'.repeat(4 << 20), method })}\n`);
    await once(child.stdout, 'readable');
    child.kill('SIGTERM');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });
}

test('a frozen daemon is called neither running nor gone', async (t) => {
  const { ok, rejects, pid } = shell(t);
  await ok('daemon', 'start');
  const daemon = await pid();
  process.kill(daemon, 'SIGSTOP');
  await rejects(1, new RegExp(`process ${daemon}, does not answer`), 'daemon', 'status').finally(() =>
    process.kill(daemon, 'SIGCONT'),
  );
  assert.equal(await ok('daemon', 'status'), 'running');
});
