// The network log, stacks, layout faults, folders and session storage.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildSync } from 'esbuild';
import { stage } from './support/acting.mjs';
import { refused, scratch } from './support/skiff.mjs';
import { serveSocket } from './support/socket.mjs';

const answer =
  (status, body, headers = { 'Content-Type': 'application/json' }) =>
  (_, response) =>
    response.writeHead(status, headers).end(body);

/** The body of a response arrives after its status. */
async function whole(page, find) {
  for (;;) {
    const [{ id }] = (await page.network({ find })).requests;
    const found = await page.network({ request: id });
    if (found.responseBody) return found;
  }
}

test('a failed request is told with the start of its body, and logged whole but for credentials', async (t) => {
  const { page, site } = await stage(
    t,
    `<button onclick="save()">Save</button><iframe src="{{OTHER}}/inner.html"></iframe><img src="gone.png"><script>
      document.cookie = 'sid=crumb-77410';
      function save() {
        const headers = { Authorization: 'Bearer tok' + 'en-55200', 'Content-Type': 'application/json' };
        fetch(new Request('api/save', { method: 'PUT', headers, body: '{"title":"Kettle","password":"hun' + 'ter2"}' }))
          .then((reply) => reply.json()).then((body) => log.push(body.error));
        const old = new XMLHttpRequest();
        old.open('POST', 'api/old');
        old.send(new URLSearchParams({ size: 'large', access_token: 'k' + '-9911' }));
      }</script>`,
    {
      'inner.html': '<script>fetch("api/fine")</script>',
      'api/fine': answer(200, '{"stock":3}'),
      'api/save': answer(422, '{"error":"title is taken",\n "echo":"token-55200"}'),
      'api/old': answer(500, '<style>p { color: red }</style><h1>KeyError</h1><p>at &quot;size&quot;', {
        'Content-Type': 'text/html',
      }),
    },
  );
  const { errors } = await page.click({ name: 'Save' });
  assert.equal(errors.length, 2);
  assert.match(errors.join('\n'), /api\/save failed: HTTP 422: \{"error":"title is taken", "echo":"••••••"\}$/m);
  assert(errors.includes('POST api/old failed: HTTP 500: KeyError at "size"'), errors.join('\n'));
  assert.deepEqual(await page.eval('log'), ['title is taken']);

  const { requests } = await page.network({ failed: true });
  const listed = requests.map(
    ({ method, url, status, type }) => `${method} ${url.replace(site.url, '')} ${status} ${type}`,
  );
  assert.deepEqual(listed, ['GET /gone.png 404 image', 'PUT /api/save 422 fetch', 'POST /api/old 500 xhr']);
  const saved = await whole(page, 'PUT');
  assert.equal(saved.requestBody, '{"title":"Kettle","password":"••••••"}');
  assert.equal(saved.requestHeaders.authorization, 'Bearer ••••••');
  assert.equal((await whole(page, '/api/old')).requestBody, 'size=large&access_token=••••••');
  assert.equal((await whole(page, 'api/fine')).responseBody, '{"stock":3}');

  const { har } = await page.network({ har: join(scratch(), 'all.har'), clear: true });
  const text = readFileSync(har, 'utf8');
  assert.doesNotMatch(text, /crumb-77410|token-55200|hunter2|k-9911/);
  const entry = JSON.parse(text).log.entries.find(({ request }) => request.method === 'PUT');
  assert.deepEqual([entry.response.status, entry.request.postData.text], [422, saved.requestBody]);
  assert.equal((await page.network()).total, 0);
  await assert.rejects(page.network({ request: requests[0].id }), /holds no request/);
});

test('what fails after a load was left pending is told by the wait', async (t) => {
  const { page } = await stage(t, `<p>The dashboard of the shop</p><script>fetch('api/late?delay=2600')</script>`);
  assert.equal(page.opened.pending, true);
  assert.match((await page.wait()).errors.join(), /api\/late.* HTTP 404/);
});

test('the log leaves streams, aborts and large bodies as they are', async (t) => {
  const closed = [];
  const endless = (type) => (_, response) => {
    closed.push(once(response, 'close'));
    response.writeHead(200, { 'Content-Type': type, 'X-Content-Type-Options': 'nosniff' }).write('"first'.padEnd(2000));
  };
  const { page } = await stage(t, '', {
    words: endless('text/plain'),
    slow: endless('application/json'),
    large: answer(200, JSON.stringify('é'.repeat(2_000_000))),
  });
  const run = (script) => page.eval(script, { body: true });
  const first = await run(`const reader = (await fetch('words')).body.getReader();
    const { value } = await reader.read();
    await reader.cancel();
    return value[1];`);
  assert.equal(first, 'f'.charCodeAt(0));
  const ended = await run(`const stop = new AbortController();
    const reading = (await fetch('slow', stop)).json();
    stop.abort();
    return reading.catch((error) => error.name);`);
  assert.equal(ended, 'AbortError');
  await Promise.all(closed);
  assert.equal(await run(`return (await (await fetch('large')).json()).length`), 2_000_000);
  const large = await whole(page, 'large');
  assert.match(large.message, /only its start/);
  assert.match(large.responseBody, /^"é{100000,140000}…$/);
  assert.deepEqual((await page.network({ failed: true })).requests, []);
});

test("a WebSocket's latest messages are logged, and the rest counted", async (t) => {
  const address = await serveSocket((send) => {
    for (let i = 1; i <= 400; i++) send(`${i}`);
  });
  const { page } = await stage(
    t,
    `<script>new WebSocket('${address}/feed').onmessage = ({ data, target }) => {
      if (data === '400') log.push(target.send('{"token":"abc"}'), target.send(new Uint8Array(3)));
    }</script>`,
  );
  await page.wait({ script: 'log.length' });
  const [socket] = (await page.network({ find: 'websocket' })).requests;
  const { messages, message } = await page.network({ request: socket.id });
  const last = messages.slice(-3).map(({ sent, data }) => `${sent ? '>' : '<'} ${data}`);
  assert.deepEqual([socket.status, ...last], [101, '< 400', '> {"token":"••••••"}', '> (3 bytes)']);
  assert.equal(message, `${402 - messages.length} earlier messages were dropped.`);
});

test("an error names the author's line, through a bundler's source map", async (t) => {
  const root = scratch();
  mkdirSync(join(root, 'node_modules/money'), { recursive: true });
  writeFileSync(
    join(root, 'node_modules/money/index.js'),
    'export function round(sum) {\n  for (const _ of [1]) sum.toFixed();\n}',
  );
  writeFileSync(
    join(root, 'cart.ts'),
    `import { round } from 'money';
    const [total, pay] = document.querySelectorAll('button');
    total.onclick = (): void => {
      round(undefined);
      round(1);
    };
    pay.onclick = async () => {
      await 0;
      throw new RangeError('no card');
    };`,
  );
  const bundle = (sourcemap) =>
    buildSync({
      absWorkingDir: root,
      entryPoints: ['cart.ts'],
      bundle: true,
      minify: true,
      sourcemap,
      outdir: 'dist',
      write: false,
    }).outputFiles;
  const [map, linked] = bundle('linked');
  const buttons = '<button>Total</button><button>Pay</button>';
  const { page, site } = await stage(t, `${buttons}<script src="dist/cart.js"></script>`, {
    'dist/cart.js': linked.text,
    'dist/cart.js.map': map.text,
    'dist/inline.js': bundle('inline')[0].text,
    'inline.html': `${buttons}<script src="dist/inline.js"></script>`,
    'plain.html': '<script>\n\nthrow "bare"</script>',
  });
  assert(!site.requests.some((each) => each.endsWith('.map')), 'a map was fetched with no error to explain');
  assert.match((await page.click({ name: 'Total' })).errors[0], /^Uncaught TypeError: .* at cart\.ts:4:\d+$/);
  const [{ stack }] = (await page.console()).messages;
  assert.match(stack, /^node_modules\/money\/index\.js:2:\d+\ncart\.ts:4:\d+$/);
  assert.equal((await page.network({ find: 'cart.js' })).total, 1);

  await page.open(`${site.url}/inline.html`);
  assert.match(
    (await page.click({ name: 'Pay' })).errors[0],
    /^Unhandled rejection: RangeError: no card at cart\.ts:9:\d+$/,
  );
  assert.match((await page.open(`${site.url}/plain.html`)).errors[0], /^Uncaught bare at plain\.html:3:\d+$/);
  assert.equal(site.requests.filter((each) => each.endsWith('plain.html')).length, 1);
});

test('layout faults are told, and what is hidden on purpose is not', async (t) => {
  const { page } = await stage(
    t,
    `<style>body { margin: 0 } .row { display: flex; justify-content: space-between } .slide { flex: 0 0 100% }</style>
    <a href="#" style="position: absolute; left: -999px">Skip</a>
    <header style="position: sticky; top: 0; height: 40px; background: white; z-index: 1">Shop</header>
    <nav style="position: fixed; top: 0; left: 100%; width: 200px"><a href="#">Drawer</a></nav>
    <div class="row" style="overflow: hidden"><div class="slide"><button>One</button></div><div class="slide"><button>Two</button></div></div>
    <div style="overflow: auto"><div class="row" style="width: 900px"><i></i><button>Scrolled</button></div></div>
    <div style="height: 0; overflow: hidden"><button>Folded</button></div>
    <div id="card" style="overflow: hidden"><div style="display: flex; justify-content: space-between; width: 800px"><button>Back</button><button>Next</button></div></div>
    <table id="prices" style="width: 600px"><tr><td>Kettle</table>
    <p style="margin: 1500px 0; position: relative"><button style="margin-left: 250px">Pay</button>
      <b id="badge" style="position: absolute; right: 0; top: 0; width: 140px; height: 30px">Sale</b></p>`,
  );
  await page.scroll({ deltaY: 40 });
  assert.match((await page.layout()).layout, /^At 1280x720 nothing/);
  const { layout } = await page.resize({ width: 375, height: 700 });
  assert.deepEqual(layout.replace(/\[\d+/g, '[N').split('\n'), [
    'Too wide: 600 px of content in a viewport of 375 px, from <table#prices> (600 px wide)',
    'Cut off: <button> Next, by the overflow of <div#card> (375 px wide), around <div> (800 px wide)',
    'Covered: [N button]Pay, by <b#badge> Sale',
  ]);
  assert.equal(await page.eval('scrollY'), 40);
  assert.deepEqual(await page.resize({ width: 1000, height: 700 }), { width: 1000, height: 700 });
});

test('a folder goes to a folder field only, and downloads are listed', async (t) => {
  const folder = join(scratch(), 'album');
  mkdirSync(join(folder, 'june'), { recursive: true });
  for (const name of ['a.txt', 'june/b.txt']) writeFileSync(join(folder, name), name);
  const { page, logged } = await stage(
    t,
    `<button onclick="album.click()">Album</button><input id="album" type="file" webkitdirectory hidden>
    <button onclick="one.click()">Photo</button><input id="one" type="file" hidden>
    <a href="a.txt" download>Save</a>
    <script>onchange = ({ target }) => log.push(...[...target.files].map((file) => file.webkitRelativePath).sort())</script>`,
    { 'a.txt': 'hello' },
  );
  await refused(page.upload({ name: 'Photo' }, [folder]), 'no_chooser');
  await page.upload({ name: 'Album' }, [folder]);
  await logged('album/a.txt', 'album/june/b.txt');
  assert.deepEqual(await page.downloads(), []);
  const { download } = await page.click({ name: 'Save' });
  assert.deepEqual(await page.downloads(), [download]);
});

test('session storage is exported on request, and is there for the first script of a new browser', async (t) => {
  const { page, skiff, site } = await stage(t, '<script>log.push(sessionStorage.step)</script>');
  await page.eval('sessionStorage.step = "3"');
  assert.deepEqual((await page.storageState()).origins, []);
  const storageState = await page.storageState({ sessionStorage: true });
  const other = await skiff.open(site.url, { storageState });
  assert.deepEqual(await other.eval('sessionStorage.clear(), log'), ['3']);
  await other.reload();
  assert.deepEqual(await other.eval('log'), [null]);
});

test('a loop that asks for one address is counted, and leaves the page readable', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="Promise.all(Array.from({ length: 200 }, () => fetch('same.txt'))).then(() => this.after('Done'))">Ask</button>`,
  );
  await page.click({ name: 'Ask' });
  await page.wait({ text: 'Done' });
  assert.match((await page.network()).message, /\d+ requests were dropped/);
});
