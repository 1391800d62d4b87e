// The two promises in CONTRIBUTING.md. `make apidiff` holds the exported Go names.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { judged, user } from './support/flow-user.mjs';
import { PASSWORD, serveShop } from './support/shop.mjs';
import { ROOT } from './support/skiff.mjs';
import { breaksSince, surfaceOf } from './support/surface.mjs';

const FIXTURES = join(ROOT, 'test/fixtures');
const released = readFileSync(join(FIXTURES, 'release/surface.txt'), 'utf8').trim().split('\n');

test('no method, field, tool, command, flag or export of the release is gone', () => {
  assert.deepEqual(breaksSince(released, surfaceOf(ROOT)), []);
});

test('a loss, or a parameter that is newly required, is a break, and an addition is none', () => {
  for (const line of ['flag webskiff click --nth', 'tool click.target.index', 'export Page.click', 'import fromEnv']) {
    const without = released.filter((each) => each !== line);
    assert.deepEqual(breaksSince(released, without), [`gone: ${line}`]);
  }
  const grown = [...released, 'required ClickParams count', 'type Fresh', 'required Fresh name'];
  assert.deepEqual(breaksSince(released, grown), ['new: required ClickParams count']);
});

for (const folder of readdirSync(FIXTURES).filter((name) => name.startsWith('stored-'))) {
  const [, version, engine] = folder.match(/^stored-(.+)-(\w+)$/);
  const skip = process.platform !== 'linux' && 'the engine wrote these files on Linux';

  test(`the browser, profile, journal and script that ${version} stored on ${engine} open whole`, {
    skip,
  }, async (t) => {
    const [me, shop] = [user(t, { WEBSKIFF_ENGINE: engine }), await serveShop(t)];
    cpSync(join(FIXTURES, folder, 'state'), me.dir, { recursive: true });
    const [file] = readdirSync(join(me.dir, 'browsers'));
    const id = file.replace('.json', '');
    for (const path of [join(me.dir, 'browsers', file), join(me.dir, 'journals', file)]) {
      writeFileSync(path, me.read(path).replaceAll('PROXY', shop.url));
    }
    const { entries } = await me.json('journal', id);
    assert.deepEqual(entries, JSON.parse(me.read(me.dir, 'journals', file)).data.entries);
    const rewritten = await me.ok('script', id, '--param', 'shop=http://shop.test');

    // The page shows the basket only with the cookie, and its row only with the local storage.
    const page = await me.json('page', id);
    assert.deepEqual([page.url, page.title, page.resumed], ['http://shop.test/basket', 'Basket', true]);
    assert.match(page.text, /Teapot/);
    assert.equal(await me.json('eval', id, 'innerWidth'), 900);

    const stored = me.read(FIXTURES, folder, 'script.txt');
    for (const script of new Set([stored.trim(), rewritten])) {
      judged(await me.verify(script, ['--', '--shop', shop.url], { PASSWORD }), 'replayed');
    }
  });
}
