import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { judged, scriptAt, user } from '../support/flow-user.mjs';
import { type, use } from '../support/model.mjs';
import { ended, trial } from '../support/runs.mjs';
import { serve } from '../support/site.mjs';
import { scratch } from '../support/skiff.mjs';
import { DESKTOP, PHONE, visit } from './person.mjs';

const SHOP = `<!doctype html><title>Kettle shop</title><body style="font: 28px sans-serif; margin: 60px"><h1>Kettle shop</h1>
  <input aria-label=Voucher><p>Blue kettle <button onclick="out.textContent = 'Your <b>basket</b> has 1 item'">Add</button><p id=out>`;

/** Opens a report at both sizes, and returns the text of its failure and of its steps. */
async function read(t, path, name) {
  let person;
  for (const device of name ? [PHONE, DESKTOP] : [DESKTOP]) {
    person = await visit(t, pathToFileURL(path).href, device);
    await person.inspect(name ?? 'report', true);
  }
  assert.equal(await person.eval('document.querySelector("section img").naturalWidth'), 1280);
  assert.equal(await person.eval('document.querySelector("section, dl, ol").localName'), 'section');
  return {
    failure: await person.text('section'),
    steps: await person.text('ol'),
    marked: await person.eval('document.querySelector("mark")?.textContent'),
  };
}

test("verify's report puts a failed checkpoint first, with its condition, what was there and its line", async (t) => {
  const { url } = await serve(t, { 'index.html': SHOP });
  const body = `await page.fill({ name: 'Voucher' }, 'SPRING');
await page.click({ role: 'button', name: 'Add' });
await page.checkpoint('added', { text: '1 item' });
await page.checkpoint('both <i>', { text: 'basket has 2 items', timeoutMs: 300 });`;
  const { dir } = judged(await user(t).verify(scriptAt(url, body)), 'failed');
  const { failure, steps, marked } = await read(t, join(dir, 'report.html'), 'verify');
  assert.match(
    failure,
    /^Step 5 failed: Checkpoint: both <i>\s+Expected\s+The page shows “basket has 2 items”\s+Found\s.*Your <b>basket<\/b> has 1 item/,
  );
  assert.match(marked, /^7await page.checkpoint\('both <i>'/);
  assert.match(
    steps,
    /3\s+click button “Add”.*4\s+Checkpoint: added holds\s+The page shows “1 item”.*5\s+Checkpoint: both <i> does not hold/s,
  );
});

test("verify's report names the line of a load that fails, and an expectation that is not met", async (t) => {
  const { url } = await serve(t, { 'index.html': SHOP, broken: (request) => request.destroy() });
  const me = user(t);
  const crashed = await me.verify(
    scriptAt(url, `try {\n  await page.open('${url}/broken');\n} finally {\n  await page.close();\n}`),
  );
  const load = await read(t, join(crashed.dir, 'report.html'));
  assert.match(load.failure, /^Step 2 failed: open.*could not be loaded/s);
  assert.match(load.marked, /^5 +await page.open/);
  const added = `await page.click({ name: 'Add' }); await page.checkpoint('added', { text: '1 item' });`;
  const unmet = await me.verify(scriptAt(url, added), ['--expect', 'url=/thanks']);
  const { failure } = await read(t, join(unmet.dir, 'report.html'));
  assert.match(failure, new RegExp(`The address holds “/thanks”\\s+Found\\s+The address was ${url}/`));
});

test("a run's record puts the claim that did not hold first", async (t) => {
  const { run } = await trial(t, SHOP);
  const record = join(scratch(), 'trace.html');
  const claim = use('done', { answer: 'I added two kettles.', shows: 'has 2 items' });
  ended(
    await run([type('Voucher', 'SPRING'), use('click', { target: '2' }), claim, claim, claim], { record }),
    'unverified',
  );
  const { failure, steps } = await read(t, record, 'run');
  assert.match(
    failure,
    /^Step 5 failed.*Expected.*The page shows “has 2 items”.*Found.*does not show "has 2 items".*has 1 item/s,
  );
  assert.match(steps, /Start.*1\s+type “Voucher”\s+text: SPRING.*2\s+click button “Add”/s);
});
