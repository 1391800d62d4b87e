// An outcome never says that nothing happened when something did, nor the reverse.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';
import { serveSocket } from './support/socket.mjs';

const facts = ({ changed, pending, diff, requests, meanwhile }) =>
  JSON.parse(JSON.stringify({ changed, pending, diff, requests, meanwhile }));

/** All that an action and the plain waits after it have told. */
async function finished(page, outcome) {
  let told = outcome.diff ?? '';
  for (let last = outcome; last.pending; told += `\n${last.diff ?? ''}`) last = await page.wait();
  return told;
}

test('a write that shows nothing is told, however it is sent, and a read is not', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="const r = new XMLHttpRequest(); r.open('DELETE', 'seat'); r.send()">Release</button>
    <button onclick="fetch('gone', { method: 'PUT' })">Rename</button>
    <form method=post action=seat><button>Hold</button></form>
    <button onclick="fetch('seat')">Peek</button>`,
    { seat: (_, response) => response.writeHead(204).end() },
  );
  const requests = async (name) => (await page.click({ name })).requests;
  assert.deepEqual(await requests('Release'), ['DELETE /seat 204']);
  assert.deepEqual(await requests('Rename'), ['PUT /gone 404']);
  assert.deepEqual(await requests('Hold'), ['POST /seat']);
  assert.deepEqual(facts(await page.click({ name: 'Peek' })), { changed: false });
});

test('what came between two calls is told once, and is no effect of the next', async (t) => {
  const { page, look } = await stage(t, '<button>Idle</button><p id=state>Queued</p>');
  await look();
  await page.eval('void (state.textContent = "Rejected by the bank")');
  assert.deepEqual(facts(await page.click({ name: 'Idle' })), {
    changed: false,
    meanwhile: '- Queued\n+ Rejected by the bank',
  });
  assert.deepEqual(facts(await page.click({ name: 'Idle' })), { changed: false });
});

test('an effect that comes by a port, a worker, a socket or a long timer is awaited or pending', async (t) => {
  const address = await serveSocket((send, stream) => stream.once('data', () => setTimeout(send, 400, 'By socket')));
  const { page } = await stage(
    t,
    `<p id=out></p><script>
      const say = ({ data }) => out.textContent = data;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => data > performance.now() ? port2.postMessage(data) : say({ data: 'By port' });
      const worker = Object.assign(new Worker('slow.js'), { onmessage: say });
      const socket = Object.assign(new WebSocket('${address}'), { onmessage: say });
    </script>
    <button onclick="port2.postMessage(performance.now() + 300)">port</button>
    <button onclick="worker.postMessage(0)">worker</button>
    <button onclick="socket.send('')">socket</button>
    <button onclick="setTimeout(say, 1300, { data: 'By timer' })">timer</button>`,
    { 'slow.js': `onmessage = () => setTimeout(() => postMessage('By worker'), 300)` },
  );
  await page.wait({ script: 'socket.readyState === 1' });
  for (const name of ['port', 'worker', 'socket', 'timer'])
    assert.match(await finished(page, await page.click({ name })), new RegExp(`\\+ By ${name}`));
});

test('a part that says it is loading is seen out', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="pane.textContent = 'Fetching invoices…'; import('./part?delay=400')">Invoices</button><div id=pane></div>`,
    {
      part: (_, response) =>
        response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(`pane.textContent = 'Two unpaid'`),
    },
  );
  assert.match(await finished(page, await page.click({ name: 'Invoices' })), /\+ Two unpaid/);
});

test('a bar that says it is running, beside its own button, is seen out', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="pane.innerHTML = '<div><label>Running...</label><button>Stop</button></div>'; import('./part?delay=400')">Run</button><div id=pane></div>`,
    {
      part: (_, response) =>
        response.writeHead(200, { 'Content-Type': 'text/javascript' }).end(`pane.textContent = 'All passed'`),
    },
  );
  assert.match(await finished(page, await page.click({ name: 'Run' })), /\+ All passed/);
});

test('a chain of pages that move on by themselves ends on the last', async (t) => {
  const { page } = await stage(t, '<a href=relay.html>Pay</a>', {
    'relay.html': '<form method=post action={{OTHER}}/gate.html></form><script>document.forms[0].submit()</script>',
    'gate.html': '<body onload=document.forms[0].submit()><form method=post action=bank.html></form>',
    'bank.html': '<meta http-equiv=refresh content="0; url=done.html"><p>Do not close this window while we check',
    'done.html': '<h1>Paid in full</h1>',
  });
  assert.match(await finished(page, await page.click({ name: 'Pay' })), /Paid in full/);
});

test('a toast that has gone again is told', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="toast.hidden = false; setTimeout(() => toast.hidden = true, 700)">Copy</button>
    <div id=toast hidden style="position:fixed;top:40px">Quota exceeded</div>`,
  );
  const outcome = await page.click({ name: 'Copy' });
  assert.equal(outcome.changed, true);
  assert.match(JSON.stringify(outcome), /Quota exceeded/);
});

test("the browser's bubble is told, and a page's own quiet check is not", async (t) => {
  const { page } = await stage(
    t,
    `<form><input aria-label=Age type=number min=18 value=7><button>Join</button>
    <button type=button onclick="log.push(form.checkValidity())">Probe</button></form>`,
  );
  assert.match((await page.click({ name: 'Join' })).message, /not valid: .*Age.*18/);
  assert.equal((await page.click({ name: 'Probe' })).message, undefined);
});

test('an attribute is a change only if a style reads it', async (t) => {
  const { page } = await stage(
    t,
    `<style>[data-dense] p { margin: 0 }</style><p>Rows</p>
    <button onclick="this.dataset.seen = Date.now()">Track</button>
    <button onclick="document.body.dataset.dense = ''">Dense</button>`,
  );
  assert.equal((await page.click({ name: 'Track' })).changed, false);
  assert.equal((await page.click({ name: 'Dense' })).changed, true);
});

test('a selection is a change, and is in the outline', async (t) => {
  const { page, look } = await stage(t, '<p><span>Marmalade</span> and toast</p>');
  assert.match((await page.click({ text: 'Marmalade' }, { count: 2 })).message, /"Marmalade" is selected/);
  assert.match(await look(), /\[selection\]"Marmalade"/);
});

test("a price that a frame's messages keep changing is no effect", async (t) => {
  const { page } = await stage(
    t,
    `<b id=rate></b> <button>Idle</button><iframe src={{OTHER}}/feed.html></iframe>
    <script>onmessage = ({ data }) => rate.textContent = log.push(data)</script>`,
    { 'feed.html': `<script>setInterval(() => parent.postMessage(0, '*'), 15)</script>` },
  );
  await page.wait({ script: 'log.length > 20' });
  assert.deepEqual(facts(await page.click({ name: 'Idle' })), { changed: false });
});

test('a wait tells what came with its words, in a frame too', async (t) => {
  const { page, look } = await stage(t, '<iframe src=inner.html></iframe>', { 'inner.html': '<p>Checking</p>' });
  await look();
  await page.eval(`void setTimeout(() => frames[0].document.body.innerHTML = 'Approved, code 77', 200)`);
  assert.match((await page.wait({ text: 'Approved' })).diff, /\+ Approved, code 77/);
});

test('a copy whose content is promised and never comes holds nothing up', async (t) => {
  const { page } = await stage(
    t,
    `<button onclick="navigator.clipboard.write([new ClipboardItem({ 'text/plain': new Promise(() => {}) })])">Idle</button>`,
  );
  assert.deepEqual(facts(await page.click({ name: 'Idle' })), { changed: false });
});
