// Pages too large to read whole get bounded answers. Nothing here is timed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open } from '../support/skiff.mjs';

const outlineOf = async (page, options) => (await page.look(options)).outline;

test('a page nested too deep is cut, and says so', async (t) => {
  const { skiff, page } = await open(t, `<p>Top</p><div></div><button onclick="this.after('Done')">After</button>`);
  // Chrome's own layout crashes on the deeper page, with or without webskiff.
  const depth = skiff.info.engine === 'chrome' ? 1200 : 5000;
  await page.eval(
    `let at = document.querySelector('div');
    for (let i = 0; i < ${depth}; i++) at = at.appendChild(document.createElement('div'));
    at.append('Bottom')`,
    { body: true },
  );
  assert.equal(await outlineOf(page), 'Top\n[cut: nested more than 1000 deep]\n[1 button]After');
  assert.match((await page.click(1)).diff, /Done/);
  await assert.rejects(page.snapshot(), { kind: 'too_large' });
});

test('a page of a million nodes is cut, and says so', async (t) => {
  const { page } = await open(t, `<button onclick="this.after('Done')">Top</button>`);
  const timeoutMs = 120_000;
  await page.eval(
    `document.body.insertAdjacentHTML('beforeend', ('<div>' + '<p>x</p>'.repeat(1000) + '</div>').repeat(500))`,
    { timeoutMs },
  );
  const { outline, next } = await page.look({ timeoutMs });
  assert(outline.startsWith('[1 button]Top\nx\n') && outline.length <= 20_000 && next > 0);
  assert.match(await outlineOf(page, { find: 'cut:', timeoutMs }), /\[cut: the page goes on past \d+ nodes\]$/);
  const { diff } = await page.click({ selector: 'button' }, { timeoutMs });
  assert.match(diff, /^- [^\n]*Top\n\+ [^\n]*Top Done$/);
});
