// Records what a built checkout promises: `node test/support/record-release.mjs CHECKOUT`.
// The surface replaces the last release's. Stored state gets a folder of its own, and is never replaced.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { PASSWORD, serveShop } from './shop.mjs';
import { surfaceOf } from './surface.mjs';

const root = resolve(process.argv[2]);
const fixtures = join(import.meta.dirname, '../fixtures');
writeFileSync(join(fixtures, 'release/surface.txt'), `${surfaceOf(root).join('\n')}\n`);

const { version } = JSON.parse(readFileSync(join(root, 'sdk-ts/package.json'), 'utf8'));
for (const engine of ['webkitgtk', 'chrome']) {
  const kept = join(fixtures, `stored-${version}-${engine}`);
  if (existsSync(kept)) continue;
  const state = mkdtempSync(join(tmpdir(), 'skiff-record-'));
  const env = { ...process.env, WEBSKIFF_DIR: state, WEBSKIFF_ENGINE: engine };
  const run = async (...args) => (await promisify(execFile)(join(root, 'bin/webskiff'), args, { env })).stdout;
  const cleanups = [];
  // The shop is its own proxy, so that its origin, by which engines file its data, has no port.
  const shop = await serveShop({ after: (cleanup) => cleanups.push(cleanup) });
  const { browser } = JSON.parse(await run('http://shop.test', '--proxy', shop.url, '--profile', 'ada', '--width=900'));
  await run('fill', browser, '--name', 'Password', '--', PASSWORD);
  await run('click', browser, '--name', 'Log in');
  await run('click', browser, '--name', 'Add', '--within', 'Teapot');
  await run('click', browser, '--name', 'Basket');
  await run('checkpoint', browser, 'in the basket', '--text', 'Remove');
  const script = await run('script', browser, '--param', 'shop=http://shop.test');
  await run('daemon', 'stop');
  for (const cleanup of cleanups) cleanup();

  // Of an engine's own files, those with the site's data are kept. The rest are caches and logs.
  const isKept = /^(browsers|journals)\/|\/profile\.json$|cookies[^/]*$|local ?storage\/(?!.*\/(LOG|LOCK)(\.old)?$)/i;
  for (const entry of readdirSync(state, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = path.slice(state.length + 1);
    if (!entry.isFile() || !isKept.test(name) || /cache/i.test(name)) continue;
    const copy = join(kept, 'state', name);
    cpSync(path, copy);
    if (name.endsWith('.json')) writeFileSync(copy, readFileSync(path, 'utf8').replaceAll(shop.url, 'PROXY'));
  }
  writeFileSync(join(kept, 'script.txt'), script);
  rmSync(state, { recursive: true });
}
