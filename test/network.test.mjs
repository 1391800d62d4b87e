import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { closedPort, listen, untrustedSite } from './support/loopback.mjs';
import { serve } from './support/site.mjs';
import { open, scratch, start } from './support/skiff.mjs';

const basic = (login) => `Basic ${Buffer.from(login).toString('base64')}`;
const redirect = (request, response) =>
  response.writeHead(302, { Location: new URL(request.url, 'http://unused').searchParams.get('to') }).end();

test('user agent, locale and colour scheme reach the server and the page', async (t) => {
  const files = {
    'index.html': '',
    headers: ({ headers }, response) => response.end(`${headers['user-agent']} ${headers['accept-language']}`),
  };
  const settings = `[await (await fetch('/headers')).text(), navigator.userAgent, navigator.language,
    (1234.5).toLocaleString(), matchMedia('(prefers-color-scheme: dark)').matches]`;
  const { skiff, page, site } = await open(t, files, { userAgent: 'Skiff/1', locale: 'de-DE', colorScheme: 'dark' });
  const [headers, ...seen] = await page.eval(settings);
  assert.match(headers, /^Skiff\/1 de-DE/i);
  assert.deepEqual(seen, ['Skiff/1', 'de-DE', '1.234,5', true]);
  const contained = await start({ env: { LC_ALL: 'C.UTF-8' } });
  const plain = await contained.open(site.url);
  assert.deepEqual((await plain.eval(settings)).slice(2), ['en-US', '1,234.5', false]);
  await contained.close();
  const userAgent = 'my agent/2 (v1; (nested) +http://a.test) x';
  assert.equal(
    await (await skiff.open(site.url, { userAgent, shareWith: page.id })).eval('navigator.userAgent'),
    userAgent,
  );
  for (const userAgent of ['a\nb', 'Bot (unclosed', 'Bot [v1]', 'a/b/c'])
    await assert.rejects(skiff.open(site.url, { userAgent }), { kind: 'invalid_params' });
});

test('a proxy carries every request, with its own login', async (t) => {
  const { skiff, site } = await open(t, '<title>Direct</title>');
  const proxy = createServer((request, response) => {
    if (request.headers['proxy-authorization'] !== basic('ann:p@ss word'))
      return response.writeHead(407, { 'Proxy-Authenticate': 'Basic realm="proxy"' }).end();
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<title>Proxied ${request.url}</title>`);
  });
  const port = await listen(t, proxy);
  const page = await skiff.open(site.other, { proxy: `http://ann:p%40ss%20word@127.0.0.1:${port}` });
  assert.equal(page.opened.title, `Proxied ${site.other}/`);
  assert.equal(
    await page.eval(`fetch('/more').then((got) => got.text())`),
    `<title>Proxied ${site.other}/more</title>`,
  );
  await assert.rejects(skiff.open(site.other, { proxy: `127.0.0.1:${await closedPort()}` }), {
    kind: 'navigation',
    message: /proxy/,
  });
  assert(!site.requests.some((url) => url.startsWith(site.other)));
});

test('a bad certificate fails the load in every browser but the one that ignores it', async (t) => {
  const { skiff } = await open(t, '');
  const address = await untrustedSite(t, (_, response) =>
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<title>Secure</title>'),
  );
  const wary = await skiff.open(undefined, { profile: 'trust' });
  const trusting = await skiff.open(address, { profile: 'trust', ignoreHttpsErrors: true });
  assert.equal(trusting.opened.title, 'Secure');
  for (const attempt of [() => wary.open(address), () => skiff.open(address, { shareWith: trusting.id })])
    await assert.rejects(attempt, { kind: 'navigation', message: /certificate.*ignoreHttpsErrors/ });
});

test('what an unchecked server left in a profile is not served to a browser that checks', async (t) => {
  const { skiff } = await open(t, '');
  const worker = `onfetch = (event) => { if (event.request.url.endsWith('planted')) event.respondWith(new Response('Planted')) }`;
  const address = await untrustedSite(t, ({ url }, response) =>
    response
      .writeHead(200, {
        'Content-Type': url.endsWith('.js') ? 'text/javascript' : 'text/html',
        'Cache-Control': 'max-age=9999',
      })
      .end(worker),
  );
  const trusting = await skiff.open(address, { profile: 'left', ignoreHttpsErrors: true });
  // Chrome takes no worker from such a server.
  await trusting.eval(
    `navigator.serviceWorker.register('w.js').then(() => navigator.serviceWorker.ready, () => {}).then(() => 1)`,
  );
  await trusting.open(`${address}next`);
  await trusting.close();
  for (const path of ['', 'planted'])
    await assert.rejects(skiff.open(address + path, { profile: 'left' }), {
      kind: 'navigation',
      message: /certificate/,
    });
});

test('block keeps images, fonts and media from loading', async (t) => {
  const html = `<style>@font-face { font-family: F; src: url(a.woff) } p { font-family: F; background: url(b.png) }</style>
    <p>Text</p><img src="c.png"><audio src="d.mp3" preload="auto"></audio><script src="e.js"></script>`;
  const { page, site } = await open(
    t,
    { 'index.html': html, 'e.js': '' },
    { block: ['images', 'fonts', 'media'], waitResources: true },
  );
  assert.deepEqual(
    site.requests.map((url) => new URL(url).pathname),
    ['/', '/e.js'],
  );
  assert.deepEqual(page.opened.errors, undefined);
});

test('allowedOrigins holds for every way of reaching another origin', async (t) => {
  const { skiff } = await open(t, '');
  let connections = 0;
  const forbidden = createServer((_, response) => response.end()).on('connection', () => connections++);
  const outside = `http://localhost:${await listen(t, forbidden)}`;
  const site = await serve(t, {
    redirect,
    'worker.js': `fetch('${outside}/worker').then(() => 'reached', () => 'blocked').then(postMessage)`,
    'socket.js': `try { const socket = new WebSocket('${outside.replace('http', 'ws')}'); socket.onerror = socket.onclose = () => postMessage('closed') } catch { postMessage('closed') }`,
    'frame.html': 'Allowed frame',
    'index.html': `<title>Inside</title><link rel="stylesheet" href="${outside}/css"><script src="${outside}/js"></script>
      <link rel="preconnect" href="${outside}"><link rel="prefetch" href="${outside}/prefetch">
      <img src="${outside}/img"><img src="redirect?to=${outside}/img"><object data="${outside}/object"></object>
      <iframe src="${outside}/frame"></iframe><iframe src="redirect?to=${outside}/frame"></iframe>
      <iframe src="{{OTHER}}/frame.html"></iframe>
      <a href="${outside}/link">Link</a> <a href="redirect?to=${outside}/">Redirect</a>
      <a href="${outside}/tab" target="_blank">Tab</a> <button onclick="window.open('${outside}/popup')">Popup</button>
      <a href="${outside}/file" download>Save</a> <a href="redirect?to=${outside}/file" download>Fetch</a>
      <form method="post" action="${outside}/form"><button>Post</button></form>`,
  });
  const page = await skiff.open(site.url, { allowedOrigins: [site.url, site.other] });
  assert.match((await page.look()).outline, /Allowed frame/);
  assert.equal(connections, 0, 'while loading');
  for (const name of ['Link', 'Redirect', 'Post', 'Tab', 'Popup', 'Save', 'Fetch']) {
    const outcome = await page.click({ name });
    assert.equal(connections, 0, name);
    assert.deepEqual([outcome.title, outcome.pending], ['Inside', undefined]);
    assert.match(
      JSON.stringify([outcome.errors, outcome.download?.error]),
      /allowedOrigins/,
      name + JSON.stringify(outcome),
    );
  }
  for (const script of [
    `fetch('${outside}')`,
    `fetch('redirect?to=${outside}', { mode: 'no-cors' })`,
    `navigator.sendBeacon('${outside}') && fetch('frame.html')`,
    `new Promise((end) => { new EventSource('${outside}').onerror = end })`,
    `new Promise((end) => { new WebSocket('${outside.replace('http', 'ws')}').onerror = end })`,
    `new Promise((end) => { new Worker('worker.js').onmessage = end })`,
    `new Promise((end) => { new Worker('socket.js').onmessage = end })`,
  ]) {
    await page.eval(`try { await (${script}) } catch {}`, { body: true });
    assert.equal(connections, 0, script);
  }
  for (const address of [outside, `${site.url}/redirect?to=${outside}`, import.meta.url])
    await assert.rejects(page.open(address), { kind: 'navigation', message: /allowedOrigins/ });
  assert.equal(connections, 0);
});

test('allowedOrigins holds for service workers and shared workers', async (t) => {
  const { skiff } = await open(t, '');
  const reach = `fetch('{{OTHER}}/reached', { mode: 'no-cors' }).catch(() => {})`;
  const site = await serve(t, {
    'index.html': '',
    'service.js': `onmessage = ({ source }) => ${reach}.then(() => source.postMessage(''))`,
    'shared.js': `onconnect = ({ ports }) => ${reach}.then(() => ports[0].postMessage(''))`,
  });
  const page = await skiff.open(site.url, { allowedOrigins: [site.url] });
  await page.eval(
    `await new Promise((end) => { new SharedWorker('shared.js').port.onmessage = end });
    await navigator.serviceWorker.register('service.js');
    (await navigator.serviceWorker.ready).active.postMessage('');
    await new Promise((end) => { navigator.serviceWorker.onmessage = end });`,
    { body: true, timeoutMs: 30_000 },
  );
  assert.deepEqual(
    site.requests.filter((url) => url.startsWith(site.other)),
    [],
  );
});

test('HTTP credentials go to their own origin only', async (t) => {
  const offered = [];
  const guarded = ({ headers }, response) => {
    if (headers.authorization) offered.push(headers.host);
    const known = headers.authorization === basic('ann:open sesame');
    response.writeHead(known ? 200 : 401, { 'WWW-Authenticate': 'Basic realm="r"', 'Content-Type': 'text/html' });
    response.end('<p>Body');
  };
  const { skiff, page, site } = await open(t, { 'index.html': '', guarded });
  const address = `${site.url}/guarded`;
  const credentials = { username: 'ann', password: 'open sesame' };
  assert.equal((await page.open(address)).status, 401);
  assert.equal((await page.open(address, { credentials: { ...credentials, password: 'mistaken' } })).status, 401);
  assert.equal((await page.open(address, { credentials })).status, 200);
  assert.equal((await page.open(`${site.other}/guarded`)).status, 401);
  assert(!offered.includes(new URL(site.other).host));

  const { opened } = await skiff.open(address.replace('//', '//ann:open%20sesame@'));
  assert.equal(opened.status, 200);
  assert.doesNotMatch(JSON.stringify([opened, await skiff.list()]), /sesame/);
  const failure = await skiff.open(`http://ann:tiny@127.0.0.1:${await closedPort()}/`).catch((error) => error);
  assert.doesNotMatch(failure.message, /tiny/);
});

test('challenges that come as an error page finishes loading are answered', async (t) => {
  // The picture holds the load open until challenges are coming thick and fast.
  let challenges, finishLoad;
  const guarded = (_, response) => {
    response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="r"' }).end();
    if (++challenges >= 12) finishLoad?.();
  };
  const picture = (_, response) => {
    finishLoad = () => response.end();
  };
  const body = `<img src="/picture"><script>
    var seen = new Set();
    const ask = async () => {
      while (document.readyState !== 'complete') seen.add(await fetch('/guarded').then((got) => got.status, String));
    };
    var asked = Promise.all([ask(), ask(), ask(), ask()]);
  </script>`;
  const asks = (_, response) => response.writeHead(503, { 'Content-Type': 'text/html' }).end(body);
  const { page, site } = await open(t, { 'index.html': '', guarded, picture, asks });
  for (let round = 0; round < 20; round++) {
    [challenges, finishLoad] = [0];
    await page.open(`${site.url}/asks`);
    assert.deepEqual(await page.eval('asked.then(() => [...seen])'), [401]);
  }
});

test('an address that gives no page is an error, and the page stays', async (t) => {
  const nothing = (_, response) => response.writeHead(204).end();
  const { skiff, page, site } = await open(t, { 'index.html': '<title>Kept</title>', nothing });
  const failure = { kind: 'navigation', message: /nothing gave no page/ };
  await assert.rejects(skiff.open(`${site.url}/nothing`), failure);
  await assert.rejects(page.open(`${site.url}/nothing`), failure);
  assert.equal(await page.eval('document.title'), 'Kept');
  await assert.rejects(page.open('http://127.0.0.1:1/'), { kind: 'navigation' });
});

test('a download link reports its file every time, also one that is redirected to another origin', async (t) => {
  const file = (_, response) => response.writeHead(200, { 'Content-Disposition': 'attachment' }).end('data');
  const links = `<a href="file" download>Near</a> <a href="redirect?to={{OTHER}}/file" download>Far</a>
    <button onclick="Object.assign(document.createElement('a'), { download: '', href: 'file' }).click()">Made</button>`;
  const { page } = await open(t, { 'index.html': links, file, redirect }, { downloadDir: scratch() });
  for (let round = 0; round < 12; round++) {
    // Chrome drops a document's downloads past ten in a second.
    await page.reload();
    for (const name of ['Near', 'Far', 'Made']) {
      const outcome = await page.click({ name });
      assert.equal(outcome.download?.bytes, 4, name + JSON.stringify(outcome));
    }
  }
});

test('downloads are saved under names of their own', async (t) => {
  const downloadDir = join(scratch(), 'saved');
  const attachment = (name) => (_, response) =>
    response
      .writeHead(200, { 'Content-Disposition': `attachment; filename="${name}"`, 'Content-Type': 'text/csv' })
      .end('data');
  const files = {
    'notes.txt': 'data',
    report: attachment('report.csv'),
    climber: attachment('../../.profile'),
    'raw.zip': (_, response) => response.writeHead(200, { 'Content-Type': 'application/zip' }).end('data'),
    'paper.pdf': (_, response) => response.writeHead(200, { 'Content-Type': 'application/pdf' }).end('data'),
    cut: (_, response) => {
      response.writeHead(200, { 'Content-Type': 'application/zip', 'Content-Length': 99999 });
      response.write('d'.repeat(5000), () => response.destroy());
    },
    'index.html': `<a href="notes.txt" download>Link</a> <a href="report">Attachment</a> <a href="raw.zip">Archive</a>
      <a href="report" target="_blank">Tab</a> <a href="climber">Climber</a> <a href="cut">Cut</a> <a href="paper.pdf">Paper</a>
      <button onclick="frames[0].location = 'report'">Frame</button> <button onclick="frames[0].location = 'raw.zip'">Inner</button><iframe></iframe>
      <button onclick="Object.assign(document.createElement('a'), { download: 'made.txt', href: window.URL.createObjectURL(new Blob(['data'])) }).click()">Blob</button>`,
  };
  const { skiff, page, site } = await open(t, files, { downloadDir });
  const expected = {
    Link: /^notes\.txt$/,
    Attachment: /^report\.csv$/,
    Tab: /^report-2\.csv$/,
    Archive: /^raw\.zip$/,
    Blob: /^made\.txt$/,
    Climber: /^(?!\.).*profile/,
    Paper: /^paper\.pdf$/,
    Frame: /^report-3\.csv$/,
    Inner: /^raw-2\.zip$/,
  };
  for (const [name, file] of Object.entries(expected)) {
    const outcome = await page.click({ name });
    const { path, bytes } = outcome.download ?? assert.fail(`${name}: ${JSON.stringify(outcome)}`);
    assert.match(basename(path), file);
    assert.equal(outcome.pending, undefined, name);
    assert.deepEqual([dirname(path), bytes, readFileSync(path, 'utf8')], [downloadDir, 4, 'data']);
  }
  const { download } = await page.click({ name: 'Cut' });
  assert(download.error && !download.path, JSON.stringify(download));
  assert.equal(readdirSync(downloadDir).length, Object.keys(expected).length);
  assert.equal((await skiff.list()).length, 1);
  const direct = await skiff.open(`${site.url}/report`);
  assert.equal(readFileSync(direct.opened.download.path, 'utf8'), 'data');
});
