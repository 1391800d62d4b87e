// The Windows build under Wine, attached to this machine's Chrome. `make wine` runs it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startChromium } from '../support/chromium.mjs';
import { execute } from '../support/cli.mjs';
import { serve } from '../support/site.mjs';
import { ROOT, scratch, start } from '../support/skiff.mjs';
import { doesMainJob, launcher, SEARCH } from './support.mjs';

const prefix = mkdtempSync(join(tmpdir(), 'skiff-wine-'));
const wine = { WINEPREFIX: prefix, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=', LC_ALL: 'C.UTF-8' };
const env = { ...process.env, ...wine, WEBSKIFF_DIR: '', WEBSKIFF_ENGINE: '' };
const binaryPath = launcher('wine', join(ROOT, 'bin/webskiff.exe'));
const onWindows = (path) => `Z:${path.replaceAll('/', '\\')}`;
const onLinux = (path) => join(prefix, 'dosdevices', path[0].toLowerCase() + path.slice(1).replaceAll('\\', '/'));
const run = (args, options) => execute(binaryPath, args, { env, timeout: 300_000, ...options });
let chrome;
let cdpUrl;

before(async () => {
  // One server for the file: a program that started it would leave its output open in Wine's services.
  execFileSync('wineserver', ['--persistent'], { env, stdio: 'ignore' });
  execFileSync('wineboot', ['--init'], { env, stdio: 'ignore' });
  // Go takes its random numbers from a library that Wine 8 lacks. This one passes the call to an older name.
  const library = join(prefix, 'drive_c/windows/system32/bcryptprimitives.dll');
  if (!existsSync(library)) {
    const exports = join(prefix, 'random.def');
    writeFileSync(exports, 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n');
    execFileSync('x86_64-w64-mingw32-ld', ['--shared', '--entry=0', '-o', library, exports]);
  }
  chrome = await startChromium();
  cdpUrl = `http://127.0.0.1:${chrome.port}`;
});
after(async () => {
  await chrome?.stop();
  for (const flag of ['--kill', '--wait']) await execute('wineserver', [flag], { env });
  rmSync(prefix, { recursive: true, force: true });
});

test('serve attaches to a Chrome, and does the main job', async (t) => {
  const options = { engine: 'chrome', engineOptions: { 'cdp-url': cdpUrl } };
  const skiff = await start({ binaryPath, ...options, env: { ...wine, WEBSKIFF_DIR: onWindows(scratch()) } });
  await doesMainJob(t, skiff, onWindows);
  await skiff.close();
});

test('it passes the conformance suite, attached', async () => {
  const { status, out, err } = await run(['conformance', '--cdp-url', cdpUrl]);
  assert.equal(status, 0, out + err);
  assert.match(out, /pass {2}trusted clicks/);
});

test("state is in the user's AppData, one folder for a project and those below it", async () => {
  const project = join(scratch(), 'Zoë shop');
  for (const dir of ['.git', 'src']) mkdirSync(join(project, dir), { recursive: true });
  const stateOf = async (cwd) => JSON.parse((await run(['env'], { cwd })).out).directory;
  const directory = await stateOf(project);
  assert.match(directory, /^C:\\users\\[^\\]+\\AppData\\Local\\webskiff\\[^\\/]+$/);
  assert.equal(await stateOf(join(project, 'src')), directory);
  assert.notEqual(await stateOf(scratch()), directory);
});

test('state files and locks pass their own tests', async () => {
  const options = { cwd: ROOT, env: { ...env, GOOS: 'windows', GOARCH: 'amd64' }, timeout: 600_000 };
  const { out, err } = await execute('go', ['test', '-count=1', '-v', '-exec=wine', './internal/state'], options);
  assert.match(out, /--- \w+: TestLockHasOneHolder/, out + err);
  // Wine 8 lacks the call behind os.RemoveAll, so a test's folder stays. Nothing else may be said.
  const ordinary = /^(=== | *--- |ok|PASS|FAIL|$)|TempDir RemoveAll cleanup: .* Invalid function/;
  assert.deepEqual(
    out.split('\n').filter((line) => !ordinary.test(line)),
    [],
  );
});

test('the daemon starts apart from its command, and keeps a browser between commands', async (t) => {
  const cwd = scratch();
  const skiff = (...args) => run(args, { cwd });
  t.after(() => skiff('daemon', 'stop'));
  const opened = await skiff('--cdp-url', cdpUrl, (await serve(t, SEARCH)).url);
  const NO_UNIX_SOCKETS = /listen unix .*#10047/;
  if (NO_UNIX_SOCKETS.test(opened.err)) {
    assert.match(readFileSync(onLinux(JSON.parse((await skiff('env')).out).log), 'utf8'), NO_UNIX_SOCKETS);
    return t.skip('this Wine has no unix sockets, so the daemon ran only until it listened');
  }
  const { browser } = JSON.parse(opened.out);
  await skiff('type', browser, '--name', 'Search', 'kettle');
  assert.match((await skiff('click', browser, '--name', 'Go')).out, /Found kettle/);
});
