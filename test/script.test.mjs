// Journals, and the scripts that are written from them. gate.test.mjs has the verdicts.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';
import { execute } from './support/cli.mjs';
import { airline, kettleShop, PASSWORD } from './support/flow-site.mjs';
import { isKeptOutOf, judged, user } from './support/flow-user.mjs';
import { done, use } from './support/model.mjs';
import { ended, sharedSkiff, trial } from './support/runs.mjs';
import { serve } from './support/site.mjs';
import { BINARY, numberOf, ROOT } from './support/skiff.mjs';

const OTHER_ENGINE = process.env.WEBSKIFF_ENGINE === 'chrome' ? 'auto' : 'chrome';

/** Books a flight as an agent does: by the numbers of an outline. */
async function book(me, url) {
  const id = await me.open(url);
  const on = async (name, browser = id) => numberOf(await me.ok('look', browser), name);
  await me.ok('type', id, await on('Email'), 'ada@air.test');
  await me.ok('type', id, await on('Password'), '--stdin', { input: PASSWORD });
  await me.ok('click', id, await on('Sign in'));
  await me.ok('type', id, await on('From'), 'SEA');
  await me.ok('type', id, await on('To'), 'JFK');
  await me.ok('fill', id, await on('Cabin'), 'Business');
  await me.ok('click', id, await on('Choose a date'));
  await me.ok('click', id, await on('14'));
  await me.ok('click', id, await on('Search'));
  await me.failure('click', id, '--name', 'Select');
  await me.ok('click', id, numberOf((await me.ok('look', id)).match(/.*AS 48.*/)[0], 'Select'));
  const { opened } = await me.json('click', id, await on('Fare rules'));
  await me.ok('click', opened, await on('I agree', opened));
  await me.ok('remove', opened);
  await me.ok('type', id, await on('Full name'), 'Ada King');
  await me.ok('upload', id, await on('Passport'), me.write('passport.txt', 'P123'));
  await me.ok('click', id, await on('Book'));
  await me.ok('dialog', id, 'accept');
  await me.ok('checkpoint', id, 'booked', '--text', 'Booking confirmed');
  await me.ok('click', id, await on('Download ticket'));
  return id;
}

/** Opens a page through the SDK, lets `steps` act on it, and returns its program. */
async function recorded(t, html, steps, params) {
  const site = await serve(t, { 'index.html': `<!doctype html>${html}` });
  const page = await (await sharedSkiff()).open(site.url);
  await steps(page);
  const program = await page.script({ params });
  await page.close();
  return { ...program, site };
}

test('a booking that was made at the command line replays without a model', async (t) => {
  const [me, site] = [user(t), await airline(t)];
  const id = await book(me, site.url);
  const booking = {
    ...{ from: 'SEA', to: 'JFK', cabin: 'Business', day: '14', flight: 'AS 48' },
    ...{ passenger: 'Ada King', passport: 'passport.txt', agreed: true },
  };
  assert.deepEqual(site.bookings.splice(0), [booking]);
  const params = ['origin=SEA', 'day=14', 'flight=AS 48'].flatMap((each) => ['--param', each]);
  const { out: script, err: warnings } = await me.run('script', id, ...params);
  const file = me.write('book.mjs', script);

  await t.test('its journal has each success, by name and with no password', async () => {
    const { entries } = await me.json('journal', id);
    assert.equal(entries.length, 20);
    assert.equal(warnings, '');
    assert.doesNotMatch(script, /index|nth|selector|\(\d/);
    assert.match(script, /name: "Select", within: \{ role: "row", name: flags.flight \}/);
    assert.match(script, /name: "Password" \}, fromEnv\("PASSWORD"\)/);
    assert(!script.includes('tr0ub4dor'));
    isKeptOutOf(join(me.dir, 'journals'), 'tr0ub4dor');
  });

  await t.test('it has --help, exports one function, and does nothing on import', async () => {
    const before = site.requests.length;
    assert.match((await me.node([file, '--help'])).out, /--origin {2}\(default: "SEA"\)\n {2}PASSWORD must be set/);
    const importer = `console.log(Object.entries(await import('./book.mjs')).map(([k, v]) => k + typeof v).join())`;
    assert.equal((await me.node([me.write('importer.mjs', importer)])).out, 'defaultfunction\n');
    const [unset, unknown] = [await me.node([file]), await me.node([file, '--orign', 'PDX'], { PASSWORD })];
    assert.deepEqual([unset.status, unknown.status], [2, 2]);
    assert.match(unset.err + unknown.err, /Set the environment variable PASSWORD.*--orign/s);
    assert.equal(site.requests.length, before);
  });

  await t.test('on the other engine', async () => {
    const args = ['--engine', OTHER_ENGINE, '--expect', 'text=AS 48 from SEA', '--expect', 'download=ticket-*.txt'];
    const { dir } = judged(await me.verify(script, args, { PASSWORD }), 'verified');
    assert.deepEqual(site.bookings.splice(0), [booking]);
    assert.deepEqual(JSON.parse(me.read(dir, 'downloads/ticket-1.txt')), booking);
    isKeptOutOf(dir, 'tr0ub4dor');
  });

  await t.test('with other parameters, under plain Node', async () => {
    const flags = ['--origin', 'PDX', '--day', '2', '--flight', 'DL 7'];
    const { status, out, err } = await me.node([file, ...flags], { PASSWORD });
    assert.equal(status, 0, err);
    const other = { ...booking, from: 'PDX', day: '2', flight: 'DL 7' };
    assert.deepEqual(site.bookings.splice(0), [other]);
    assert.deepEqual(JSON.parse(me.read(JSON.parse(out).files[0])), other);
  });

  await t.test('after ids, classes and row order have changed', async () => {
    site.isRedesigned = true;
    judged(await me.verify(script, [], { PASSWORD }), 'replayed');
    assert.deepEqual(site.bookings.splice(0), [booking]);
  });

  await t.test('but when its row is gone, it stops there and shows the rows that are left', async () => {
    site.words = { 'AS 48': 'AS 480' };
    const result = judged(await me.verify(script, [], { PASSWORD }), 'failed', /step 11, page.click, failed/);
    assert.match(result.reasons.join('\n'), /"AS 48".*\nthe nearest lines on the page are:\n.*AS 480.*Select/);
    assert.deepEqual(site.bookings, []);
  });
});

test("a page's quotes, backticks and line separators stay text", async (t) => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the page's text
  const name = 'Say "hi" \'`${process.exit(7)}`\' \\ */ %s';
  const typed = `${name}\u2028\u202e two\nlines`;
  const { script, site } = await recorded(
    t,
    `<textarea aria-label=Note id=note></textarea><button
      onclick="fetch('/?' + encodeURIComponent(note.value)); this.insertAdjacentHTML('afterend', '<p>It\\'s &quot;sent&quot;')"
      >${name}</button>`,
    async (page) => {
      await page.fill({ name: 'Note' }, typed);
      await page.click({ selector: 'button' });
    },
    { word: 'two' },
  );
  assert.doesNotMatch(script, /[\u2028\u202e]/);
  assert(script.includes(`name: ${JSON.stringify(name)}`), script);
  judged(await user(t).verify(script, ['--', '--word', '"2"']), 'replayed');
  const sent = site.requests.filter((url) => url.includes('?')).map((url) => decodeURIComponent(url.split('?')[1]));
  assert.deepEqual(sent, [typed, typed.replace('two', '"2"')]);
});

test('a target that nothing tells from its twin is never written as a guess', async (t) => {
  const twins = '<button onclick="this.after(1)">Go</button><button onclick="this.after(2)">Go</button>';
  const { script, warnings } = await recorded(t, twins, (page) => page.click({ name: 'Go', nth: 1 }));
  assert.match(warnings[0], /cannot be repeated: no name or row tells its target from the others/);
  assert.match(script, /throw new Error\("Write this step by hand/);
  const frames = ['Billing', 'Shipping'].map(
    (title) => `<iframe title=${title} srcdoc="<input aria-label=City>"></iframe>`,
  );
  const framed = await recorded(t, frames.join(''), (page) => page.fill({ name: 'City', nth: 1 }, 'Oslo'));
  assert.match(framed.script, /name: "City", within: \{ selector: "iframe\[title=\\"Shipping\\"\]" \}/);
});

test('the last checkpoint is never one that held on the start page', async (t) => {
  const shop = (answer) => `<h1>Shop</h1><p id=said>Items in your basket: 0</p><p>Delivery is free for members</p>
    <button onclick="said.innerHTML = '${answer}'">Add</button>`;
  const add = (page) => page.click({ name: 'Add' });
  const addAndWait = (condition) => (page) => add(page).then(() => page.wait(condition));
  for (const [answer, steps, expected, params] of [
    ['Items in your basket: 1', add],
    ['Items in your basket: 1<p>Nice choice', add, 'Nice choice'],
    ['Delivery is free for Add fans today', add, 'fans today', { button: 'Add' }],
    ['Nice choice', addAndWait({ text: 'free for members' }), 'Nice choice'],
    ['Nice choice', addAndWait({ url: '127.0.0.1' }), 'Nice choice'],
    ['Nice choice', addAndWait({ text: 'choice' }), 'choice'],
    ['Nice choice', (page) => page.wait({ text: 'Shop' })],
  ]) {
    const { script, warnings = [] } = await recorded(t, shop(answer), steps, params);
    assert.equal(script.match(/checkpoint\("finished", \{ \w+: "(.*)" \}/)?.[1], expected, script);
    assert.equal(/no checkpoint shows/.test(warnings.join()), !expected);
  }
});

test('a journal outlasts its daemon, and remembers the start page', async (t) => {
  const me = user(t);
  const site = await serve(t, {
    'index.html': '<p>Welcome aboard</p><p>The demo PIN is zebra-4711</p><input type=password><a href=next>Onward</a>',
    next: `<button onclick="this.outerHTML = '<p>Welcome aboard<p>Seat reserved'">Reserve</button>`,
  });
  const id = await me.open(site.url);
  await me.ok('type', id, '--selector', 'input', 'zebra-4711');
  await me.ok('click', id, '--name', 'Onward');
  await me.ok('daemon', 'stop');
  await me.ok('click', id, '--name', 'Reserve');
  assert.match(await me.ok('script', id), /"Onward".*"Reserve".*"finished", \{ text: "Seat reserved" \}/s);
  isKeptOutOf(join(me.dir, 'journals'), 'zebra-4711');
  await me.rejects(2, /no recorded step has the value of the parameter seat/, 'script', id, '--param', 'seat=9F');
  await me.ok('journal', id, '--clear');
  await me.rejects(2, /the journal is empty/, 'script', id);
});

test("a run's result has its script, with the secret as a variable", async (t) => {
  const [shop, { run }] = [await kettleShop(t), await trial(t)];
  const turns = [
    use('type_secret', { target: { name: 'PIN' }, secret: 'SHOP_PIN' }),
    use('click', { target: { name: 'Add', within: { text: 'Blue kettle' } } }),
    done('Blue kettle is in your basket', `${shop.url}/`),
  ];
  const secrets = { refs: [{ name: 'SHOP_PIN', origins: [shop.url] }], resolve: () => 'zebra-4711' };
  const { script } = ended(await run(turns, { start: shop.url, secrets }), 'complete');
  assert(!script.includes('zebra'));
  judged(await user(t).verify(script, [], { SHOP_PIN: 'other-pin' }), 'replayed');
  assert.deepEqual(shop.added, ['Blue kettle zebra-4711', 'Blue kettle other-pin']);
});

test('a stored journal in format 1, and the script that was written from it, both replay', async (t) => {
  const [me, shop] = [user(t), await kettleShop(t)];
  const fixtures = join(ROOT, 'test/fixtures/journal-format-1');
  cpSync(join(fixtures, 'state'), me.dir, { recursive: true });
  const params = ['--param', 'shop=http://shop.test', '--param', 'item=Red kettle'];
  const flags = ['--expect', 'text=Blue kettle is in', '--', '--shop', shop.url, '--item', 'Blue kettle'];
  for (const script of [await me.ok('script', '5e6f7a8b', ...params), readFileSync(join(fixtures, 'exported.txt'))]) {
    judged(await me.verify(script, flags, { FIELD_PIN: '4711' }), 'verified');
    assert.deepEqual(shop.added.splice(0), ['Blue kettle 4711']);
  }
});

test('a journal keeps its latest 500 actions, and a script says that it lacks the rest', async (t) => {
  const [me, shop] = [user(t), await kettleShop(t)];
  const id = await me.open(shop.url);
  await me.ok('daemon', 'stop');
  const path = join(me.dir, 'journals', `${id}.json`);
  const stored = JSON.parse(me.read(path));
  stored.data.entries = Array(500).fill(stored.data.entries[0]);
  writeFileSync(path, JSON.stringify(stored));
  await me.ok('type', id, '--name', 'Note', 'last');
  const { entries, dropped } = await me.json('journal', id);
  assert.deepEqual([entries.length, dropped, entries.at(-1).params.text], [500, 1, 'last']);
  assert.match((await me.run('script', id)).err, /1 oldest actions are no longer in the journal/);
});

test("the skill's steps lead to a verified script, and the plugins lead to those steps", async (t) => {
  const [me, shop] = [user(t), await kettleShop(t)];
  const read = (path) => readFileSync(join(ROOT, path), 'utf8');
  const steps = 'skills/webskiff/references/scripts.md';
  const env = { ...me.env, PATH: dirname(BINARY) + delimiter + process.env.PATH };
  let [id, last] = ['', ''];
  for (const line of [...read(steps).matchAll(/^webskiff .*/gm)].flat()) {
    const command = line.replace('localhost:3000', shop.url).replace(/\bID\b/, id);
    const { status, out, err } = await execute('sh', ['-c', command], { cwd: me.cwd, env });
    assert.equal(status, 0, line + out + err);
    [id, last] = [id || out.match(/^browser: (\w+)/m)[1], out];
  }
  assert.equal(JSON.parse(last).status, 'verified');
  assert.deepEqual(shop.added, ['Blue kettle', 'Blue kettle', 'Red kettle']);

  const [plugin] = JSON.parse(read('.claude-plugin/marketplace.json')).plugins;
  const manifest = JSON.parse(read(join(plugin.source, '.claude-plugin/plugin.json')));
  assert.equal(manifest.name, plugin.name);
  assert.match(read(join(plugin.source, manifest.skills[0], 'SKILL.md')), /references\/scripts.md/);
  assert.throws(() => read(join(plugin.source, 'package-lock.json')), 'Claude Code would install what it lists');
  for (const command of ['run', 'craft']) {
    const [, path] = read(join(plugin.source, `commands/${command}.md`)).match(/_ROOT}([^`]+)`/);
    assert.equal(join(plugin.source, path), steps);
  }
  const codex = JSON.parse(read('.codex-plugin/plugin.json'));
  assert.equal(codex.version, JSON.parse(read('sdk-ts/package.json')).version);
  assert.match(read(join(codex.skills, codex.name, 'SKILL.md')), /references\/scripts.md/);
});
