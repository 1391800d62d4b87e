// Second variations of the folders in cases/ that are about reaching the right target.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';
import { numberOf, refused } from './support/skiff.mjs';

test('covered-target', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<button onclick="log.push('pay')"
      onpointerenter="if (!log.length) trap.hidden = false">Pay now</button>
    <a id=trap hidden href=#advert aria-label=Advert style="position:fixed;inset:0;opacity:0"></a>`,
  );
  const pay = await at('Pay now');
  await refused(page.click(pay), 'covered');
  assert.equal(await page.eval('location.hash'), '');
  await page.eval(`log.push('cleared'), trap.remove()`);
  await page.click(pay);
  await logged('cleared', 'pay');
});

test('disabled-control', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<fieldset id=set disabled><legend><button onclick="set.disabled = false">Unlock</button></legend>
      <input aria-label=Sum><button onclick="log.push('wire')"><b>Wire</b></button></fieldset>
    <div aria-disabled=true role=group><span role=button onclick="log.push('void')">Void</span></div>
    <div id=side><button onclick="log.push('side')">Archive</button></div>`,
  );
  const archive = await at('Archive');
  await page.eval('side.inert = true');
  for (const target of [archive, await at('Wire'), await at('Void')]) await refused(page.click(target), 'disabled');
  await refused(page.type(await at('Sum'), '5'), 'disabled');
  assert.equal((await page.click(await at('Unlock'))).changed, true);
  await page.click(await at('Wire'));
  await logged('wire');
});

test('drag-drop', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div id=card style="width:90px;cursor:grab;touch-action:none">Ace</div><div style="height:1500px"></div>
    <section id=pile aria-label="Discard pile" style="height:90px">Pile</section>
    <script>
      card.onpointerdown = (down) => card.setPointerCapture(down.pointerId);
      card.onpointerup = ({ x, y }) => {
        log.push(document.elementFromPoint(x, y).id);
        pile.append(' holds the ace');
      };
    </script>`,
  );
  assert.match((await page.drag(await at('Ace'), { selector: '#pile' })).diff, /holds the ace/);
  await logged('pile');
});

test('hidden-checkbox', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<style>input { position:absolute; left:-9999px } i { display:inline-block; width:14px; height:14px; border:1px solid }</style>
    <form onchange="log.push(event.target.value)">
      <label><input type=checkbox value=terms><i></i>Accept <a href=#terms>the very long terms and conditions of sale</a></label>
      <input type=radio name=r id=air value=air style="left:auto;clip:rect(0 0 0 0)"><label for=air>By air</label></form>`,
  );
  assert.equal((await page.click(await at('Accept'))).changed, true);
  assert.equal((await page.click(await at('By air'))).changed, true);
  await logged('terms', 'air');
  assert.equal(await page.eval('location.hash'), '');
});

test('hover-menu', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div id=menu style="width:200px"><span>Account</span></div>
    <script>
      let timer;
      menu.addEventListener('mouseenter', () => (timer = setTimeout(() => menu.insertAdjacentHTML('beforeend',
        '<p><button onclick="log.push(1)">Sign out</button>'), 300)));
      menu.addEventListener('mouseleave', () => (clearTimeout(timer), menu.querySelector('p')?.remove()));
    </script>`,
  );
  const { diff } = await page.hover(await at('Account'));
  await page.click(numberOf(diff, 'Sign out'));
  await logged(1);
});

test('listener-only', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<ul id=list><li data-id=a>Oslo<li data-id=b>Riga</ul><p><span id=pin>Pin it</span>
    <script>
      list.addEventListener('click', ({ target }) => log.push(target.dataset.id));
      pin.addEventListener('pointerup', { handleEvent: () => log.push('pin') });
    </script>`,
  );
  await page.click(await at('Riga'));
  await page.click(await at('Pin it'));
  await logged('b', 'pin');
});

test('moving-target', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div id=gap></div><div onclick="log.push(event.target.textContent)">
    <p><button>Erase</button><p><button>Save</button><p><button>Share</button></div>
    <script>
      function grow(height) {
        gap.style.height = height + 'px';
        if (height < 300) setTimeout(grow, 40, height + 20);
      }
    </script>`,
  );
  const save = await at('Save');
  await page.eval('grow(0)');
  await page.click(save);
  await logged('Save');
});

test('a target that moves between press and release gets its click, once', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div id=gap></div><div onmousedown="gap.style.height = gap.offsetHeight + 60 + 'px'" onclick="log.push(event.target.id)">
    <p style="height:200px">Form<p><button id=save>Save</button><p><input id=wrap type=checkbox aria-label=Wrap></div>`,
  );
  await page.click(await at('Save'));
  await page.click(await at('Wrap'));
  await logged('save', 'wrap');
  assert.equal(await page.eval('wrap.checked'), true);
});

test('nested-scroll', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<style>* { scroll-behavior:smooth }</style><div style="height:900px"></div>
    <div style="height:150px;width:400px;overflow:auto"><div style="height:600px"></div>
      <div style="overflow-x:auto;white-space:nowrap" onclick="log.push(event.target.textContent)">
      ${Array.from({ length: 40 }, (_, seat) => `<button>Seat ${seat}.</button>`).join('')}</div></div>`,
  );
  for (const seat of ['Seat 37.', 'Seat 1.']) await page.click(await at(seat));
  await logged('Seat 37.', 'Seat 1.');
});

test('off-centre-target', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<svg width=300 height=300 onclick="log.push(event.target.id)">
      <circle id=ring role=button aria-label="Outer ring" cx=150 cy=150 r=120 fill=none stroke=red stroke-width=5 /></svg>
    <button style="width:500px;height:4px;padding:0;border:0;rotate:37deg;overflow:hidden" onclick="log.push('needle')">Needle</button>`,
  );
  await page.click(await at('Outer ring'));
  await page.click(await at('Needle'));
  await logged('ring', 'needle');
});

test('stale-index', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div><span id=who>Invoice Baker</span> <button onclick="log.push(who.textContent)">Cancel</button></div>
    <div><span>Invoice Cole</span> <button>Pay</button></div>`,
  );
  const cancel = await at('Cancel');
  await page.eval(`who.firstChild.data = 'Invoice Adams'`);
  await refused(page.click(cancel), 'stale');
  await page.click(await at('Cancel'));
  await logged('Invoice Adams');
});

test('sticky-header', async (t) => {
  const { page, at, logged } = await stage(
    t,
    `<div id=pane style="height:400px;overflow:auto" onclick="log.push(event.target.textContent)">
      <div style="position:sticky;top:0;height:230px;background:tan">Filters</div>
      <div style="height:700px"></div><button>Approve</button><div style="height:700px"></div>
      <div style="position:sticky;bottom:0;height:90px;background:tan">Totals</div></div>`,
  );
  await page.click(await at('Approve'));
  await logged('Approve');
});

test('choices and commands under a distant listener are numbered, with their state', async (t) => {
  const { page, at, look } = await stage(
    t,
    `<div><div data-value=pe class="choice active">Peru</div><div data-value=ml class=choice>Mali</div></div>
    <table onclick="event.target.matches('.del') && event.target.closest('tr').remove()">
      <tr><td width=400>Ann<td><span class=del>Drop Ann</span><tr><td>Bob<td><span class=del>Drop Bob</span></table>
    <script>
      document.addEventListener('click', ({ target }) => {
        if (target.dataset.value) for (const each of target.parentNode.children) each.classList.toggle('active', each === target);
      });
    </script>`,
  );
  assert.match((await page.click(await at('Mali'))).diff, /\+ .*selected\]Mali/);
  await page.click(await at('Drop Ann'));
  assert.doesNotMatch(await look(), /Ann/);
});

test('recycled rows are read in the order that they show in', async (t) => {
  const row = (n) => `<div style="position:absolute;transform:translateY(${n * 30}px)">Order ${n}</div>`;
  const { look } = await stage(t, `<div style="position:relative">${[3, 1, 2].map(row).join(' ')}</div>`);
  assert.equal(await look(), 'Order 1\nOrder 2\nOrder 3');
});

test('a control in a scaled frame is hit', async (t) => {
  const { page } = await stage(
    t,
    '<iframe src=inner.html style="width:600px;height:400px;transform:scale(.4)"></iframe>',
    {
      'inner.html': `<button style="margin:300px 0 0 480px" onclick="this.after('Hit')">Far</button>`,
    },
  );
  assert.match((await page.click({ name: 'Far' })).diff, /Hit/);
});

test('a control that another fills from within names that one', async (t) => {
  const { page } = await stage(
    t,
    `<div onclick=0 tabindex=0 style="position: relative; width: 200px; cursor: pointer">Pane
    <button style="position: absolute; inset: 0; border-radius: 0" onclick="this.after('Pressed')">Inner</button></div>`,
  );
  const { message } = await refused(page.click({ name: 'Pane' }), 'covered');
  assert.match(message, /would land on \[\d+ button\]Inner\. Act on that/);
});
