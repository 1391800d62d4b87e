// Typing at the caret, terminals, long text, comboboxes that pages build themselves, and drags.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stage } from './support/acting.mjs';
import { refused } from './support/skiff.mjs';

test('text goes in at the caret or at the end, and never to a focus that takes none', async (t) => {
  const { page, logged } = await stage(
    t,
    `<input id=mail type=email aria-label=Mail value=ada@example><button onclick="log.push('pressed')">Go</button>
    <input type=password aria-label=Key>`,
  );
  await refused(page.type(null, 'a b'), 'not_editable');
  await page.fill({ name: 'Mail' }, '.org', { append: true });
  await page.key('Home');
  assert.equal((await page.type(null, 'lady.')).message, undefined);
  assert.equal(await page.eval('mail.value'), 'lady.ada@example.org');
  await page.key('Tab');
  await refused(page.type(null, ' '), 'not_editable');
  await logged();
  await page.key('Tab');
  await page.type(null, 'pw1');
  const { script } = await page.script();
  assert.match(script, /page\.type\(null, "lady\."\).*page\.type\(null, fromEnv/s);
});

test('a terminal gets each key once, and no "select all"; a painted editor is replaced and read back', async (t) => {
  const pane = (id) => `<div style="position:relative;width:400px;height:90px"><pre id=${id}Text>$</pre>
    <textarea id=${id} aria-label=${id} style="position:absolute;top:0;width:1px;height:9px;opacity:0"></textarea></div>`;
  const { page, logged } = await stage(
    t,
    `${pane('shell')}${pane('code')}<script>
      shell.onkeydown = (event) => (event.preventDefault(), log.push((event.ctrlKey ? '^' : '') + event.key));
      var model = 'old', all = false;
      const put = (text) => ((codeText.textContent = model = (all ? '' : model) + text), (all = false));
      code.onkeydown = (event) => {
        if (event.ctrlKey || event.metaKey) all = event.key === 'a';
        else put({ Enter: '\\n  ', '{': '{}' }[event.key] ?? event.key);
        event.preventDefault();
      };
      code.onpaste = (event) => (event.preventDefault(), put(event.clipboardData.getData('text/plain').replace('!', '')));
      code.oncopy = (event) => (event.preventDefault(), event.clipboardData.setData('text/plain', model));
    </script>`,
  );
  await page.fill({ name: 'shell' }, 'ls');
  await page.type(null, '\n');
  await logged('l', 's', 'Enter');
  assert.equal((await page.type({ name: 'code' }, 'a {\nb\n}')).value, undefined);
  await page.fill({ name: 'code' }, ' c', { append: true });
  assert.equal(await page.eval('model'), 'a {\nb\n} c');
  assert.equal((await page.fill({ name: 'code' }, 'no!')).value, 'no');
});

test('an editor hears of inserted text by textInput, once', async (t) => {
  const { page, logged } = await stage(
    t,
    `<div id=body contenteditable aria-label=Body>old</div>
    <script>body.addEventListener('textInput', (event) => log.push(event.data))</script>`,
  );
  await page.fill({ name: 'Body' }, 'New');
  await page.type(null, 'er');
  await logged('New', 'e', 'r');
});

test('long text is real keys, and none goes astray when the page moves the focus', async (t) => {
  const { page, logged } = await stage(
    t,
    `<textarea id=note aria-label=Note></textarea><button id=send onclick="log.push('sent')">Send</button><script>
      var keys = 0;
      addEventListener('keydown', (event) => (keys += event.isTrusted));
      note.oninput = () => note.value.length === 170 && send.focus();
    </script>`,
  );
  const text = 'Tea for two. '.repeat(20);
  const { message } = await refused(page.type({ name: 'Note' }, text), 'focus_lost');
  assert.match(message, /170 of 260/);
  assert.deepEqual(await page.eval('[note.value, keys]'), [text.slice(0, 170), 170]);
  await logged();
});

const DRAWN_IN_PART = `<label id=size>Size</label>
  <div id=box role=combobox tabindex=0 aria-labelledby=size aria-expanded=false style="width:200px">None</div>
  <div id=list hidden style="position:absolute;width:200px;height:100px;overflow:auto;background:#fff"><div id=rows></div></div>
  <script>
    const names = Array.from({ length: 30 }, (_, i) => 'Size ' + (i + 1)).concat('Huge (rare)', 'Sold out');
    const toggle = (open) => ((list.hidden = !open), (box.ariaExpanded = open), draw());
    function draw() {
      const first = Math.floor(list.scrollTop / 20);
      rows.style = 'box-sizing:border-box;height:' + names.length * 20 + 'px;padding-top:' + first * 20 + 'px';
      rows.innerHTML = names.slice(first, first + 6).map((name) => '<div style=height:20px>' + name + '</div>').join('');
    }
    box.onclick = () => toggle(list.hidden);
    box.onblur = () => toggle(false);
    list.onscroll = draw;
    list.onmousedown = (event) => event.preventDefault();
    list.onclick = ({ target }) => (target.textContent !== 'Sold out' && (box.textContent = target.textContent), toggle(false));
  </script>`;

test('fill scrolls a combobox to its option, and reads the choice back', async (t) => {
  const { page } = await stage(t, DRAWN_IN_PART);
  const size = { name: 'Size' };
  assert.match((await page.fill(size, 'size 23')).diff, /Size = "Size 23"/);
  assert.match((await page.fill(size, 'Size 2')).diff, /Size = "Size 2"/);
  assert.equal((await page.fill(size, 'Huge')).value, 'Huge (rare)');
  assert.match((await refused(page.fill(size, 'Tiny'), 'invalid_value')).message, /"Size 2".*2 more/);
  assert.equal(await page.eval('list.hidden'), true);
  assert.equal((await refused(page.fill(size, 'Sold out'), 'invalid_value')).value.includes('Huge'), true);
});

test('a combobox that only suggests keeps any text', async (t) => {
  const { page, logged } = await stage(
    t,
    `<input id=town role=combobox aria-label=Town aria-controls=list><ul id=list role=listbox></ul><script>
      town.oninput = () => (list.innerHTML = ['York', 'York Beach'].filter((name) => name.startsWith(town.value))
        .map((name) => '<li role=option><b>' + town.value + '</b>' + name.slice(town.value.length)).join(''));
      list.onclick = ({ target }) => (log.push((town.value = target.closest('li').textContent)), list.replaceChildren());
    </script>`,
  );
  const town = { name: 'Town' };
  assert.match((await page.fill(town, 'Yor')).message, /none was chosen/);
  assert.equal((await page.fill(town, 'Leeds')).message, undefined);
  await page.type(null, '!');
  assert.equal(await page.eval('town.value'), 'Leeds!');
  await page.fill(town, 'York');
  await logged('York');
});

test('a drag that arms on its first move follows an offset, and one raw move', async (t) => {
  const { page } = await stage(
    t,
    `<div id=knob style="position:absolute;left:100px;top:100px;width:40px;height:40px">Knob</div><script>
      let grip, armed;
      knob.onmousedown = ({ x, y }) => (grip = [x - knob.offsetLeft, y - knob.offsetTop]);
      onmouseup = () => (grip = armed = undefined);
      onmousemove = ({ x, y }) => armed ? Object.assign(knob.style, { left: x - grip[0] + 'px', top: y - grip[1] + 'px' }) : (armed = grip);
    </script>`,
  );
  const place = () => page.eval('[knob.offsetLeft, knob.offsetTop]');
  await page.drag({ text: 'Knob' }, null, { deltaX: 150, deltaY: -40 });
  assert.deepEqual(await place(), [250, 60]);
  await refused(page.drag({ text: 'Knob' }, null, { deltaY: -400 }), 'invalid_value');
  await page.mouse('down', 260, 70);
  await page.mouse('up', 310, 210);
  assert.deepEqual(await place(), [300, 200]);
});

test('a click lands under CSS zoom, and on an icon that shrinks under the pointer', async (t) => {
  const { page, logged } = await stage(
    t,
    `<style>#pin { display:inline-block; width:16px; height:16px; cursor:pointer }</style>
    <p><span id=pin title=Pin onmousedown="style.width = 0" onclick="log.push('pin')"></span> Harbour</p>
    <div style="zoom:.5;margin:2400px 0 0 600px"><button onclick="log.push('outer')">Outer</button>
    <iframe src=inner.html width=800 height=400></iframe></div>`,
    { 'inner.html': `<button style="margin:120px 0 0 250px" onclick="parent.log.push('inner')">Inner</button>` },
  );
  for (const name of ['Pin', 'Outer', 'Inner']) await page.click({ name });
  await logged('pin', 'outer', 'inner');
});
