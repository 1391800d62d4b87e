import assert from 'node:assert/strict';
import { test } from 'node:test';
import { numberOf, open } from './support/skiff.mjs';

const range = (count, write) => Array.from({ length: count }, (_, i) => write(i));
const records = ({ columns, rows }) => [columns, ...rows.map((row) => columns.map((name) => row[name]))];

test('tables come out right, and a target says which', async (t) => {
  const { page } = await open(
    t,
    `<nav><ul>${range(9, (i) => `<li><a href="/${i}">Department ${i}</a>`).join('')}</ul></nav>
    <h2>Sales</h2><table><thead><tr><th colspan=4>All regions<tr><th rowspan=2>Region<th colspan=2>2026<th rowspan=2>
      <tr><th>Q1<th>Q2<tbody><tr><th rowspan=0>North<td colspan=2>closed for works<td><tr><td>1<td>-2<td>
      <tbody><tr><th>South<td>3<td>=4+1<td></table>
    <h2>Crew</h2><div><table><tr><th>Name<th>Name<th>Aboard</table></div>
    <div><table><tr><td><a href="/ada">Ada</a><td><input value="Byron"><td><input type=checkbox checked></table></div>`,
  );
  const sales = await page.extract();
  assert.deepEqual(records(sales), [
    ['Region', '2026 / Q1', '2026 / Q2'],
    ['North', 'closed for works', 'closed for works'],
    ['North', '1', '-2'],
    ['South', '3', '=4+1'],
  ]);
  assert.deepEqual([sales.complete, sales.total], [true, 3]);
  assert.match(sales.message, /Other tables on the page: 1/);
  assert.match((await page.extract({ csv: true })).csv, /\nNorth,1,-2\nSouth,3,'=4\+1\n$/);
  for (const target of [{ name: 'Crew' }, { text: 'Ada' }, { selector: 'input:checked' }]) {
    const crew = await page.extract({ target, links: true });
    assert.deepEqual(crew.columns, ['Name', 'Name URL', 'Name 2', 'Aboard']);
    assert.match(records(crew)[1].join(), /^Ada,http\S+\/ada,Byron,on$/);
  }
  const short = await page.extract({ maxRows: 2 });
  assert.deepEqual([short.rows.length, short.complete], [2, false]);
});

test('two rows of cards are one list, with or without white space between them', async (t) => {
  const card = (i) => `<div class=card><h3>Boat ${i}</h3><span class=price>£${i}</span></div>`;
  const rows = range(2, (row) => `<div class=row>${range(3, (i) => card(3 * row + i)).join('')}</div>`);
  for (const gap of ['', '\n  ']) {
    const { page } = await open(t, `<div>${gap}${rows.join(gap)}${gap}</div>`);
    assert.equal((await page.extract()).rows.length, 6);
  }
});

test('cards in a frame are rows, with a column for each field', async (t) => {
  const card = (i) => `<div class="card"><h3>Boat ${i}</h3>${i === 1 ? '' : `<span class="price">£${i}</span>`}
    <ul>${range(i % 3, (tag) => `<li class="tag">t${tag}`).join('')}</ul></div>`;
  const { page } = await open(t, {
    'index.html': '<ul><li>Home<li>Help<li>Sign in</ul><iframe src="{{OTHER}}/cards.html"></iframe>',
    'cards.html': `<main>${range(3, (row) => `<div class="row">${card(2 * row)}${card(2 * row + 1)}</div>`).join('')}</main>`,
  });
  assert.deepEqual(records(await page.extract()).slice(0, 4), [
    ['title', 'price', 'tag'],
    ['Boat 0', '£0', ''],
    ['Boat 1', '', 't0'],
    ['Boat 2', '£2', 't0, t1'],
  ]);
});

test('a virtual list that declares nothing, and draws late, is read once through from wherever it is', async (t) => {
  const { page } = await open(
    t,
    `<div id="pane" style="height: 400px; overflow: auto"><div id="rows" style="height: 2400px; position: relative"></div></div><script>
    const draw = (text) => {
      const first = Math.floor(pane.scrollTop / 20);
      rows.innerHTML = Array.from({ length: Math.min(21, 120 - first) }, (_, i) =>
        '<div style="position: absolute; height: 20px; top: ' + (first + i) * 20 + 'px">' + text(first + i) + '</div>').join('');
    };
    const real = (i) => 'Crate ' + (i >> 1);
    pane.onscroll = () => { draw(() => 'Loading'); setTimeout(draw, 80, real); };
    pane.scrollTop = 900; draw(real);</script>`,
  );
  await page.wait({ text: 'Crate 30' });
  assert.equal((await page.extract()).complete, false);
  const { rows, complete } = await page.extract({ all: true });
  assert.deepEqual([rows.map(({ text }) => text), complete], [range(120, (i) => `Crate ${i >> 1}`), true]);
  assert.equal(await page.eval('pane.scrollTop'), 900);
});

test('a grid that draws only the columns that show is read across too', async (t) => {
  const { page } = await open(
    t,
    `<div role="grid" aria-rowcount="31" aria-colcount="8" id="pane" style="height: 400px; width: 300px; overflow: auto">
    <div id="rows" style="height: 620px; width: 800px; position: relative"></div></div><script>
    (pane.onscroll = () => {
      const [top, left] = [Math.floor(pane.scrollTop / 20), Math.floor(pane.scrollLeft / 100)];
      const row = (y) => '<div role="row" aria-rowindex="' + (y + 1) + '" style="position: absolute; height: 20px; top: ' + y * 20 + 'px">' +
        [0, 1, 2, 3].map((x) => x + left).filter((x) => x < 8).map((x) =>
          '<span role="' + (y ? 'gridcell' : 'columnheader') + '" aria-colindex="' + (x + 1) + '">' + 'ABCDEFGH'[x] + (y || '') + '</span>').join('') + '</div>';
      rows.innerHTML = row(0) + Array.from({ length: 20 }, (_, i) => top + i + 1).filter((y) => y < 31).map(row).join('');
    })();</script>`,
  );
  const all = await page.extract({ all: true });
  assert.deepEqual(
    records(all),
    range(31, (y) => [...'ABCDEFGH'].map((name) => name + (y || ''))),
  );
  assert.equal(all.complete, true);
});

test('a feed that loads as it is scrolled is read to its end', async (t) => {
  const { page } = await open(t, {
    'index.html': `<ul id="feed"></ul><p id="end">.</p><script>
      const more = () => { for (let i = 0; i < 10; i++) feed.insertAdjacentHTML('beforeend', '<li style="height: 120px">Post ' + feed.children.length); };
      more();
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && feed.children.length < 30 && fetch('/more?delay=150').then(more)).observe(end);</script>`,
    more: '',
  });
  const { rows, complete } = await page.extract({ all: true });
  assert.deepEqual([rows.map(({ text }) => text), complete], [range(30, (i) => `Post ${i}`), true]);
});

test('pages are followed by number, until the link is gone or a page fails', async (t) => {
  const pageOf = (n, to) =>
    `<table><tr><th>Job<tr><td><a href="#">Next steps ${n}</a></table>${to ? `<a href="/${to}.html">Next</a>` : ''}`;
  const { page, site } = await open(t, {
    'index.html': pageOf(1, 2),
    '2.html': pageOf(2, 3),
    '3.html': pageOf(3),
    '4.html': pageOf(4, 5),
  });
  const first = await page.extract();
  assert.equal(first.complete, false);
  const all = await page.extract({ next: { index: numberOf(first.message, 'Next') } });
  assert.deepEqual([all.rows.map(({ Job }) => Job.at(-1)), all.complete], [['1', '2', '3'], true]);
  await page.open(`${site.url}/4.html`);
  const broken = await page.extract({ next: { name: 'Next' } });
  assert.deepEqual([broken.rows.length, broken.complete], [1, false]);
  assert.match(broken.message, /status 404/);
  await assert.rejects(page.extract(), /shows no table/);
});

test('a list that grows by a button has each row once, and no password', async (t) => {
  const { page } = await open(
    t,
    `<input type="password" value="marlinspike9"><ol id="list"><li>Key marlinspike9<li>Row<li>Row</ol>
    <button onclick="list.innerHTML += '<li>Row'; disabled = list.children.length > 4">Load more</button>`,
  );
  const { rows, complete } = await page.extract({ next: { name: 'Load more' } });
  assert.deepEqual([rows.length, complete], [5, true]);
  assert.doesNotMatch(rows[0].text, /marlin/);
});

test('a pager of bare numbers is noticed, and followed', async (t) => {
  const sheet = (at) =>
    `<table><tr><th>Order<th>Items${range(3, (i) => `<tr><td>P${at}-${i}<td><a href="#">3</a>`).join('')}</table>
    <p>${range(3, (i) => (i + 1 === at ? `<b>${at}</b>` : `<a href="${i + 1}.html">${i + 1}</a>`)).join(' ')} 9 orders`;
  const { page } = await open(t, {
    'index.html': sheet(1),
    '1.html': sheet(1),
    '2.html': sheet(2),
    '3.html': sheet(3),
  });
  const first = await page.extract();
  assert.equal(first.complete, false);
  const all = await page.extract({ next: { index: numberOf(first.message, '2 as next') } });
  assert.deepEqual([all.complete, all.rows.length, all.rows.at(-1).Order], [true, 9, 'P3-2']);
});
