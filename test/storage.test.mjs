import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { open, scratch, start } from './support/skiff.mjs';

const FILES = {
  'index.html': '<title>Home</title>',
  login: (_, response) =>
    response
      .writeHead(200, {
        'Content-Type': 'text/html; charset=utf-8',
        'Set-Cookie': ['sid=s1; HttpOnly; SameSite=Strict', 'theme=dark; Max-Age=9999'],
      })
      .end('<script>localStorage.user = "Zoë"</script>'),
  cookies: (request, response) => response.end(request.headers.cookie ?? ''),
};
const SIGNED_IN = [['sid=s1', 'theme=dark'], 'Zoë'];
const SIGNED_OUT = [[], null];
const session = (page) =>
  page.eval('[(await (await fetch("/cookies")).text()).split("; ").filter(Boolean).sort(), localStorage.user]');

test('cookies are listed, set and cleared', async (t) => {
  const { page, site } = await open(t, FILES);
  await page.open(`${site.url}/login`);
  const [sid, theme] = await page.cookies();
  const common = { domain: '127.0.0.1', path: '/', secure: false, sameSite: 'Strict' };
  assert.deepEqual(sid, { ...common, name: 'sid', value: 's1', expires: -1, httpOnly: true });
  assert(theme.expires > Date.now() / 1000);
  await page.cookies({
    set: [
      { name: 'sid', value: 's2' },
      { name: 'theme', value: '', expires: 1 },
    ],
  });
  assert.deepEqual((await session(page))[0], ['sid=s2']);
  await assert.rejects(page.cookies({ clear: true, set: [{ name: 'a', value: 'b;c' }] }), { kind: 'invalid_params' });
  assert.equal(await page.eval('document.cookie'), 'sid=s2');
  assert.deepEqual(await page.cookies({ clear: true }), []);
  assert.equal(await page.eval('document.cookie'), '');
});

test('storage is a browser’s own, unless it is shared', async (t) => {
  const { skiff, page, site } = await open(t, FILES);
  await page.open(`${site.url}/login`);
  assert.deepEqual(await session(await skiff.open(site.url)), SIGNED_OUT);
  await assert.rejects(skiff.open(site.url, { shareWith: page.id, locale: 'fr' }), { kind: 'invalid_params' });
  const sharer = await skiff.open(site.url, { shareWith: page.id });
  await page.close();
  assert.deepEqual(await session(sharer), SIGNED_IN);
});

test('storage state goes out and comes in, for every origin, with no request', async (t) => {
  const { skiff, page, site } = await open(t, FILES);
  await page.open(`${site.other}/login`);
  await page.open(`${site.url}/login`);
  const pagesServed = () => site.requests.filter((url) => !url.endsWith('favicon.ico')).length;
  const before = pagesServed();
  const storageState = await page.storageState();
  const restored = await skiff.open(undefined, { storageState });
  assert.equal(pagesServed(), before);
  assert.equal(storageState.origins.length, 2);
  assert.deepEqual(await restored.storageState(), storageState);
  for (const origin of [site.url, site.other]) {
    await restored.open(origin);
    assert.deepEqual(await session(restored), SIGNED_IN);
  }
});

test('a Playwright file loads, with keys that only Playwright uses', async (t) => {
  const { skiff, site } = await open(t, FILES);
  const cookie = { domain: '127.0.0.1', path: '/', httpOnly: false, secure: false, sameSite: 'Lax' };
  const storageState = {
    cookies: [
      { ...cookie, name: 'sid', value: 's1', expires: -1, partitionKey: site.url, _crHasCrossSiteAncestor: false },
      { ...cookie, name: 'theme', value: 'dark', expires: Date.now() / 1000 + 9999.5, sameSite: 'None' },
      { ...cookie, name: 'expired', value: 'x', expires: 1000 },
      { ...cookie, name: '__Host-id', value: 'x', domain: 'shop.test', secure: true, expires: 253402300799 },
    ],
    origins: [
      { origin: site.url, localStorage: [{ name: 'user', value: 'Zoë' }], indexedDB: [{ name: 'db', stores: [] }] },
    ],
  };
  const page = await skiff.open(site.url, { storageState });
  assert.deepEqual(await session(page), SIGNED_IN);
  assert.deepEqual(await page.eval('indexedDB.databases().then((all) => all.map(({ name }) => name))'), ['db']);
  assert.deepEqual(
    (await page.cookies()).map(({ name }) => name),
    ['sid', 'theme', '__Host-id'],
  );
  await assert.rejects(skiff.open(site.url, { storageState: { cookie: [] } }), { kind: 'invalid_params' });
});

test('a profile lasts, is its own, and is held by one process at a time', async (t) => {
  const site = await serve(t, FILES);
  const env = { WEBSKIFF_DIR: scratch() };
  const [first, second] = [await start({ env }), await start({ env })];
  await first.open(`${site.url}/login`, { profile: 'work' });
  await assert.rejects(second.open(site.url, { profile: 'Work' }), { kind: 'profile_in_use' });
  await assert.rejects(second.open(site.url, { profile: '../work' }), { kind: 'invalid_params' });
  await first.close();
  assert.deepEqual(await session(await second.open(site.url, { profile: 'home' })), SIGNED_OUT);
  const page = await second.open(site.url, { profile: 'work' });
  assert.deepEqual(await session(page), SIGNED_IN);

  await page.cookies({ clear: true });
  await page.eval('localStorage.user = "Ann"');
  await page.close();
  assert.deepEqual(await session(await second.open(site.url, { profile: 'work' })), [[], 'Ann']);
  await second.close();
});

test('a profile’s login survives a killed server', async (t) => {
  const site = await serve(t, FILES);
  const env = { WEBSKIFF_DIR: scratch() };
  const [first, second] = [await start({ env }), await start({ env })];
  await first.open(`${site.url}/login`, { profile: 'work' });
  process.kill(first.pid, 'SIGKILL');
  const page = await eventually(() => second.open(site.url, { profile: 'work' }));
  assert.deepEqual((await session(page))[0], SIGNED_IN[0]);
});
