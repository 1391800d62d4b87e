// Chrome launched, attached and relayed. chrome-hosted.test.mjs has the addresses that need a token.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { BY_EVERY_ROUTE, conforms, run, startChromium } from './support/chromium.mjs';
import { closedPort } from './support/loopback.mjs';
import { commandOf, descendants, eventually, isRunning } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { scratch, start } from './support/skiff.mjs';

const FILES = {
  'index.html': `<!doctype html><title>Inbox</title><button onclick="count.textContent++">Count</button>
    <p>Total <b id=count>0</b></p><a href=next.html>Onward</a> <a href=next.html target=_blank>Aside</a>
    <button onclick="fetch('next.html?delay=200').then(() => count.after(' fetched'))">Fetch</button>
    <button onclick="this.insertAdjacentHTML('afterend', '<iframe src=frame.html?new' + count.textContent + '>')">Embed</button>
    <iframe src="frame.html?near"></iframe><iframe src="{{OTHER}}/frame.html?far"></iframe>`,
  'frame.html': `<!doctype html><button onclick="this.after('pressed ' + side)"></button>
    <script>var side = location.search.slice(1); document.body.firstChild.textContent = 'Press ' + side</script>`,
  'next.html': '<!doctype html><title>Next</title><p>The next page',
};
const NOT_THE_USERS = [
  ...['crash recovery', 'native window', 'downloads', 'separate storages'],
  ...['storage state', 'profiles', 'proxy', 'content rules', 'a profile opened again at once'],
  ...['permissions', 'a folder is uploaded'],
];

async function pressesIn(page, ...frames) {
  for (const name of frames)
    assert.match((await page.click({ name: `Press ${name}` })).diff, new RegExp(`pressed ${name}`));
}

describe('launched', () => {
  test('conformance', async () => {
    assert.deepEqual(await conforms(['--engine=chrome']), ['native window', "the user's tabs"]);
  });

  test('a frame that needs no request is there when open returns, also on a busy machine', async (t) => {
    const { url } = await serve(t, { 'index.html': '<iframe sandbox srcdoc="Parcel"></iframe>' });
    const skiff = await start({ engine: 'chrome' });
    t.after(() => skiff.close());
    const look = async () => (await (await skiff.open(url)).look()).outline;
    for (const outline of await Promise.all(Array.from({ length: 8 }, look))) assert.match(outline, /Parcel/);
  });

  test('it opens no port, and kill -9 leaves no process and no folder', async (t) => {
    const temp = scratch();
    const skiff = await start({ engine: 'chrome', env: { TMPDIR: temp } });
    await skiff.open((await serve(t, FILES)).url);
    const family = descendants(skiff.pid);
    const flags = family.map(({ pid }) => commandOf(pid)).join();
    assert.match(flags, /--remote-debugging-pipe/);
    assert.doesNotMatch(flags, /--remote-debugging-port/);
    assert.notDeepEqual(readdirSync(temp), []);
    process.kill(skiff.pid, 'SIGKILL');
    await eventually(() => assert.deepEqual([...family.filter(({ pid }) => isRunning(pid)), ...readdirSync(temp)], []));
  });

  test("a popup that takes over its blank page's window is seen as well as any page", async (t) => {
    const site = await serve(t, {
      'index.html': `<button onclick="window.open('popup.html').touched = true">Open</button>`,
      'popup.html': `<div></div><script>
        console.log('first words');
        const root = document.querySelector('div').attachShadow({ mode: 'closed' });
        root.innerHTML = '<span>Shut</span>';
        root.firstChild.addEventListener('click', () => root.append(' away'));
      </script>`,
    });
    const skiff = await start({ engine: 'chrome' });
    const { opened } = await (await skiff.open(site.url)).click({ name: 'Open' });
    assert.match((await skiff.page(opened).click({ name: 'Shut' })).diff, /away/);
    assert.deepEqual((await skiff.page(opened).console()).messages, [{ level: 'log', text: 'first words' }]);
    await skiff.close();
  });

  test('a profile that another Chrome holds is refused, and that Chrome is left alone', async (t) => {
    const dir = scratch();
    mkdirSync(join(dir, 'profiles/work/data'), { recursive: true });
    const other = await startChromium([], join(dir, 'profiles/work/data'));
    t.after(other.stop);
    const skiff = await start({ engine: 'chrome', env: { WEBSKIFF_DIR: dir } });
    await assert.rejects(skiff.open(undefined, { profile: 'work' }), { kind: 'profile_in_use' });
    assert.equal((await other.tabs()).length, 1);
    await skiff.close();
  });

  test('a mistaken way to attach is an error, and launches nothing instead', async () => {
    for (const [engineOptions, message] of [
      [{ 'cdp-url': '' }, /cdp-url/],
      [{ 'cdp-port': '0' }, /is not a port/],
      [{ 'cdp-port': `${await closedPort()}` }, /--remote-debugging-port/],
      [{ 'cdp-header': 'A: b' }, /cdp-header goes with/],
      [{ cloudProfile: 'x' }, /cloudProfile goes with/],
      [{ relay: 'on' }, /webskiff extension/],
    ]) {
      const skiff = await start({ engine: 'chrome', engineOptions });
      await assert.rejects(skiff.open(), { kind: 'engine_unavailable', message });
      await skiff.close();
    }
  });
});

/** What holds in the user's browser, however it is reached. */
function inUsersBrowser(given) {
  const attach = async (t) => {
    const skiff = await start({ engine: 'chrome', engineOptions: given.options, env: given.env });
    t.after(() => skiff.close());
    return skiff;
  };

  test('conformance', BY_EVERY_ROUTE, async () => {
    const flags = Object.entries(given.options).map(([key, value]) => `--${key}=${value}`);
    assert.deepEqual(await conforms(flags, given.env), NOT_THE_USERS);
    assert.equal((await given.user.tabs()).length, 1);
  });

  test('a tab is listed and adopted as it is, again and again, and its changes are seen', async (t) => {
    const site = await serve(t, FILES);
    const tab = await given.user.open(t, `${site.url}/`);
    await given.user.eval(tab, 'window.draft = "unsent"');
    let total = 0;
    const work = async (skiff, adopt) => {
      const page = await skiff.open(undefined, { adopt });
      assert.equal(page.opened.userStorage, true);
      assert.equal(await page.eval('draft'), 'unsent');
      assert.match((await page.click({ name: 'Count' })).diff, new RegExp(`\\+ Total ${++total}`));
      assert.match((await page.click({ name: 'Fetch' })).diff, /\+ .*fetched/);
      await page.click({ name: 'Embed' });
      await pressesIn(page, 'near', 'far', `new${total}`);
      return page;
    };
    const first = await attach(t);
    assert.deepEqual((await first.tabs()).find(({ title }) => title === 'Inbox')?.url, `${site.url}/`);
    const page = await work(first, 'inbox');
    await assert.rejects(first.open(undefined, { adopt: 'inbox' }), /matches 0/);
    await page.close();
    await work(first, site.url);
    await first.close();
    await work(await attach(t), 'Inbox');
    assert.equal(site.requests.filter((url) => url === `${site.url}/`).length, 1);
  });

  test('a page that comes back from the back/forward cache works, frames and all', async (t) => {
    const site = await serve(t, FILES);
    const page = await (await attach(t)).open(site.url);
    await page.click({ name: 'Count' });
    await page.click({ name: 'Onward' });
    const { title, pending } = await page.back();
    assert.deepEqual([title, pending], ['Inbox', undefined]);
    assert.match((await page.click({ name: 'Count' })).diff, /\+ Total 2/);
    await pressesIn(page, 'near', 'far');
    assert.equal((await page.forward()).title, 'Next');
  });

  test('so does a page that the cache has kept from before the tab was adopted', async (t) => {
    const site = await serve(t, FILES);
    const tab = await given.user.open(t, `${site.url}/`);
    const expression = 'count.textContent = 6; document.links[0].click()';
    await given.user.command(tab, 'Runtime.evaluate', { expression, userGesture: true });
    const skiff = await attach(t);
    const page = await eventually(() => skiff.open(undefined, { adopt: 'Next' }));
    assert.equal((await page.back()).title, 'Inbox');
    assert.match((await page.click({ name: 'Count' })).diff, /\+ Total 7/);
    await pressesIn(page, 'near', 'far');
  });

  test("leaving, by kill -9 too, closes our tabs and changes none of the user's", async (t) => {
    const site = await serve(t, FILES);
    const tab = await given.user.open(t, `${site.url}/`);
    // The page's height is left out, since Chrome shows a bar above it while an extension is debugging.
    const size = async () => [
      (await given.user.command(undefined, 'Browser.getWindowForTarget', { targetId: tab })).bounds,
      await given.user.eval(tab, `[innerWidth, devicePixelRatio, ${given.options.relay ? '' : 'innerHeight'}]`),
    ];
    const usual = await size();
    const skiff = await attach(t);
    const page = await skiff.open(undefined, { adopt: 'Inbox' });
    await skiff.open(`${site.url}/next.html?ours`, { width: 400, height: 300 });
    await assert.rejects(page.resize({ width: 400, height: 300 }), { kind: 'unsupported' });
    await page.screenshot({ fullPage: true });
    assert.deepEqual(await size(), usual);
    const popup = skiff.page((await page.click({ name: 'Aside' })).opened);
    assert.match((await popup.text()).content, /The next page/);
    const family = descendants(skiff.pid);
    process.kill(skiff.pid, 'SIGKILL');
    await eventually(() => assert(!family.some(({ pid }) => isRunning(pid))));
    const left = () => given.user.tabs().then((tabs) => tabs.filter(({ url }) => url.startsWith(site.url)));
    await eventually(async () =>
      assert.deepEqual((await left()).map(({ url }) => url).sort(), [`${site.url}/`, `${site.url}/next.html`]),
    );
    assert.deepEqual(await size(), usual);
    const { id } = (await left()).find(({ id }) => id !== tab);
    await given.user.command(undefined, 'Target.closeTarget', { targetId: id });
  });

  test("it has the user's cookies, and refuses what would need a storage of its own", async (t) => {
    const site = await serve(t, FILES);
    await given.user.eval(await given.user.open(t, `${site.url}/next.html`), 'document.cookie = "login=ada"');
    const skiff = await attach(t);
    await assert.rejects(skiff.open(site.url, { profile: 'work' }), { kind: 'unsupported', message: /profiles/ });
    await assert.rejects(skiff.open(site.url, { proxy: site.other }), { kind: 'unsupported', message: /proxy/ });
    const page = await skiff.open(site.url);
    await assert.rejects(page.cookies({ clear: true }), { kind: 'unsupported' });
    assert.match(await page.eval('document.cookie'), /login=ada/);
  });

  return attach;
}

describe('attached', () => {
  const given = {};
  before(async () => {
    given.user = await startChromium();
    given.options = { 'cdp-port': given.user.port };
  });
  after(() => given.user.stop());
  inUsersBrowser(given);
});

/** Another extension, which puts a frame of its own in a page when the page asks. */
function passwordManager() {
  const dir = scratch();
  const matches = ['http://127.0.0.1/*'];
  const files = {
    'manifest.json': JSON.stringify({
      manifest_version: 3,
      name: 'passwords',
      version: '1',
      content_scripts: [{ matches, js: ['menu.js'] }],
      web_accessible_resources: [{ matches, resources: ['menu.html'] }],
    }),
    'menu.html': 'Saved logins',
    'menu.js': `addEventListener('menu', () =>
      document.body.append(Object.assign(document.createElement('iframe'), { id: 'menu', src: chrome.runtime.getURL('menu.html') })))`,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  return dir;
}

describe('relayed', () => {
  const given = { options: { relay: 'on' }, env: { WEBSKIFF_DIR: scratch() } };
  let pairing;
  before(async () => {
    const dir = (await run(['extension', `--port=${await closedPort()}`], given.env)).stdout.trim();
    assert.equal(statSync(join(dir, 'pairing.json')).mode & 0o077, 0);
    pairing = JSON.parse(readFileSync(join(dir, 'pairing.json')));
    given.user = await startChromium([`--load-extension=${dir},${passwordManager()}`]);
  });
  after(() => given.user.stop());
  const attach = inUsersBrowser(given);
  const worker = () =>
    eventually(async () => (await given.user.targets()).filter(({ url }) => url.endsWith('/worker.gen.js'))[0].id);
  const badgeReads = (text) =>
    eventually(async () => assert.equal(await given.user.eval(await worker(), 'chrome.action.getBadgeText({})'), text));

  test('the badge shows while it is attached, and work goes on after its worker is stopped', async (t) => {
    const site = await serve(t, FILES);
    const skiff = await attach(t);
    await badgeReads('');
    const page = await skiff.open(site.url);
    await badgeReads('on');
    const targetId = await worker();
    await given.user.eval(targetId, 'globalThis.isFirst = true');
    const cutShort = page.eval('fetch("/hang")', { timeoutMs: 20_000 }).catch((error) => error);
    await eventually(() => assert(site.requests.includes(`${site.url}/hang`)));
    await given.user.command(undefined, 'Target.closeTarget', { targetId });
    assert.match((await cutShort).message, /broke off during the call/);
    assert.match((await page.click({ name: 'Count' })).diff, /\+ Total 1/);
    assert.equal((await page.click({ name: 'Onward' })).title, 'Next');
    assert.equal(await given.user.eval(await worker(), 'globalThis.isFirst'), undefined);
    await skiff.close();
    await badgeReads('');
  });

  test("another extension's frame is named as the cause, and the tab comes back when it has gone", async (t) => {
    const site = await serve(t, FILES);
    const tab = await given.user.open(t, `${site.url}/`);
    const page = await (await attach(t)).open(undefined, { adopt: 'Inbox' });
    const showMenu = async () => {
      await given.user.eval(tab, 'dispatchEvent(new Event("menu"))');
      await eventually(() => assert.rejects(page.look(), { kind: 'crashed', message: /password manager/ }));
    };
    await page.click({ name: 'Count' });
    await showMenu();
    await given.user.eval(tab, 'menu.remove()');
    await eventually(() => page.look());
    assert.match((await page.click({ name: 'Count' })).diff, /\+ Total 2/);
    await showMenu();
    await page.reload();
    assert.match((await page.click({ name: 'Count' })).diff, /\+ Total 1/);
  });

  test('only the extension, with its token, may connect', async (t) => {
    await (await attach(t)).tabs();
    const ownOrigin = await given.user.eval(await worker(), 'location.origin');
    const statusFor = async (token, Origin) => {
      const headers = { Connection: 'Upgrade', Upgrade: 'websocket', ...(Origin && { Origin }) };
      const sent = request(`http://127.0.0.1:${pairing.port}/?token=${token}`, { headers, agent: false }).end();
      return (await once(sent, 'response'))[0].resume().statusCode;
    };
    assert.equal(await statusFor('wrong', ownOrigin), 401);
    for (const origin of [undefined, 'http://127.0.0.1', `chrome-extension://${'a'.repeat(32)}`])
      assert.equal(await statusFor(pairing.token, origin), 403);
  });

  test('the extension obeys no program that lacks the secret', async (t) => {
    const server = createServer().listen(pairing.port, '127.0.0.1');
    t.after(() => server.close());
    const [{ headers }, socket] = await once(server, 'upgrade');
    t.after(() => socket.destroy());
    const hash = createHash('sha1').update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    socket.write(
      `HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: ${hash.digest('base64')}\r\n\r\n`,
    );
    await once(socket, 'data');
    const frame = (text) => Buffer.concat([Buffer.from([0x81, text.length]), Buffer.from(text)]);
    socket.write(Buffer.concat([frame('0'.repeat(64)), frame('{"id":1,"method":"Target.getTargets"}')]));
    const CLOSE = 0x88;
    assert.equal((await once(socket, 'data'))[0][0], CLOSE);
  });
});
