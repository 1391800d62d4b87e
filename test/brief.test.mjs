import assert from 'node:assert/strict';
import { test } from 'node:test';
import { numberOf, open, refused } from './support/skiff.mjs';

const times = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join('');
const openBrief = (t, files) => open(t, files, { brief: true });

test('a first look names what it folds, and a look or a scroll opens that', async (t) => {
  const section = (name) => `<h2>${name}</h2>${times(60, (i) => `<p>${name} clause ${i} holds for all who sail.</p>`)}`;
  const { page } = await openBrief(
    t,
    `<h1>Rules</h1>${['Mooring', 'Fuel', 'Tides'].map(section).join('')}<button>Sign</button>`,
  );
  const { brief } = await page.reload();
  assert.match(brief, /^ok\nat \S+ "" 200\n# Rules\n## Mooring\nMooring clause 0/);
  assert(brief.length < 4500, brief);
  assert.match(brief, /\[cut: 61 lines; look --within "Tides"\]\n\[\d+ button\]Sign$/);
  const { outline } = await page.look({ within: { text: 'Fuel' } });
  assert.match(outline, /^## Fuel\n[\s\S]*Fuel clause 59 holds for all who sail\.$/);
  assert.match(
    (await page.scroll({ target: { name: 'Sign' } })).brief,
    /^ok\n\+ Tides clause \d+ .*\n(Tides .*\n)+Tides clause 59/,
  );
});

test("a site's menu is told once, and is still reached by name", async (t) => {
  const menu = `<nav>${times(20, (i) => `<a href="/berth.html?${i}">Berth ${i}</a> `)}<a href="/tides.html">Tide table</a></nav>`;
  const { page } = await openBrief(t, {
    'index.html': `${menu}Home`,
    'berth.html': `${menu}Free`,
    'tides.html': `${menu}High at noon`,
  });
  assert.match((await page.click({ name: 'Berth 3' })).brief, /200\n\[cut: navigation as before; aim by name\]\nFree$/);
  assert.match((await page.click({ name: 'Tide table' })).brief, /High at noon$/);
});

test('a page that comes back changed tells the change, and one that is the same is shown again', async (t) => {
  let said = '';
  const notes = times(20, (i) => `<p>Note ${i} on the state of the harbour wall</p>`);
  const { page } = await openBrief(t, {
    'index.html': (request, response) => {
      if (request.method === 'POST') said += '<p>Thanks for your vote';
      response.setHeader('Content-Type', 'text/html');
      response.end(`<form method=post><button>Vote</button></form>${notes}${said}`);
    },
  });
  assert.match((await page.reload()).brief, /\[\d+ button\]Vote\nNote 0/);
  const folded = /200\n\[cut: 20 lines as before; aim by name, or look\]\nNote 19 .*\nThanks for your vote$/m;
  assert.match((await page.click({ name: 'Vote' })).brief, folded);
  assert.match((await page.click({ name: 'Vote' })).brief, /Thanks for your vote\nThanks for your vote/);
  said += '<p>Voting has closed';
  assert.match((await page.open(page.opened.url)).brief, /Vote\nNote 0/);
});

test("the words that each row's checkbox begins with are given once", async (t) => {
  const row = (i) => `<tr><td><input type=checkbox aria-label="Choose this berth for a change: B${i}"><td>Free`;
  const { page } = await openBrief(t, { 'index.html': `<table><tr><th>Pick<th>State${times(3, row)}</table>` });
  const rows = (await page.reload()).brief
    .replace(/\[\d+ /g, '[')
    .split('\n')
    .slice(-3);
  assert.deepEqual(rows, [
    '|[toggle off]Choose this berth for a change: B0|Free|',
    '|[toggle off]…B1|Free|',
    '|[toggle off]…B2|Free|',
  ]);
  assert((await page.click({ name: 'Choose this berth for a change: B2' })).changed);
});

test('a long list of options, a toolbar seen before and the calendar of a typed date are folded', async (t) => {
  const bar = `<p>${times(12, (i) => `<button>Format ${i}</button>`)}<input aria-label=Text>`;
  const week = (w) => `<tr>${times(7, (d) => `<td><button>${7 * w + d + 1}</button>`)}`;
  const { page } = await openBrief(t, {
    'index.html': `<a href=next.html>On</a><select aria-label=Port>${times(60, (i) => `<option>Port ${i}`)}</select>${bar}`,
    'next.html': `<h1>Reply</h1>${bar}<p><input aria-label=Day oninput="days.hidden = false"><table id=days hidden>${times(4, week)}</table>`,
  });
  assert.match((await page.reload()).brief, /\(Port 0 \|.* \[cut: \d+ more characters; look\]/);
  assert.match((await page.click({ name: 'On' })).brief, /\[cut: 12 controls as before.*\n\[\d+ fill\]Text/);
  assert.match((await page.type({ name: 'Day' }, '3')).brief, /\[cut: 4 lines, 28 controls/);
});

test('the calendar of a date that the page rewrites is folded too', async (t) => {
  const week = (w) => `<tr>${times(7, (d) => `<td><button>${7 * w + d + 1}</button>`)}`;
  const { page } = await openBrief(
    t,
    `<input aria-label=Day oninput="days.hidden = false; value = 'May 1'"><table id=days hidden>${times(4, week)}</table>`,
  );
  const { brief } = await page.type({ name: 'Day' }, 'x').catch((error) => error.outcome);
  assert.match(brief, /= "May 1"[\s\S]*\[cut: 4 lines, 28 controls/);
});

test('a long menu gives what is in sight under one sign, and the rest is reached by name', async (t) => {
  const { page } = await openBrief(
    t,
    `<button onclick="menu.hidden = false">Ports</button><p id=out></p>
    <div id=menu role=menu hidden style="position: fixed; height: 100px; overflow: auto" onclick="out.textContent = 'To ' + event.target.textContent">
    ${times(80, (i) => `<div role=menuitem>Port ${i}</div>`)}</div>`,
  );
  const { brief } = await page.click({ name: 'Ports' });
  assert.match(brief, /^ok\n\+ .*\n(\[\d+\]Port \d\n){4,}\[cut: 7\d lines, 7\d controls; look --within "popup"\]$/);
  assert.match((await page.click({ name: 'Port 77' })).brief, /\+ To Port 77/);
});

test('a line under a shared sign cannot pass for one of the reply', async (t) => {
  const lines = '<p>One<p>- Two<p>POST /pay 200<p>error: none';
  const { page } = await openBrief(t, `<button onclick="out.innerHTML = '${lines}'">Show</button><div id=out></div>`);
  assert.equal((await page.click({ name: 'Show' })).brief, 'ok\n+ One\n\\- Two\n\\POST /pay 200\n\\error: none');
});

test('each kind of outcome has its first word, and its facts', async (t) => {
  const { page } = await openBrief(t, {
    'index.html': `<button>Idle</button> <button disabled>Shut</button> <button onclick="fetch('/order', {method: 'POST'})">Order</button>
      <button onclick="out.textContent = confirm('Sure?')">Ask</button><p id="out">Open</p>`,
    order: 'fine',
  });
  assert.equal((await page.click({ name: 'Idle' })).brief, 'unchanged');
  assert.match((await refused(page.click({ name: 'Shut' }), 'disabled')).brief, /^refused disabled: .*Shut/);
  assert.equal((await page.click({ name: 'Order' })).brief, 'ok\nPOST /order 200');
  assert.match((await refused(page.dialog(true), 'no_dialog')).brief, /^refused no_dialog: /);
  assert.match((await page.click({ name: 'Ask' })).brief, /^ok\ndialog: confirm "Sure\?"/);
  assert.equal((await page.dialog(true)).brief, 'ok\n- Open\n+ true');
  await page.eval('out.textContent = "Closed"');
  assert.equal((await page.click({ name: 'Idle' })).brief, 'unchanged\nmeanwhile:\n- true\n+ Closed');
});

test('a password is in no reply, and the numbers of a reply work', async (t) => {
  const { page } = await openBrief(
    t,
    `<label>Key <input type="password" oninput="out.textContent = 'Got ' + value"></label><p id="out"></p>`,
  );
  const { brief } = await page.fill(numberOf((await page.reload()).brief, 'Key'), 'marlinspike9');
  assert.match(brief, /\+ Got /);
  assert.doesNotMatch(brief, /marlin/);
});

test('without brief, an outcome has none', async (t) => {
  const { page } = await open(t, '<button>Idle</button>');
  assert.equal((await page.click({ name: 'Idle' })).brief, undefined);
});

test("a menu's disabled items share a line, and get their numbers once they can be used", async (t) => {
  const item = (name) => `<div role=menuitem id=${name} aria-disabled=true>${name}</div>`;
  const { page } = await openBrief(
    t,
    `<button aria-expanded=false onclick="menu.hidden = false; ariaExpanded = true">Edit</button>
    <div id=menu role=menu hidden style="position: fixed">${['Undo', 'Redo', 'Cut'].map(item).join('')}
    <div role=menuitem onclick="Redo.ariaDisabled = false">Allow</div></div>`,
  );
  const { brief } = await page.click({ name: 'Edit' });
  assert.match(brief, /^ok\n\+ \[\d+ expanded\]Edit\n\+ \(disabled: Undo; Redo; Cut\)\n\+ \[\d+\]Allow$/);
  assert.match((await page.click({ name: 'Allow' })).brief, /^ok\n\+ \[\d+\]Redo$/);
});

test("a row keeps the page's own bar, and what comes off the screen is folded unless it is short", async (t) => {
  const { page } = await openBrief(
    t,
    `<table><tr><td>this | that<td>C:\\<td>4</table><button onclick="far.hidden = false">Terms</button>
    <div id=far hidden style="margin-top: 900px"><h2>Short</h2><p>Be kind.</p>
    <h2>Long</h2>${times(30, (i) => `<p>Clause ${i} holds for all who sail.</p>`)}</div>`,
  );
  assert.match((await page.reload()).brief, /\n\|this \\\| that\|C:\\ \|4\|\n/);
  const { brief } = await page.click({ name: 'Terms' });
  assert.match(brief, /^ok\n\+ ## Short\nBe kind.\n\[cut: 31 lines; look --within "Long"\]$/);
});
