import assert from 'node:assert/strict';
import { test } from 'node:test';
import { numberOf, open } from './support/skiff.mjs';

const times = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join('');
const section = (name, more = '') =>
  `<section><h2>${name}</h2>${times(400, (i) => `<p><b>${name}</b> clause ${i}</p>`)}${more}</section>`;
const BANNER = '<p style="position: fixed; top: 0; right: 0"><a href=#agreed>Allow biscuits</a></p>';
const RULES = `<h1>Rules</h1><p id=state>Draft</p><button onclick="this.after(' Noted')">Note</button>
  ${section('Mooring')}${section('Fuel', BANNER)}${section('Tides', '<div>Unsigned<p id=toast hidden style="position: fixed; top: 90px">Expired</p></div>')}<button>Sign</button>`;

async function firstLook(t, page = RULES, way = 'open') {
  const files = { 'index.html': '<a href=rules.html>Rules</a>', 'rules.html': page };
  const opened = await open(t, files, { brief: true });
  const url = await opened.page.eval('document.links[0].href');
  return { ...opened, look: await (way === 'open' ? opened.page.open(url) : opened.page.click({ name: 'Rules' })) };
}

for (const way of ['open', 'click'])
  test(`after ${way}, a large page's first look leaves what is far unread, and loses none of it`, async (t) => {
    const { page, look } = await firstLook(t, RULES, way);
    assert.match(look.brief, /\n# Rules\nDraft\n\[\d+ button\]Note\n## Mooring\nMooring clause 0\n/);
    assert.match(look.brief, /\[cut: about 5\d{3} characters; look --within "Fuel"\]\n\[\d+\]Allow biscuits\n/);
    assert.match(look.brief, /\[cut: about \d+ characters; look --within "Tides"\]\n\[\d+ button\]Sign$/);
    if (way === 'click') assert.match(look.diff, /\+ ## Fuel\n\+ \[cut: page.look has more here\]\n/);

    await page.eval(`state.textContent = 'Final', toast.hidden = false`);
    const noted = await page.click(numberOf(look.brief, 'Note'));
    assert.equal(noted.meanwhile, '- Draft\n+ Final\n+ Expired');
    assert.match(noted.diff, /\+ .*Noted$/);
    await page.eval(`state.textContent = 'Void', toast.hidden = true`);
    assert.match((await page.scroll({ deltaY: 5 })).brief, /^ok\nmeanwhile:\n- Final\n- Expired\n\+ Void$/);
    assert.match((await page.look({ within: { text: 'Fuel' } })).outline, /Fuel clause 0\n[\s\S]*Fuel clause 399/);
    const scrolled = await page.scroll({ target: { index: numberOf(look.brief, 'Sign') } });
    assert.match(scrolled.brief, /^ok\n\+ Tides clause \d+\n[\s\S]*Tides clause 399\nUnsigned$/);
  });

test('a password far down is masked where the top of the page repeats it', async (t) => {
  const fields = times(50, (i) => `<p><input aria-label="Berth ${i}">`);
  const hidden = `${fields}<p><input type=password value=tiger-lily-7>
    <div><template shadowrootmode=open><input type=password value=otter-pond-9></template></div>
    <p><iframe srcdoc="<input type=password value=heron-reed-3>"></iframe>${fields}`;
  const top = '<p>Yours are tiger-lily-7, otter-pond-9 and heron-reed-3</p>';
  const { look } = await firstLook(t, top + section('A') + section('B', hidden) + section('C'));
  assert.match(look.brief, /Yours are [\s\S]*about \d+ characters/);
  assert.doesNotMatch(look.brief, /tiger|otter|heron/);
});

test('a row of a long list is found by its text or its label', async (t) => {
  const row = (i) =>
    `<tr aria-label="Berth ${i}"><td><b>Yacht</b> ${i}<td>Boat ${i}<td><button onclick="out.textContent = 'Paid ${i}'">Pay</button>`;
  const { page } = await open(t, `<p id=out></p><table>${times(300, row)}</table>`);
  for (const [within, paid] of [
    [{ text: 'yacht 27' }, 27],
    [{ name: 'Berth 131' }, 131],
    [{ role: 'row', name: 'Boat 299' }, 299],
  ])
    assert.match((await page.click({ name: 'Pay', within })).diff, new RegExp(`\\+ Paid ${paid}$`));
});
