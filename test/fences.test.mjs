import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { test } from 'node:test';
import { shell } from './support/cli.mjs';
import { recordingProxy } from './support/loopback.mjs';
import { eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { ENGINES, start } from './support/skiff.mjs';

const variables = (proxy) => ({ http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: '', NO_PROXY: '' });

test('a fenced browser resumes beside a free one, and they share their logins', async (t) => {
  const { ok, json, open, run } = shell(t);
  const site = await serve(t, { 'index.html': '' });
  const logins = (id) => json('eval', id, '[document.cookie, localStorage.user, localStorage.cart]');
  const fenced = await open(site.url, '--allowed-origins', site.url);
  await ok('eval', fenced, 'document.cookie = "sid=1", localStorage.user = "ann"');
  await ok('daemon', 'stop');

  const free = await open(site.other);
  assert.deepEqual(await logins(fenced), ['sid=1', 'ann', null]);
  assert.match((await run('open', fenced, site.other)).out, /allowedOrigins/);
  await ok('eval', fenced, 'document.cookie = "sid=2", localStorage.cart = "mug"');
  await ok('daemon', 'stop');
  await ok('open', free, site.url);
  assert.deepEqual(await logins(free), ['sid=2', 'ann', 'mug']);
});

for (const engine of ENGINES) {
  test(`${engine}: a profile's local storage gets past another browser's fence, and outlasts that browser`, async (t) => {
    const [skiff, site] = [await start({ engine }), await serve(t, { 'index.html': '' })];
    t.after(() => skiff.close());
    const items = (page) => page.eval('({ ...localStorage })');
    const origins = [site.url, site.other].map((origin) => ({
      origin,
      localStorage: [{ name: 'user', value: origin }],
    }));
    const profile = 'shared';
    await (await skiff.open(undefined, { profile, storageState: { cookies: [], origins } })).close();
    const fenced = await skiff.open(site.url, { profile, allowedOrigins: [site.url] });
    const free = await skiff.open(site.other, { profile });
    assert.deepEqual(await items(free), { user: site.other });
    await free.open(site.url);
    await free.eval('localStorage.clear(), localStorage.cart = "mug"');
    assert.deepEqual(await items(fenced), { cart: 'mug' });

    const late = await skiff.open(undefined, { profile, block: ['fonts'] });
    await fenced.close();
    assert.deepEqual(
      (await late.storageState()).origins.flatMap((each) => each.localStorage.map(({ value }) => value)),
      ['mug', site.other],
    );
    assert.equal(site.requests.filter((url) => url === `${site.other}/`).length, 1);
  });

  test(`${engine}: proxy variables get the pages' requests alone, and none for this machine`, async (t) => {
    const [proxy, site] = [await recordingProxy(t), await serve(t, { 'index.html': '<title>Local</title>' })];
    const skiff = await start({ engine, env: variables(proxy.url) });
    t.after(() => skiff.close());
    const page = await skiff.open(site.url, { profile: 'lasting' });
    assert.deepEqual([page.opened.title, (await page.open(site.other)).title], ['Local', 'Local']);
    assert.equal((await page.open('http://shop.test/')).title, 'Proxied');
    assert.deepEqual(
      proxy.asked.filter((url) => !url.startsWith('http://shop.test/')),
      [],
    );
  });
}

if (ENGINES.includes('webkitgtk')) {
  test('webkitgtk: a proxy is asked for allowed hosts alone, even ahead of a request', async (t) => {
    const links =
      '<link rel="preconnect" href="https://early.test"><a href="https://out.test/">Out</a> <a href="https://shop.test/">In</a>';
    const proxy = await recordingProxy(t, links);
    const skiff = await start({ engine: 'webkitgtk', env: variables(proxy.url) });
    t.after(() => skiff.close());
    for (const given of [undefined, proxy.url]) {
      proxy.asked.length = 0;
      const page = await skiff.open('http://shop.test/', { proxy: given, allowedOrigins: ['shop.test'] });
      assert.match(`${(await page.click({ name: 'Out' })).errors}`, /allowedOrigins/);
      await page.click({ name: 'In' });
      assert(proxy.asked.includes('shop.test:443'));
      assert.deepEqual(
        proxy.asked.filter((url) => !url.includes('shop.test')),
        [],
      );
    }
  });
}

if (ENGINES.includes('chrome')) {
  test('chrome: WebRTC stays inside the fence, and works outside it', async (t) => {
    const [skiff, site] = [await start({ engine: 'chrome' }), await serve(t, { 'index.html': '' })];
    t.after(() => skiff.close());
    async function call(options) {
      const stun = Object.assign(createSocket('udp4'), { packets: 0 }).on('message', () => stun.packets++);
      await once(stun.bind(0, '127.0.0.1'), 'listening');
      t.after(() => stun.close());
      const page = await skiff.open(site.url, options);
      await page.eval(
        `window.peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' }] }),
        peer.createDataChannel('chat'), peer.setLocalDescription()`,
      );
      return stun;
    }
    const [fenced, free] = [await call({ allowedOrigins: [site.url] }), await call()];
    await eventually(() => assert(free.packets > 0));
    assert.equal(fenced.packets, 0);
  });
}
