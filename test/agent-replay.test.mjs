// A run's script file: played with no model, and mended by one where the page has changed.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { judged, user } from './support/flow-user.mjs';
import { click, done, giveUp, scripted, type, use } from './support/model.mjs';
import { ended, trial } from './support/runs.mjs';
import { scratch } from './support/skiff.mjs';

const shows = (text) => use('done', { answer: 'Order 1 is placed.', shows: text });
const ALLOWED = { authorization: { irreversibleActions: true } };
const html = (render) => (_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(render());

/** A shop whose wording can change between runs. `did` is what it has really done. */
async function shop(t) {
  const state = { did: [], add: 'Add', buy: 'Buy now', prices: '<p>Kettle $24<p>Mug $6' };
  const { url, run } = await trial(t, {
    'index.html': html(
      () => `<a href=/prices>Prices</a><input aria-label=Item id=item><input type=password aria-label=PIN id=pin>
      <button onclick="act('add', 'In the basket')">${state.add}</button>
      <button onclick="act('buy', 'Thank you for the ')">${state.buy}</button><p id=said></p>
      <script>const act = async (what, words) => {
        await fetch('/did?' + [what, item.value, pin.value].filter(Boolean).join('+'));
        said.textContent = words + (what === 'buy' ? item.value : '');
      }</script>`,
    ),
    prices: html(() => `<h1>Our prices</h1>${state.prices}<p>All in stock<p>Advert ${Math.random().toString(36)}`),
    did: (request, response) => response.end(String(state.did.push(request.url.split('?')[1]))),
  });
  const script = join(scratch(), 'new', 'task.mjs');
  return Object.assign(state, { url, script, run: (turns, options) => run(turns, { script, ...options }) });
}

const ORDER = [[type('Item', 'kettle'), click('Add'), click('Buy now'), shows('Thank you for the kettle')]];

function isFree(result) {
  ended(result, 'complete');
  assert.deepEqual([result.model.requests, result.model.checks, result.usage.inputTokens], [[], [], 0]);
  assert.equal(result.replay.saved, undefined);
  return result;
}

test('the second run is free, takes other inputs, and needs the same authorization', async (t) => {
  const site = await shop(t);
  const asked = [];
  const options = { inputs: { item: 'kettle' }, confirm: ({ action }) => asked.push(action) > 0 };
  assert.equal(ended(await site.run(ORDER, options), 'complete').replay.saved, true);
  const second = isFree(await site.run([], { ...options, inputs: { item: 'mug' } }));
  assert.deepEqual(second.evidence, [{ quote: 'Thank you for the mug', url: `${site.url}/` }]);
  assert.doesNotMatch(second.answer, /Order 1/);
  assert(second.steps.every(({ replayed }) => replayed));
  assert.deepEqual([site.did.splice(0), asked.length], [['add+kettle', 'buy+kettle', 'add+mug', 'buy+mug'], 2]);

  ended(await site.run([], { inputs: { item: 'mug' } }), 'needs_confirmation', /Buy now/);
  assert.deepEqual(site.did, ['add+mug']);
  for (const other of [{ inputs: { item: 'mug', colour: 'red' } }, { start: `${site.url}/prices` }]) {
    await assert.rejects(site.run([], other), /saved for another task/);
  }
});

test('a step that the judge doubted is put to the person again, and not to the judge', async (t) => {
  const site = await shop(t);
  const asked = [];
  const options = { judge: () => 'IRREVERSIBLE', confirm: ({ action }) => asked.push(action) > 0 };
  ended(await site.run([[click('Add'), shows('In the basket')]], options), 'complete');
  isFree(await site.run([], options));
  ended(await site.run([]), 'needs_confirmation', /separate check.*Add/);
  assert.deepEqual([asked.length, site.did], [2, ['add', 'add']]);
});

test('where a step no longer fits, the model goes on from there, and the script is mended', async (t) => {
  const site = await shop(t);
  ended(await site.run(ORDER, ALLOWED), 'complete');
  const before = readFileSync(site.script, 'utf8');
  site.buy = 'Check out';
  // The user's edit, which also spares these runs the wait for the old button.
  const impatient = before.replace('"Buy now" }', '"Buy now" }, { timeoutMs: 300 }');
  writeFileSync(site.script, impatient);
  ended(await site.run([giveUp], ALLOWED), 'blocked');
  const finish = [click('Check out'), shows('Thank you for the kettle')];
  const edited = ended(await site.run([finish], ALLOWED), 'complete');
  assert.match(edited.warnings.join(), /edits of your own/);
  assert.match(edited.script, /Check out/);
  assert.equal(readFileSync(site.script, 'utf8'), impatient);

  // Other line ends are no edit.
  writeFileSync(site.script, before.replaceAll('\n', '\r\n'));
  site.did.length = 0;
  const healed = ended(await site.run([click('Add'), finish], ALLOWED), 'complete');
  assert.match(healed.model.requests[0].last, /saved script began.*"Add".*It stopped: click.*Buy now.*Check out/s);
  assert.match(healed.model.requests[1].last, /has done this already/);
  assert.deepEqual([healed.replay.steps, healed.replay.saved, site.did], [2, true, ['add+kettle', 'buy+kettle']]);
  isFree(await site.run([], ALLOWED));
  assert.deepEqual(site.did.slice(2), ['add+kettle', 'buy+kettle']);
});

test('a purchase that the script made is not made again, however the model insists', async (t) => {
  const site = await shop(t);
  ended(await site.run(ORDER, ALLOWED), 'complete');
  appendFileSync(
    site.script,
    'const first = run; run = () => first().then(() => Promise.reject(new Error("Mine")));\n',
  );
  site.did.length = 0;
  const result = await site.run([click('Buy now'), click('Buy now'), shows('Thank you for the kettle')], ALLOWED);
  assert.match(ended(result, 'complete').replay.stopped, /Error: Mine/);
  assert.deepEqual(site.did, ['add+kettle', 'buy+kettle']);
});

test('a saved answer stands while the page still says it, and not a moment longer', async (t) => {
  const site = await shop(t);
  const output = { type: 'object', properties: { price: { type: 'number' } } };
  const answer = (quote, price) => done(quote, undefined, { answer: quote, data: { price } });
  ended(await site.run([click('Prices'), answer('Kettle $24', 24)], { output }), 'complete');
  const again = isFree(await site.run([], { output, model: 'nobody' }));
  assert.deepEqual([again.answer, again.output], ['Kettle $24', { price: 24 }]);

  site.prices = '<p>Kettle $26<p>Mug $6';
  ended(await site.run([], { output, model: 'nobody' }), 'unavailable', /Kettle \$24/);
  assert.deepEqual(ended(await site.run([answer('Kettle $26', 26)], { output }), 'complete').output, { price: 26 });
  // The old quote is still true here, and no longer the answer.
  site.prices = '<p>Today only: kettles for $20<p>Kettle $26<p>Mug $6';
  const result = ended(await site.run([answer('kettles for $20', 20)], { output }), 'complete');
  assert.match(result.replay.stopped, /text around/);
  assert.deepEqual(isFree(await site.run([], { output })).output, { price: 20 });
});

test('rows from several pages bear out an answer, and a replay reads them all again', async (t) => {
  const rows = (...all) =>
    `<table><tr><th>Item<th>Price${all.map((row) => `<tr><td>${row.replace(' ', '<td>')}`).join('')}</table>`;
  let last = 'Urn $90';
  const { run } = await trial(t, {
    'index.html': `${rows('Kettle $24', 'Mug $6', 'Pot $12')}<a href=/more>Next</a>`,
    more: html(() => rows('Tray $15', 'Jug $9', last)),
  });
  const options = { script: join(scratch(), 'cheapest.mjs') };
  const answer = (quote) => use('done', { answer: quote, evidence: [quote] });
  const first = ended(await run([use('extract', { next: '1' }), answer('Mug | $6')], options), 'complete');
  assert.match(first.steps[0].result, /^6 rows, complete.*\nItem \| Price\nKettle \| \$24\n.*Urn \| \$90$/s);
  isFree(await run([], options));
  last = 'Spoon $2';
  const healed = ended(await run([answer('Spoon | $2')], options), 'complete');
  assert.match(healed.model.requests[0].last, /- extract .*Kettle.*Spoon.*It stopped/s);
  assert.equal(isFree(await run([], options)).answer, 'Spoon | $2');
});

test('a secret is typed in a replay, and is never in the file', async (t) => {
  const site = await shop(t);
  const options = { secrets: { refs: [{ name: 'pin', origins: [site.url] }], resolve: () => 'zq7x41' } };
  const turn = [use('type_secret', { target: 'PIN', secret: 'pin' }), click('Add'), shows('In the basket')];
  ended(await site.run([turn], options), 'complete');
  const second = isFree(await site.run([], options));
  assert.deepEqual(site.did, ['add+zq7x41', 'add+zq7x41']);
  assert.doesNotMatch(readFileSync(site.script, 'utf8') + JSON.stringify(second), /zq7x41/);
});

test('run --script saves only a run that completes, and what it saves passes verify', async (t) => {
  const [site, me] = [await shop(t), user(t)];
  const model = await scripted(t, [giveUp, [click('Add'), shows('In the basket')]]);
  const run = (...flags) => me.run('run', 'Add it.', '--start', site.url, '--script', 'add.mjs', ...flags);
  assert.deepEqual([(await run(...model.flags)).status, existsSync(join(me.cwd, 'add.mjs'))], [7, false]);
  assert.equal((await run(...model.flags)).status, 0);
  const { status, err } = await run();
  assert.deepEqual([status, site.did], [0, ['add', 'add']], err);
  judged(await me.verify(me.read('add.mjs')), 'replayed');
});

test("a script of the user's own is played, and its data is held against the page", async (t) => {
  const site = await shop(t);
  const script = join(scratch(), 'own.mjs');
  const play = (price, turns) => {
    writeFileSync(
      script,
      `import { Webskiff } from 'webskiff';
      export default async () => {
        const skiff = await Webskiff.start();
        await (await skiff.open('${site.url}/prices')).checkpoint('there', { text: 'Our prices' });
        await skiff.close();
        return ${price};
      };`,
    );
    return site.run(turns, { script, output: { type: 'number' } });
  };
  assert.equal(isFree(await play(24, [])).output, 24);
  assert.match(ended(await play(424242, [giveUp]), 'blocked').replay.stopped, /424242.* not in what/);
});
