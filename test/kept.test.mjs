// A reading that is made from the last one equals one that is made from nothing.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { serve } from './support/site.mjs';
import { ENGINES, start } from './support/skiff.mjs';

const SEED = Number(process.env.KEPT_SEED ?? 1);
const STEPS = Number(process.env.KEPT_STEPS ?? 60);
const files = Object.fromEntries(
  ['index.html', 'restless.js'].map((name) => [name, readFileSync(new URL(`kept/${name}`, import.meta.url), 'utf8')]),
);

for (const [offset, engine] of [undefined, 'chrome'].entries()) {
  test(`random changes leave the kept reading equal to a full one, on ${engine ?? 'the default engine'}`, async (t) => {
    const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1', ...(engine && { WEBSKIFF_ENGINE: engine }) } });
    const page = await skiff.open(`${(await serve(t, files)).url}/`);
    for (let step = 1; step <= STEPS; step++) {
      const seed = SEED * 100_000 + offset * 50_000 + step;
      const changes = await page.eval(`shake(${seed})`);
      const check = async () => {
        if (step % 5 === 0) await page.mouse('move', 30, (seed * 37) % 450);
        if (step % 25 === 0) await page.resize({ width: step % 50 === 0 ? 1280 : 600, height: 720 });
        await page.look({ maxChars: 100 });
      };
      await check().catch((error) => assert.fail(`step ${step}, ${changes}: ${error.message}`));
    }

    // The check can fail: a sheet's rules are swapped by another window's functions, which nothing here hears.
    await page.eval(
      `const { deleteRule, insertRule } = frames[0].CSSStyleSheet.prototype;
      deleteRule.call(document.styleSheets[0], 1);
      insertRule.call(document.styleSheets[0], 'tr:nth-child(30) td { text-decoration: line-through }', 1);`,
      { body: true },
    );
    await assert.rejects(page.look(), /the kept reading has .* where a full one has /);
  });
}

const POINTED = `<!doctype html><style>
  body > * { display: block; height: 40px; margin: 0 } body { margin: 0 } p { display: none }
  #off:hover ~ * .off, #far:hover ~ * .far, #held:active ~ * .held, div:has(b:hover) ~ * .deep { display: block }
</style><div>Plain</div><button id=off disabled>Off</button><label for=far>Label</label><div id=held>Hold</div>
<div><b>Deep</b></div><input id=far>${'<hr>'.repeat(100)}
<section><p class=off>Why off<p class=far>By label<p class=held>Is held<p class=deep>Far in`;

for (const engine of ENGINES) {
  test(`a kept reading follows the pointer to where no event tells of it, on ${engine}`, async (t) => {
    const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1', WEBSKIFF_ENGINE: engine } });
    const page = await skiff.open(`${(await serve(t, { 'index.html': POINTED })).url}/`);
    const shownAfter = async (action, y) => {
      await page.mouse(action, 10, y);
      return (await page.look()).outline.match(/Why off|By label|Is held|Far in/g)?.join();
    };
    for (const [y, shown] of Object.entries({ 50: 'Why off', 90: 'By label', 170: 'Far in' })) {
      assert.equal(await shownAfter('move', 10), undefined);
      assert.equal(await shownAfter('move', Number(y)), shown);
    }
    assert.equal(await shownAfter('down', 130), 'Is held');
    assert.equal(await shownAfter('up', 130), undefined);
  });
}

const LONG = `<!doctype html><style>i { color: red }</style><iframe></iframe><div><input type=password aria-label=Secret value=hunter2-kept></div>
${'<div>Kettle <i>hot</i></div>'.repeat(1100)}<button>Echo</button><p></p>`;

test('a large page is read while the caller thinks', async (t) => {
  const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1' } });
  const page = await skiff.open(`${(await serve(t, { 'index.html': LONG })).url}/`);
  // The page's timer follows ours. Only a reading from before the unheard swap of a rule can differ from a full one.
  await page.eval(
    `await new Promise((done) => setTimeout(done, 200));
    const { deleteRule, insertRule } = frames[0].CSSStyleSheet.prototype;
    deleteRule.call(document.styleSheets[0], 0);
    insertRule.call(document.styleSheets[0], 'i { text-decoration: line-through }');`,
    { body: true },
  );
  await assert.rejects(page.look(), /the kept reading has .* where a full one has /);
});

test('a password stays masked, however far from a change its field is', async (t) => {
  const skiff = await start();
  const page = await skiff.open(`${(await serve(t, { 'index.html': LONG })).url}/`);
  // This takes a reading, and tells the host of no password.
  await skiff.call('page.describe', { browser: page.id, target: { name: 'Echo' } });
  await page.eval(`void (document.querySelector('p').textContent = 'hunter2-kept')`);
  const { outline } = await page.look({ find: 'Echo' });
  assert.match(outline, /Echo\n•+/);
});

test('an action waits for a part that says it is busy, after one that found none', async (t) => {
  const html = `<!doctype html><button>Idle</button><button onclick="list.ariaBusy = true">Load</button><p id=list>Empty</p>`;
  const page = await (await start()).open(`${(await serve(t, { 'index.html': html })).url}/`);
  assert.equal((await page.click({ name: 'Idle' })).pending, undefined);
  assert.equal((await page.click({ name: 'Load' }, { timeoutMs: 500 })).pending, true);
});

const rows = (count, cell) => `<tr><td>Kettle<td>${cell}`.repeat(count);
const CLIPPED =
  '<div style="overflow: hidden; contain: inline-size"><i style="position: relative; left: 300px">Far</i></div>';
const QUERIED = '<div style="container-type: inline-size"><u>Roomy</u></div>';

test('when a column changes, a row that clips or queries its width is read again', async (t) => {
  const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1' } });
  for (const [width, spacer, steps, apart] of [
    ['auto', 'td + td', [500, 500, 100, 500], 120],
    ['1000px', 'td', [10, 10, 900, 10], 120],
    ['1000px', 'td', [10, 10, 900, 10], 40],
  ]) {
    const html = `<!doctype html><style>td { height: 30px } @container (max-width: 250px) { u { visibility: hidden } }</style>
      <table style="width: ${width}"><tr><td><td>${[CLIPPED, QUERIED, 'End'].map((cell) => rows(apart, 'Plain') + rows(1, cell)).join('')}`;
    const page = await skiff.open(`${(await serve(t, { 'index.html': html })).url}/`);
    const shown = [];
    for (const step of steps) {
      await page.eval(`void (document.querySelector('${spacer}').innerHTML = '<div style="width: ${step}px"></div>')`);
      shown.push((await page.look()).outline.match(/Far|Roomy/g)?.join());
    }
    assert.deepEqual(shown, ['Far,Roomy', 'Far,Roomy', undefined, 'Far,Roomy']);
  }
});

test('a class or a fragment restyles parts that lie far from it', async (t) => {
  const part = (n) => `<div id=part${n} class=${n === 60 ? 'late' : 'part'}><p>Part ${n}</p></div>`;
  const html = `<!doctype html><style>.on ~ .late p, .on ${'+ * '.repeat(30)} p, :target p { visibility: hidden }</style>
    ${Array.from({ length: 99 }, (_, n) => part(n)).join('')}`;
  const page = await (await start({ env: { WEBSKIFF_CHECK_READINGS: '1' } })).open(
    `${(await serve(t, { 'index.html': html })).url}/`,
  );
  const hiddenAfter = async (change) => {
    await page.eval(`void (${change})`);
    const { outline } = await page.look();
    return [30, 60, 80, 90].filter((n) => !outline.includes(`Part ${n}`));
  };
  assert.deepEqual(await hiddenAfter('0'), []);
  assert.deepEqual(await hiddenAfter(`part0.classList.add('on')`), [30, 60]);
  assert.deepEqual(await hiddenAfter(`part0.classList.remove('on')`), []);
  assert.deepEqual(await hiddenAfter(`location.hash = 'part80'`), [80]);
  assert.deepEqual(await hiddenAfter(`location.hash = 'part90'`), [90]);
});
