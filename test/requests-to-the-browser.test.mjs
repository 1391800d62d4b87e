import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, test } from 'node:test';
import { eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { ENGINES, scratch, start } from './support/skiff.mjs';

const COUNTER = '<button onclick="this.after(` Counted`)">Count</button><p id="out"></p>';
const attachment = (name) => (_, response) =>
  response.writeHead(200, { 'Content-Disposition': `attachment; filename="${name}"` }).end(name);
const contents = ({ downloads }) => downloads.map(({ path }) => readFileSync(path, 'utf8')).sort();

for (const engine of ENGINES) {
  describe(engine, () => {
    let started;
    async function stage(t, body, files = {}, options = {}) {
      started ??= start({ engine });
      const skiff = await started;
      const site = await serve(t, { 'index.html': `<!doctype html>${COUNTER}${body}`, ...files });
      t.after(async () => {
        for (const { browser } of await skiff.list()) await skiff.page(browser).close();
      });
      // Passkeys need a domain.
      const page = await skiff.open(site.other, { downloadDir: scratch(), ...options });
      const stillWorks = async () => assert.match((await page.click({ name: 'Count' })).diff, /Counted/);
      return { skiff, site, page, stillWorks };
    }

    test('printing and permissions are told, with what the page did about the answer', async (t) => {
      const { page, stillWorks } = await stage(
        t,
        `<button onclick="setTimeout(() => frames[0].print(), 50)">Label</button><iframe srcdoc="Parcel 7"></iframe>
        <button onclick="navigator.geolocation.watchPosition(() => {}, () => out.textContent = 'Where are you?')">Follow</button>
        <button onclick="Notification.requestPermission().then((answer) => out.textContent = 'Alerts ' + answer)">Alerts</button>`,
      );
      assert.match((await page.click({ name: 'Label' })).message, /asked to print/);
      const located = await page.click({ name: 'Follow' });
      assert.match(located.message, /permission to use the location/);
      assert.match(located.diff, /Where are you/);
      const notified = await page.click({ name: 'Alerts' });
      assert.match(notified.message, /permission to use notifications/);
      assert.match(notified.diff, /Alerts denied/);
      await stillWorks();
    });

    test('an address for another application is told, however it is reached, and the page stays', async (t) => {
      const { page, site, stillWorks } = await stage(
        t,
        `<a href="mailto:ann@shop.test">Mail</a> <a href="join">Join</a>
        <button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: 'meet://frame' }))">Launch</button>`,
        {
          join: (_, response) => response.writeHead(302, { Location: 'meet://room/9' }).end(),
          'auto.html': `${COUNTER}<iframe src="meet://parsed"></iframe>`,
        },
      );
      for (const [name, address] of Object.entries({
        Mail: 'mailto:ann',
        Join: 'meet://room/9',
        Launch: 'meet://frame',
      })) {
        const { message, pending } = await page.click({ name });
        assert.match(`${message}`, new RegExp(`another application.*${address}`), name);
        assert(!pending);
        await stillWorks();
      }
      await assert.rejects(page.open(`${site.url}/join`), { message: /another application/ });
      await page.open(`${site.url}/auto.html`);
      await stillWorks();
    });

    test('making a passkey fails at once', async (t) => {
      const { page, stillWorks } = await stage(
        t,
        `<button id="enrol">Enrol</button><script>enrol.onclick = async () => {
          const user = { id: new Uint8Array(4), name: 'ann', displayName: 'Ann' };
          try { await navigator.credentials.create({ publicKey: { challenge: new Uint8Array(32), rp: { name: 'Shop' }, user, pubKeyCredParams: [] } }) }
          catch { out.textContent = 'Not enrolled' } }</script>`,
      );
      const { diff, message } = await page.click({ name: 'Enrol' });
      assert.match(diff, /Not enrolled/);
      if (await page.eval('!!navigator.credentials')) assert.match(message, /passkey/);
      await stillWorks();
    });

    test('what a page copies is told', async (t) => {
      const { page } = await stage(
        t,
        `<button onclick="navigator.clipboard.writeText('code-' + 6 * 7)">New</button>
        <button onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': new Blob(['item-' + 8], { type: 'text/plain' }) })])">Rich</button>
        <button onclick="const field = document.createElement('textarea'); field.value = 'old-' + 9; document.body.append(field);
          field.select(); document.execCommand('copy'); field.remove()">Old</button>`,
      );
      for (const [name, text] of Object.entries({ New: 'code-42', Rich: 'item-8', Old: 'old-9' }))
        assert.equal((await page.click({ name })).message, `The page copied to the clipboard: ${text}`);
    });

    if (engine === 'chrome') {
      test('file pickers take uploads, are dismissed by a click, and save as downloads', async (t) => {
        const { page } = await stage(
          t,
          `<button onclick="showOpenFilePicker({ multiple: true }).then((all) => all.map((each) => each.name), (error) => error.name)
            .then((said) => out.textContent = said)">Pick</button>
          <button onclick="showSaveFilePicker({ suggestedName: 'list.txt' }).then((file) => file.createWritable()).then(async (to) => {
            await to.write('two pears'); await to.write({ type: 'write', position: 0, data: 'six' }); await to.close() })">Keep</button>`,
        );
        assert.match((await page.click({ name: 'Pick' })).message, /page\.upload/);
        await page.wait({ text: 'AbortError' });
        const paths = ['a.txt', 'b.txt'].map((name) => join(scratch(), name));
        for (const path of paths) writeFileSync(path, 'x');
        assert.match((await page.upload({ name: 'Pick' }, paths)).diff, /a\.txt,b\.txt/);
        const saved = await page.click({ name: 'Keep' });
        assert.deepEqual([contents(saved), basename(saved.download.path)], [['six pears'], 'list.txt']);
      });
    }

    test('every download is told: side by side, from a popup, and late', async (t) => {
      let finish;
      const { skiff, site, page } = await stage(
        t,
        `<script>const save = (href) => Object.assign(document.createElement('a'), { href, download: '' }).click()</script>
        <button onclick="save('one'); setTimeout(save, 100, window.URL.createObjectURL(new Blob(['two'])))">Both</button>
        <button onclick="const popup = window.open(); setTimeout(() => popup.location = 'one', 400)">Export</button>
        <a href="slow">Slow</a>`,
        {
          one: attachment('one'),
          slow: (_, response) => {
            response.writeHead(200, { 'Content-Disposition': 'attachment', 'Content-Type': 'application/zip' });
            response.write('z'.repeat(4096));
            finish = () => response.end();
          },
          'bill.pdf': (_, response) => response.writeHead(200, { 'Content-Type': 'application/pdf' }).end('%PDF-1.4'),
        },
      );
      assert.deepEqual(contents(await page.click({ name: 'Both' })), ['one', 'two']);
      const exported = await page.click({ name: 'Export' });
      assert.deepEqual([contents(exported), exported.opened, (await skiff.list()).length], [['one'], undefined, 1]);
      assert.deepEqual(contents(await page.open(`${site.other}/bill.pdf`)), ['%PDF-1.4']);

      assert((await page.click({ name: 'Slow' }, { timeoutMs: 1000 })).pending);
      const meanwhile = await page.click({ name: 'Count' });
      assert.deepEqual([meanwhile.pending, meanwhile.downloads], [undefined, undefined]);
      finish();
      await eventually(async () => assert.equal((await page.hover({ name: 'Count' })).downloads[0].bytes, 4096));
      assert.equal((await page.hover({ name: 'Count' })).downloads, undefined);
    });

    test('a popup with no opener that the fence stops is told', async (t) => {
      const { skiff, site } = await stage(
        t,
        `<button onclick="window.open('{{OTHER}}/out', '', 'noopener')">Out</button>`,
      );
      const page = await skiff.open(site.url, { allowedOrigins: [site.url] });
      assert.match(`${(await page.click({ name: 'Out' })).errors}`, /allowedOrigins/);
      assert(!site.requests.includes(`${site.other}/out`));
    });

    test('a picture of the full page names the panes that it cuts', async (t) => {
      const { page } = await stage(
        t,
        '<div id="pane" style="height:90px;overflow:auto"><p style="height:900px">Log</div>',
      );
      const [, number] = (await page.screenshot({ fullPage: true })).message.match(/pane scrolls by itself: (\d+)/);
      assert((await page.scroll({ target: { index: Number(number) }, deltaY: 50 })).changed);
      await page.eval('pane.style.height = ""');
      assert.equal((await page.screenshot({ fullPage: true })).message, undefined);
    });

    test('IndexedDB goes out and comes in, with its keys, indexes and kinds of value', async (t) => {
      const { skiff, site, page } = await stage(
        t,
        `<script>const done = (request) => new Promise((end) => request.onsuccess = () => end(request.result));
        const opening = indexedDB.open('app', 3), app = done(opening);
        opening.onupgradeneeded = () => {
          opening.result.createObjectStore('users', { keyPath: ['realm', 'id'] }).createIndex('tags', 'tags', { multiEntry: true });
          opening.result.createObjectStore('misc');
        };
        const store = async (name) => (await app).transaction(name, 'readwrite').objectStore(name)</script>`,
      );
      await page.eval(
        `const loop = { when: new Date(5), bytes: Uint16Array.of(1, 999), map: new Map([[1n, undefined]]) }; loop.self = loop;
        await done((await store('users')).put({ realm: 'a', id: 1, tags: ['x', 'y'] }));
        for (const [key, value] of [[new Date(7), loop], ['zero', 0], ['key', await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt'])]])
          await done((await store('misc')).put(value, key))`,
        { body: true },
      );
      assert.deepEqual((await page.storageState()).origins, []);
      const storageState = await page.storageState({ indexedDB: true });
      assert.match(`${storageState.errors}`, /left out: app\/misc \(CryptoKey\)/);
      assert.deepEqual(storageState.origins[0].indexedDB[0].stores[1].records, [
        { value: { realm: 'a', id: 1, tags: ['x', 'y'] } },
      ]);
      const restored = await skiff.open(site.other, { storageState });
      const found = await restored.eval(
        `const loop = await done((await store('misc')).get(new Date(7)));
        return [await done((await store('users')).index('tags').getKey('y')), await done((await store('misc')).get('zero')),
          loop.self === loop, +loop.when, loop.bytes, loop.map.has(1n)]`,
        { body: true },
      );
      assert.deepEqual(found, [['a', 1], 0, true, 5, [1, 999], true]);
    });
  });
}
