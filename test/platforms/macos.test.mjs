// What only a Mac can show, beyond the conformance suite. The workflow runs it, and keeps the pictures
// that it leaves in dist/macos. It puts the display to sleep for a moment.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { execute } from '../support/cli.mjs';
import { eventually } from '../support/processes.mjs';
import { serve } from '../support/site.mjs';
import { BINARY, open, ROOT, start } from '../support/skiff.mjs';
import { doesMainJob, SEARCH } from './support.mjs';

const pictures = join(ROOT, 'dist/macos');
mkdirSync(pictures, { recursive: true });

test('more pages than a process has display links', async (t) => {
  const [skiff, site] = [await start(), await serve(t, SEARCH)];
  for (let n = 0; n < 70; n++) await (await skiff.open(site.url)).close();
  await doesMainJob(t, skiff);
});

test('a picker that a hidden page opens does not hold it', async (t) => {
  const { page } = await open(
    t,
    `<select><option>Tea<option>Milk</select><button onclick="previousSibling.showPicker?.()">Pick</button>
     <button onclick="this.after('Still here')">Ask</button><p style="height: 2000px; background: linear-gradient(red, blue)">`,
  );
  await page.click({ name: 'Pick' });
  assert.match((await page.click({ name: 'Ask' })).diff, /Still here/);
  await page.screenshot({ path: join(pictures, 'viewport.png') });
  await page.screenshot({ path: join(pictures, 'full-page.png'), fullPage: true });
});

test('a focused password field leaves Secure Input off', async (t) => {
  const holder = () =>
    execFileSync('ioreg', ['-l', '-d', '1', '-w', '0'], { encoding: 'utf8' }).match(/SecureInputPID"=\d+/)?.[0];
  const before = holder();
  const { page } = await open(t, '<input type=password aria-label=Secret>');
  await page.type({ name: 'Secret' }, 'sesame');
  await eventually(() => assert.equal(holder(), before));
});

test('a sandbox that hides the window server is named', async () => {
  const profile = '(version 1) (allow default) (deny mach-lookup (global-name "com.apple.windowserver.active"))';
  const { status, out } = await execute('sandbox-exec', [
    '-p',
    profile,
    BINARY,
    'conformance',
    '--engine',
    'wkwebview',
  ]);
  assert.equal(status, 1);
  assert.match(out, /a sandbox denies.*windowserver/);
});

// A virtual display may not sleep or wake as a real one does, so this comes last and stops no release.
test('a page is drawn while the display sleeps', { todo: true }, async (t) => {
  t.after(() => execFileSync('caffeinate', ['-u', '-t', '1']));
  execFileSync('pmset', ['displaysleepnow']);
  const { status, out } = await execute(BINARY, ['conformance', '--only', 'a hidden page is a whole one']);
  assert.equal(status, 0, out);
});
