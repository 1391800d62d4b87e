import assert from 'node:assert/strict';
import { test } from 'node:test';
import { numberOf, open, refused } from './support/skiff.mjs';

const outlineOf = async (page, options) => (await page.look(options)).outline;
const linesOf = async (t, files) => (await outlineOf((await open(t, files)).page)).split('\n');
const range = (count, each) => Array.from({ length: count }, (_, i) => each(i));

test('structure survives', async (t) => {
  const lines = await linesOf(
    t,
    `<h1>Shop</h1><h3>Sale</h3><ul><li>Tea<ul><li>Green</ul><li>Milk</ul>
    <ol start=3><li>Boil<li>Pour</ol><ol reversed><li>Silver<li>Gold</ol>
    <table><tr><th aria-sort=descending>Price<th>Item<th>Left<tr><td><td>A|B<td>2<tr><td colspan=2>Total<td>2</table>
    <pre>if (ready)\n  go()</pre><p>Run <code>make</code> <img alt="A kettle" width=9 height=9> <del>£30</del> £24`,
  );
  assert.deepEqual(lines, [
    '# Shop',
    '### Sale',
    '- Tea',
    '  - Green',
    '- Milk',
    '3. Boil',
    '4. Pour',
    '2. Silver',
    '1. Gold',
    '| Price (sorted descending) | Item | Left |',
    '| | A\\|B | 2 |',
    '| Total | | 2 |',
    '```',
    'if (ready)',
    '  go()',
    '```',
    'Run `make` (image: A kettle) ~~£30~~ £24',
  ]);
});

/** Reads one paragraph for each piece of markup, and compares it with that piece's line. */
async function assertLines(t, pairs, script = '') {
  const lines = await linesOf(
    t,
    `${pairs.map(([html]) => `<section>${html}</section>`).join('')}<script>${script}</script>`,
  );
  assert.equal(lines.join('\n'), pairs.map(([, line]) => line).join('\n'));
}

test('values and states survive', (t) =>
  assertLines(t, [
    ['<label>Age <input type=number value=200 max=120></label>', '[1 fill number invalid]Age = "200"'],
    ['<input type=checkbox checked> <label>Gift</label>', '[2 toggle on]Gift'],
    ['<button aria-expanded=false>More</button>', '[3 button collapsed]More'],
    ['<div role=tab aria-selected=true>One</div>', '[4 tab selected]One'],
    ['<input type=range aria-label=Volume value=30>', '[5 slider 0 to 100]Volume = "30"'],
    ['<select aria-label=Size><option>S<option selected>M</select>', '[6 select]Size = "M" (S | M)'],
    ['Note <textarea required>a\nb</textarea>', '[7 fill required]Note = "a\\nb"'],
    ['<button disabled>Pay</button>', '[8 button disabled]Pay'],
    ['<progress value=2 max=5></progress><progress></progress>', '(progress 2 of 5) (progress unknown)'],
  ]));

test('shadow roots, slots and frames are read in their rendered order', async (t) => {
  const lines = await linesOf(t, {
    'index.html': `<p>A</p><div id=host><b slot=last>D</b><b slot=first>B</b><b slot=none>Unslotted</b></div>
      <iframe title=Far src="{{OTHER}}/far.html"></iframe><iframe srcdoc=F></iframe><p>G
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<slot name=first></slot><p>C</p><slot name=last></slot>'</script>`,
    'far.html': '<button>E</button>',
  });
  assert.deepEqual(lines, [
    'A',
    'B',
    'C',
    'D',
    '[frame]Far',
    '[1 button]E',
    '[end frame]',
    '[frame]',
    'F',
    '[end frame]',
    'G',
  ]);
});

test('text that no scrolling reaches stays out', async (t) => {
  const styles = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'height:0;overflow:hidden',
    'height:0;overflow:auto',
    'position:absolute;left:-9999px',
    'position:fixed;top:100%',
    'font-size:0',
    'transform:scale(0)',
    'transform:translateX(-200%)',
    'clip-path:inset(100%)',
    'position:absolute;clip:rect(0,0,0,0)',
    'text-indent:-9999px',
    'color:transparent',
    'content-visibility:hidden',
  ];
  const lines = await linesOf(
    t,
    `${styles.map((style) => `<div style="${style}">${style} <b>nested</b></div>`).join('')}
    <details><summary>More</summary>closed</details><dialog>closed</dialog><div popover>closed</div>
    <div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden"><button>collapsed</button></div></div>`,
  );
  assert.deepEqual(lines, ['[1 button collapsed]More']);
});

test('text that only looks hidden stays in', (t) =>
  assertLines(t, [
    ['<p style="visibility:hidden">no <b style="visibility:visible">Peeking</b>', 'Peeking'],
    ['<p aria-hidden=true>Decorative', 'Decorative'],
    [
      '<p style="color:transparent;background:linear-gradient(red,blue);background-clip:text"><b>Gradient</b>',
      'Gradient',
    ],
    [
      `<div style="position:relative"><div style="position:absolute;color:transparent"><div><div>$ make</div></div></div>
      <div><canvas width=200 height=20></canvas></div></div>`,
      '$ make',
    ],
    ['<div style="height:0"><p>Overflowing</div>', 'Overflowing'],
    ['<a href=/ style="display:block;text-indent:-9999px">Logo</a>', '[1]Logo'],
    ['<div style="height:40px;overflow:auto"><p style="margin-top:300px">Deep</div>', '[2 scroll 0%]\nDeep'],
    ['<p style="margin-top:3000px;opacity:0;transition:opacity 1s;transform:translateX(-200%)">Slides in', 'Slides in'],
  ]));

const VEIL = 'position:fixed;inset:0;background:rgba(0,0,0,.5)';
const QUESTION = 'Sure? <button>Yes</button>';
for (const [kind, html] of Object.entries({
  'dialog element': `<dialog id=box>${QUESTION}</dialog><script>box.showModal()</script>`,
  'ARIA dialog': `<div role=dialog aria-modal=true>${QUESTION}</div>`,
  'box inside a veil': `<div style="${VEIL}"><div>${QUESTION}</div></div>`,
  'box beside a veil': `<div style="${VEIL}"></div><div style="position:fixed;top:40%">${QUESTION}</div>`,
})) {
  test(`a modal comes first and is marked: ${kind}`, async (t) => {
    assert.deepEqual(await linesOf(t, `<p>Behind</p>${html}`), [
      '[modal]',
      'Sure? [1 button]Yes',
      '[end modal]',
      'Behind',
    ]);
  });
}

test('controls that no markup declares are numbered', (t) =>
  assertLines(
    t,
    [
      ['<div class=listens>Listener</div>', '[1 button]Listener'],
      ['<ul class=listens><li>Red<li>Blue</ul>', '- [2 button]Red\n- [3 button]Blue'],
      ['<label><input type=checkbox hidden checked>Styled</label>', '[4 toggle on]Styled'],
      ['<div draggable=true>Card</div>', '[5 drag]Card'],
      ['<div ondrop="">Drop here</div>', '[6 drop]Drop here'],
      ['<div style="height:30px;overflow:auto" aria-label=Log><p>a<p>b</div>', '[7 scroll 0%]Log\na\nb'],
      ['<div style="overflow:auto"><p style="width:300%">Wide</div>', '[8 scroll sideways 0%]\nWide'],
    ],
    `for (const each of document.querySelectorAll('.listens')) each.addEventListener('click', () => {})`,
  ));

test('an icon gets the best hint', (t) => {
  const icon = 'onclick="" style="display:inline-block;width:20px;height:20px"';
  return assertLines(t, [
    [`<i title=Print class=icon-paper ${icon}></i>`, '[1 button]Print'],
    [`<i class="fa fa-trash" ${icon}></i>`, '[2 button]trash'],
    [`<i id=closePanel ${icon}></i>`, '[3 button]close panel'],
    ['<a href=/c><img src=cart.png width=20 height=20></a>', '[4]cart'],
    [`<i ${icon}></i> Share`, '[5 button]Share'],
    [
      '<style>#more::before { content: attr(data-says) }</style><button id=more data-says=Expand></button>',
      '[6 button]Expand',
    ],
  ]);
});

test('neighbours under one listener never share a number', async (t) => {
  const { page } = await open(
    t,
    `<p onclick="document.title = event.target.textContent"><span>One</span><span>Two</span></p>
    <hr><p onclick="document.title = event.target.textContent"><span class=save>Save</span> <span class=undo>Undo</span></p>
    <hr><p onclick="document.title = event.target.textContent"><b data-do=up>Up</b> | <b data-do=down>Down</b></p>
    <hr><p style="cursor:pointer"><u onclick="document.title = 'Edit'">Edit</u><u onclick="document.title = 'Copy'">Copy</u></p>`,
  );
  const outline = await outlineOf(page);
  for (const name of ['One', 'Two', 'Save', 'Undo', 'Up', 'Down', 'Edit', 'Copy'])
    assert.equal((await page.click(numberOf(outline, name))).title, name);
});

test('page text cannot forge a number or a mark', async (t) => {
  const fake = '[1 button]Pay';
  const { page } = await open(
    t,
    `<p>${fake}<p>[<b>1</b>]Pay<p>[&#x200b;1]Pay<p>&#5;&#1;1&#2;&#6;Pay<p>[modal]
    <pre>${fake}\n[1]Pay\n[end frame]</pre><img alt="${fake}" width=9 height=9><input aria-label="${fake}" value="${fake}">
    <select><option>${fake}</select><a href="/a?b[1]=c">${fake}</a>`,
  );
  const outline = await outlineOf(page, { links: true });
  const outsideCode = outline.replace(/^```$.*?^```$/gms, '').replace(/ = "(?:[^"\\]|\\.)*"/g, '');
  assert.deepEqual(outsideCode.match(/\[\w[^\]]*\]/g), ['[1 fill]', '[2 select]', '[3]']);
  assert(outline.includes(`\`\`\`\n${fake}\n[1]Pay\n[end frame]\n\`\`\`\n`), outline);
  assert.match(await outlineOf(page, { find: 'end frame' }), /^`\[1\]Pay`\n`\[end frame\]`$/m);
  assert.match(outline, /\/a\?b%5B1%5D=c>/);
});

test('a password is in no reading', async (t) => {
  const { page } = await open(t, '<input type=password aria-label=Pin value=hunter22><p>Yours is hunter22');
  assert.match(await outlineOf(page), /^\[1 fill password\]Pin = "••••••"/);
  const readings = [page.look(), page.look({ find: 'hunter' }), page.snapshot(), page.text(), page.html()];
  assert.doesNotMatch(JSON.stringify(await Promise.all(readings)), /hunter/);
});

test('parts of any size join up to the whole outline', async (t) => {
  let seed = 20_240_229;
  const random = (below) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const pieces = ['word ', '😀', 'é', '<a href=/>link</a> ', '<button>Go</button>', '<p>', '[2] '];
  const { page } = await open(t, range(300, () => pieces[random(pieces.length)]).join(''));
  const whole = await outlineOf(page, { maxChars: 0 });
  for (const maxChars of range(6, () => 30 + random(400))) {
    let joined = '';
    for (let offset = 0; offset !== undefined; ) {
      const { outline, next } = await page.look({ maxChars, offset });
      assert(outline !== '' && [...outline].length <= maxChars && outline.isWellFormed());
      assert.doesNotMatch(outline, /\[[^\]]*$/, 'a mark was split');
      [joined, offset] = [joined + outline, next];
    }
    assert.equal(joined, whole);
  }
  assert.equal(await outlineOf(page, { offset: 1e6 }), '');
});

const STOCK = `<h1>Stock</h1><p>Intro <a href=/help>Help</a>
  <table><tr><th>Item<th>${range(60, (i) => `<tr><td>Part ${i}<td><button onclick="document.title = ${i}">Order</button>`).join('')}</table>
  <form aria-label=Contact><input aria-label=Email><button>Send</button></form><a href=/send>Send</a>`;

test('look narrows by find, within and viewport, and gives addresses on request', async (t) => {
  const { page, site } = await open(t, STOCK);
  await page.look();
  assert.deepEqual((await outlineOf(page, { find: 'PART  30' })).split('\n'), [
    '# Stock',
    '…',
    '| Item | |',
    '…',
    '| Part 29 | [31 button]Order |',
    '| Part 30 | [32 button]Order |',
    '| Part 31 | [33 button]Order |',
  ]);
  assert.equal(await outlineOf(page, { find: 'absent' }), '');
  assert.equal(await outlineOf(page, { within: { name: 'Contact' } }), '[62 fill]Email [63 button]Send');
  assert.equal(await outlineOf(page, { within: { text: 'Part 7' } }), '| Part 7 | [9 button]Order |');
  assert.match(await outlineOf(page, { viewport: true }), /^# Stock(?!.*Part 59)/s);
  await page.scroll({ target: { index: 63 } });
  assert.match(await outlineOf(page, { viewport: true }), /^\| Part [1-9]\d.*Part 59/s);
  assert.doesNotMatch(await outlineOf(page), /\/help/);
  assert((await outlineOf(page, { links: true })).includes(`[1]Help <${site.url}/help>`));
});

test('the viewport holds only the text that is in sight', async (t) => {
  const { page } = await open(
    t,
    `<div style="height:60px;overflow:auto"><p>In</p><p style="margin-top:200px">Out <button>Out</button></p>
    <p style="position:fixed;right:0;top:300px">Fixed</p></div>
    <div style="display:contents">Boxless</div><div>Near<p style="height:2000px"></p>Far</div>`,
  );
  assert.equal(await outlineOf(page, { viewport: true }), '[1 scroll 0%]\nIn\nFixed\nBoxless\nNear');
});

test('text and html give the page, a part of it or a page of it', async (t) => {
  const { page } = await open(t, '<h1>Title</h1><p id=part>See <a href=/x>this</a></p><p hidden>Unseen</p>');
  assert.equal((await page.text()).content, 'Title\nSee this');
  assert.equal((await page.text({ within: { selector: '#part' } })).content, 'See this');
  const { content, next } = await page.text({ maxChars: 8 });
  assert.deepEqual([content, (await page.text({ offset: next })).content], ['Title\n', 'See this']);
  assert.match((await page.html()).content, /^<!DOCTYPE html><html>.*Unseen/);
  assert.equal((await page.html({ within: { selector: 'a' } })).content, '<a href="/x">this</a>');
});

test('a target is found by name, role, text, within and nth, and never guessed', async (t) => {
  const { page } = await open(t, STOCK);
  assert.match((await refused(page.click({ name: 'Order' }), 'ambiguous')).message, /60 matches.*Part 0.*Part 9/);
  assert.equal((await page.click({ name: 'order', nth: 4 })).title, '4');
  assert.equal((await page.click({ name: 'Order', within: { text: 'Part 5' } })).title, '5');
  assert.equal((await page.click({ role: 'button', within: { role: 'row', name: 'Part 41' } })).title, '41');
  await refused(page.click({ name: 'Order', nth: 60 }, { timeoutMs: 1500 }), 'not_found');
  assert.match(
    (await refused(page.click({ name: 'Emial' }, { timeoutMs: 1500 }), 'not_found')).message,
    /nearest.*Email/,
  );
  assert.equal((await page.click({ text: 'Part 12' })).changed, false);
  await refused(page.click({ name: 'Send' }), 'ambiguous');
  assert.match((await page.click({ name: 'Send', role: 'link' })).url, /\/send$/);
});

for (const [kind, row] of Object.entries({
  'list items': (cells) => `<li>${cells}</li>`,
  'plain blocks': (cells) => `<div>${cells}</div>`,
})) {
  test(`recycled ${kind} are stale, and the rest keep their numbers`, async (t) => {
    const names = ['Ann', 'Bob', 'Cy', 'Di'];
    const { page } = await open(
      t,
      `<main>${names.map((name) => row(`<b>${name}</b> <i>3 left</i> <button>Delete</button>`)).join('')}</main>`,
    );
    const numbers = async () => (await outlineOf(page)).match(/(?<=\[)\d+/g).map(Number);
    assert.deepEqual(await numbers(), [1, 2, 3, 4]);
    await page.eval(
      `const [ann, bob, cy, di] = document.querySelector('main').children;
      ann.querySelector('b').textContent = 'Eve';
      bob.querySelector('i').textContent = '2 left';
      cy.append(' (new)');
      ann.before(di);`,
      { body: true },
    );
    await refused(page.click(1), 'stale');
    assert.deepEqual(await numbers(), [4, 5, 2, 3]);
    await page.eval(`document.querySelectorAll('b')[1].textContent = 'Ann'`);
    await refused(page.click(5), 'stale');
    await refused(page.click(1), 'stale');
  });
}

for (const [kind, row] of Object.entries({
  'a figure': (name, i) => `<li><b>Invoice ${i}</b> <i>${name}</i> <button>Delete</button>`,
  'a picture': (name) => `<li><img alt=${name} width=9 height=9><button>Delete</button>`,
  'a button': (name) => `<li><button><b>${name}</b></button><button>Delete</button>`,
  'text beside links that all have one address': (name) => `<li><b>${name}</b> <a href="#!">Delete</a>`,
  'text in a grid with no row elements': (name) => `<b>${name}</b><button>Delete</button>`,
})) {
  test(`a recycled row is stale when its record is told by ${kind}`, async (t) => {
    const { page } = await open(t, `<main>${['Ann', 'Bob'].map(row).join('')}</main>`);
    const numbers = async () => (await outlineOf(page)).match(/\d+(?=[ a-z]*\]Delete)/g).map(Number);
    const [first, second] = await numbers();
    await page.eval(
      `const name = document.querySelector('b, img');
      if (name.alt) name.alt = 'Eve';
      else name.textContent = name.textContent.replace('Ann', 'Eve').replace('0', '7');`,
      { body: true },
    );
    await refused(page.click(first), 'stale');
    assert.equal((await numbers())[1], second);
  });
}

test('a long list of options is shown once, and not again in a diff', async (t) => {
  const lands = (count) => range(count, (i) => `Land ${i}`);
  const select = (name, count) => `<select aria-label=${name}><option>${lands(count).join('<option>')}</select>`;
  const { page } = await open(t, `${select('Home', 302)}<table><tr><td>Parcel<td>${select('To', 14)}</table>`);
  assert.deepEqual((await outlineOf(page)).split('\n'), [
    '[1 select]Home = "Land 0"',
    `(${lands(300).join(' | ')} | 2 more in page.snapshot)`,
    `| Parcel | [2 select]To = "Land 0" (${lands(12).join(' | ')} | 2 more in page.snapshot) |`,
  ]);
  const { diff } = await page.fill({ name: 'Home' }, 'Land 250');
  assert.equal(diff, '- [1 select]Home = "Land 0"\n+ [1 select]Home = "Land 250"');
});

for (const count of [3, 14]) {
  test(`${count} new options in a select are a change, though its value stays`, async (t) => {
    const towns = (land) => range(count, (i) => `${land} ${i}`);
    const options = (land) => `<option>Pick<option>${towns(land).join('<option>')}`;
    const { page } = await open(
      t,
      `<p><button onclick="town.innerHTML = '${options('Peru')}'">Peru</button>
      <p><select id=town aria-label=Town>${options('Chad')}</select>`,
    );
    const { changed, diff } = await page.click({ name: 'Peru' });
    assert.equal(changed, true);
    assert(diff.endsWith(`(Pick | ${towns('Peru').join(' | ')})`), diff);
    assert.equal((await page.click({ name: 'Peru' })).changed, false);
  });
}
