// The extension for Safari and Firefox, in a real Firefox. `make firefox` runs this.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { CASE_NAMES, playCase } from '../support/cases.mjs';
import { conforms, run } from '../support/chromium.mjs';
import { eventually } from '../support/processes.mjs';
import { serve } from '../support/site.mjs';
import { start } from '../support/skiff.mjs';
import { startFirefox } from './firefox.mjs';

const COUNTER = `<title>Counter</title><button onclick="this.textContent = 'Pressed ' + ++this.value">Press</button>`;

async function attach(t, user) {
  const skiff = await start({ env: user.env });
  t.after(() => skiff.close());
  return skiff;
}

function editManifest(folder, edit) {
  const file = join(folder, 'manifest.json');
  writeFileSync(file, JSON.stringify(edit(JSON.parse(readFileSync(file, 'utf8')))));
}

describe('with access to every site', () => {
  let user;
  before(async () => {
    user = await startFirefox();
  });
  after(() => user.stop());

  test('the contract holds, and skips only what is not declared', async () => {
    assert.deepEqual(await conforms([], user.env), [
      "scripts against a page's policy",
      'frame scripts',
      'crash recovery',
      'native window',
      'runs of keys',
      'downloads',
      'authentication',
      'separate storages',
      'storage state',
      'profiles',
      'user agent',
      'proxy',
      'content rules',
      'pdf',
      'a profile opened again at once',
      'a script and a user agent for one view',
      'the colour scheme of an open page',
      'reduced motion',
      'routes, headers and being offline',
      'a time zone, a pixel ratio and touch',
      'permissions',
      'news of requests',
      'a folder is uploaded',
    ]);
  });

  test("the user's tab is listed, adopted as it stands, and left open", async (t) => {
    const site = await serve(t, { 'index.html': COUNTER });
    const tab = await user.open(t, `${site.url}/`);
    await user.eval(tab, 'document.querySelector("button").click()');
    assert.match((await run(['tabs'], user.env)).stdout, /Counter/);
    await run(['daemon', 'stop'], user.env);

    const skiff = await attach(t, user);
    const { browser, userStorage, scriptedInput } = await skiff.call('browser.open', { adopt: 'Counter' });
    assert.deepEqual({ userStorage, scriptedInput }, { userStorage: true, scriptedInput: true });
    assert.match((await skiff.page(browser).click({ text: 'Pressed 1' })).diff, /Pressed 2/);
    const tabs = (await user.tabs()).length;
    await skiff.open(`${site.url}/`);
    assert.equal((await user.tabs()).length, tabs + 1);
    await skiff.close();

    await eventually(async () => assert.equal((await user.tabs()).length, tabs));
    assert.equal(await user.eval(tab, 'document.querySelector("button").textContent'), 'Pressed 2');
  });

  test('a page that ignores untrusted input is told as unchanged, and what cannot be done is unsupported', async (t) => {
    const site = await serve(t, {
      'index.html': `<button onclick="if (event.isTrusted) this.textContent = 'Paid'">Pay</button>
        <input aria-label="Code" onbeforeinput="return event.isTrusted" onkeydown="return event.isTrusted">`,
    });
    const page = await (await attach(t, user)).open(`${site.url}/`);
    assert.equal((await page.click({ text: 'Pay' })).changed, false);
    await assert.rejects(page.type({ name: 'Code' }, '1234'), { reason: 'invalid_value' });
    await assert.rejects(page.pdf(), { kind: 'unsupported' });
  });

  test('keys and clicks do what they would by default', async (t) => {
    const site = await serve(t, {
      'index.html': `<form onsubmit="out.value = new URLSearchParams(new FormData(this)); return false">
        <input name="a" aria-label="First"><input name="b" aria-label="Second">
        <label><input type="checkbox" name="c">Agree</label><button>Send</button></form><output id="out"></output>`,
    });
    const page = await (await attach(t, user)).open(`${site.url}/`);
    await page.click({ text: 'Agree' });
    await page.type({ name: 'First' }, 'onx');
    for (const key of ['Backspace', 'e', 'Tab', '2']) await page.key(key);
    assert.match((await page.key('Enter')).diff, /a=one&b=2&c=on/);
  });

  describe('the cases', () => {
    const REFUSED = {
      'js-dialog': { kind: 'unsupported', message: /told Cancel/ },
      'strict-csp': { kind: 'unsupported', message: /forbids eval/ },
    };
    let skiff;
    before(async () => {
      skiff = await start({ env: user.env });
    });
    after(() => skiff.close());

    for (const name of CASE_NAMES) {
      test(name, async (t) => {
        t.after(async () => {
          for (const { browser } of await skiff.list()) await skiff.page(browser).close();
        });
        const playing = playCase(name, async (files, headers) => {
          const site = await serve(t, files, headers);
          return { skiff, page: await skiff.open(`${site.url}/`) };
        });
        await (name in REFUSED ? assert.rejects(playing, REFUSED[name]) : playing);
      });
    }
  });
});

test('a site without access says where to grant it', async (t) => {
  const user = await startFirefox({
    prepare: (folder) =>
      editManifest(folder, (manifest) => ({ ...manifest, host_permissions: ['http://localhost/*'] })),
  });
  t.after(() => user.stop());
  const site = await serve(t, { 'index.html': COUNTER });
  await user.open(t, `${site.url}/`);
  const skiff = await attach(t, user);
  await assert.rejects(skiff.call('browser.open', { adopt: 'Counter' }), /about:addons/);
  const { browser, message } = await skiff.call('browser.open', { url: `${site.url}/` });
  assert.match(message, /about:addons/);
  await assert.rejects(skiff.page(browser).look(), /about:addons/);
  const allowed = await skiff.open(`${site.url.replace('127.0.0.1', 'localhost')}/`);
  assert.match((await allowed.click({ text: 'Press' })).diff, /Pressed 1/);
});

test('work goes on, with the same numbers, after the background page was unloaded', async (t) => {
  const user = await startFirefox({ preferences: { 'extensions.background.idle.timeout': 2000 } });
  t.after(() => user.stop());
  const site = await serve(t, { 'index.html': COUNTER });
  const page = await (await attach(t, user)).open(`${site.url}/`);
  await page.look();
  const first = await eventually(user.relayConnection);
  await eventually(() => assert.notEqual(user.relayConnection(), first));
  assert.match((await page.click(1)).diff, /Pressed 1/);
});
