import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shell } from './support/cli.mjs';
import { serve } from './support/site.mjs';

const TOKEN = 'Plum & Fig 9043';

const ownFiles = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith('.json') && !name.includes('/data/'))
    .map((name) => readFileSync(join(dir, name), 'utf8'))
    .join('\n');

test('a declared secret stays hidden after a kill, in a profile and in a private browser', async (t) => {
  const { ok, open, kill, dir } = shell(t, { env: { TOKEN } });
  const site = await serve(t, {
    'index.html': '<input aria-label="Token">',
    'shown.html': `<p style="text-transform:uppercase">Token ${TOKEN}</p><a href="/use?t=${encodeURIComponent(TOKEN)}">Use</a>`,
  });
  const browsers = [await open(site.url), await open(site.url, '--private')];
  for (const id of browsers) await ok('type', id, '--name', 'Token', '--secret', `token=TOKEN@${site.url}`);
  await ok('open', browsers[1], `${site.url}/shown.html`);
  await kill();
  await ok('remove', browsers[0]);
  for (const id of [await open(`${site.url}/shown.html`), browsers[1]]) {
    for (const reading of ['html', 'look']) {
      const shown = await ok(reading, id);
      assert.match(shown, /token ••••••/i);
      assert.doesNotMatch(shown, /9043/);
    }
  }
  assert.doesNotMatch(ownFiles(dir), /Plum|Fig/);
});

test('an address that held a PIN is neither saved nor asked for again', async (t) => {
  const { ok, open, run, dir } = shell(t);
  const site = await serve(t, {
    'index.html': '<form action="in.html"><input type="password" name="code" aria-label="Code"></form>',
    'in.html': 'Inside',
  });
  const id = await open(site.url, '--private');
  await ok('fill', id, '--name', 'Code', '7z1q');
  await ok('key', id, 'Enter');
  await ok('daemon', 'stop');
  assert.doesNotMatch(ownFiles(dir), /7z1q/);
  site.requests.length = 0;
  const { status, out, err } = await run('look', id);
  assert.deepEqual([status, site.requests], [1, []]);
  assert.match(out + err, /held a password/);
  await ok('open', id, `${site.url}/in.html`);
  assert.match(await ok('look', id), /Inside/);
});
