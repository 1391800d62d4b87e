// Markup that is old, rare or in the way of the page script.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';
import { open } from './support/skiff.mjs';

test('a frameset is read, and a link in one frame loads another', async (t) => {
  const { page } = await open(t, {
    'index.html': '<frameset cols="30%,*"><frame src=index2.html><frame name=body src={{OTHER}}/cover.html></frameset>',
    'index2.html': '<a href=two.html target=body>Chapter two</a>',
    'cover.html': 'The cover',
    'two.html': 'It was raining',
  });
  assert.match((await page.look()).outline, /Chapter two.*The cover/s);
  assert.match((await page.click({ name: 'Chapter two' })).diff, /It was raining/);
});

test('each shape of an image map is clicked where it is', async (t) => {
  const area = (shape, coords) =>
    `<area shape=${shape} coords="${coords}" href=#${shape} alt=${shape} onclick="log.push(alt)">`;
  const { page, logged } = await stage(
    t,
    `<img src=map.svg usemap=#parts width=300 height=100><map name=parts>
    ${area('circle', '50,50,30')}${area('poly', '100,0,200,0,200,100')}${area('rect', '250,60,300,100')}</map>`,
    { 'map.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100"/>' },
  );
  for (const name of ['rect', 'poly', 'circle']) await page.click({ name });
  await logged('rect', 'poly', 'circle');
});

test('a map that two pictures share has working numbers on both', async (t) => {
  const picture = '<p><img src=map.svg usemap=#parts width=300 height=100>';
  const { page, look, logged } = await stage(
    t,
    `${picture}${picture}<map name=parts><area coords="0,0,50,50" href=#home alt=Home onclick="log.push(alt)"></map>`,
    { 'map.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100"/>' },
  );
  const [, second] = [...(await look()).matchAll(/\[(\d+)\]/g)];
  await page.click(Number(second[1]));
  await logged('Home');
});

test('a button that shows under the pointer is listed, and clicked in its own row', async (t) => {
  const row = (name) => `<li>${name} <button onclick="log.push('${name}')">Archive</button></li>`;
  const { page, look, logged } = await stage(
    t,
    `<style>li:not(:hover) button { display: none }</style><ul>${row('Minutes')}${row('Budget')}</ul>`,
  );
  assert.match(await look(), /Minutes \[\d+ button\]Archive\n- Budget \[\d+ button\]Archive/);
  await page.click({ name: 'Archive', within: { text: 'Budget' } });
  await logged('Budget');
});

test('a reading that is empty says why', async (t) => {
  const { page } = await stage(t, '<body style="opacity:0">Soon');
  assert.match(JSON.stringify(await page.look()), /its style keeps the whole of it hidden/);
  await page.eval('document.body.style.opacity = 1');
  assert.match(JSON.stringify(await page.look({ find: 'later' })), /No match/);
});

test("a password that is one of the outline's words leaves the marks whole", async (t) => {
  const { look } = await stage(
    t,
    '<input type=password aria-label=Key value=select><select aria-label=Size><option>M</select>',
  );
  assert.match(await look(), /\[\d+ select\]Size = "M"/);
});

test("fields may be named after any of an element's properties", async (t) => {
  const { page, look, logged } = await stage(
    t,
    `<form id=order style="position:relative" onsubmit="log.push('sent'); return false">Order
      <label>Town <input></label><button>Send</button></form><p>After</p>
    <script>
      const names = [];
      for (const name in order) names.push(name);
      order.insertAdjacentHTML('beforeend', names.map((name) => '<input type=hidden name=' + name + '>').join(''));
    </script>`,
  );
  assert.match(await look(), /Order \[\d+ fill\]Town \[\d+ button\]Send\nAfter/);
  assert.equal((await page.snapshot({ selectors: true })).actions.length, 2);
  await page.type({ name: 'Town' }, 'Ely');
  await page.click({ name: 'Send' });
  await page.submit({ name: 'Town' });
  await logged('sent', 'sent');
});

test('forms and pictures that are named like properties of the document hide none of them', async (t) => {
  const { page } = await open(
    t,
    `<title>Kettles</title><form name=title></form><img name=documentElement><img name=styleSheets>
    <button onclick="this.after('Boiling')">Boil</button>`,
  );
  const { title, diff } = await page.click({ name: 'Boil' });
  assert.equal(title, 'Kettles');
  assert.match(diff, /Boiling/);
});
