import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { serve } from './support/site.mjs';
import { BINARY, ROOT, start } from './support/skiff.mjs';

/** Follows a link on an engine that withholds the answers to the commands that hold a word. */
async function follow(t, withheld) {
  const engine = `exec:'${process.execPath}' '${join(ROOT, 'test/support/slow-engine.mjs')}' '${BINARY}' ${withheld}`;
  const site = await serve(t, {
    'index.html': '<title>Cart</title><a href="paid.html">Pay</a>',
    'paid.html': `<title>Receipt</title><p>Thank you</p><script>history.replaceState(0, '', 'order-7')</script>`,
  });
  const skiff = await start({ engine });
  t.after(() => skiff.close());
  return (await skiff.open(site.url)).click({ name: 'Pay' }, { timeoutMs: 3000 });
}

test('a new page that is too slow to say again where it is keeps the title and address that it gave', async (t) => {
  const { title, url, diff } = await follow(t, 'heading');
  assert.deepEqual([title, new URL(url).pathname, diff], ['Receipt', '/order-7', '+ Thank you']);
});

test('a new page that cannot be read in time does not pass for an empty one', async (t) => {
  // Only a reading for the caller is marked as told.
  const { title, changed, diff } = await follow(t, 'told');
  assert.deepEqual([title, changed, diff], ['Receipt', true, '+ (more came, but could not be read: look at the page)']);
});
