// The loop of agent.run: how a run ends, and when its answer stands.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { closedPort } from './support/loopback.mjs';
import { APIS, click, done, giveUp, scripted, type, use } from './support/model.mjs';
import { descendants, eventually } from './support/processes.mjs';
import { ended, NO_MODEL, otherBrowsers, PACKAGES, trial } from './support/runs.mjs';
import { serve } from './support/site.mjs';
import { start } from './support/skiff.mjs';

for (const api of Object.keys(APIS)) {
  test(`a true answer is complete, over the API of ${api}`, async (t) => {
    const { skiff, url, run } = await trial(t);
    const events = [];
    const result = await run(
      [
        ['I will open it.', click('httpx'), click('Nothing')],
        use('screenshot'),
        done('latest  version: 0.28.1', `${url}/httpx#top`, { answer: '0.28.1' }),
      ],
      { api, vision: true, inputs: { city: 'Oslo' }, onEvent: (event) => events.push(event.type) },
    );
    ended(result, 'complete');
    assert.deepEqual([result.answer, result.finalUrl, result.error], ['0.28.1', `${url}/httpx`, undefined]);
    assert.equal(result.evidence.length, 1);
    assert.deepEqual(events, ['start', 'thought', 'step', 'step', 'step', 'end']);
    assert.deepEqual(result.usage, { inputTokens: 3000, outputTokens: 300, cachedTokens: 1200 });
    const [first, second, third] = result.model.requests;
    assert.match(first.last, /Do the task.*"city":"Oslo".*Packages/s);
    assert.match(second.messages.at(-2).text, /Latest version/);
    assert.match(second.last, /^Not run/);
    assert.match(third.messages.at(-1).images[0], /^\/9j\//);
    assert.deepEqual(third.messages.slice(0, second.messages.length), second.messages, 'the cache needs a fixed start');
    assert.deepEqual(await otherBrowsers(skiff), []);
  });
}

test('a model that lies is unverified', async (t) => {
  const { url, run } = await trial(t, { ...PACKAGES, unread: 'Latest version: 9.9' });
  const lie = (...script) => run(script, { start: `${url}/httpx` });
  const truth = { quote: 'Latest version: 0.28.1', url: `${url}/httpx` };
  const mixed = await lie(done(null, null, { evidence: [truth, { ...truth, quote: 'Released today' }] }));
  assert.deepEqual(ended(mixed, 'unverified', /"Released today" is not in/).evidence, [truth]);
  ended(await lie(use('open', { url }), done(truth.quote, url)), 'unverified', /is not in/);
  ended(await lie(done('Latest version: 9.9', `${url}/unread`)), 'unverified', /is not in/);
  ended(await lie(done()), 'unverified', /no evidence/);
  assert.equal(ended(await lie('It is 1.', 'It is 2.'), 'unverified', /without evidence/).answer, 'It is 2.');
});

test('what the run wrote itself is no evidence, though the page repeats it', async (t) => {
  const { url, run } = await trial(t, {
    'index.html': `<input aria-label="Search" oninput="out.textContent = 'Nothing was found for ' + value"><p id=out>`,
    echo: '<body><script>document.body.append(new URLSearchParams(location.search).get("q"))</script>',
    path: '<body><script>document.body.append(decodeURIComponent(location.search))</script>',
  });
  const own = /own typing/;
  const typing = type('Search', 'the version is 9.9 today');
  ended(await run([typing, done('found for the version is 9.9', url)]), 'unverified', own);
  const keys = ['End', '9', 'x', 'Backspace', '7'].map((key) => use('key', { key }));
  ended(await run([[type('Search', 'v'), ...keys], done('v97', url)]), 'unverified', own);
  for (const [path, quote] of [
    ['echo?q=version+9.9', 'version 9.9'],
    ['echo?q=%76%39%39%20100%', 'v99'],
    ['path?%76%39%39+x', 'v99+x'],
  ]) {
    const echo = `${url}/${path}`;
    ended(await run([use('open', { url: echo }), done(quote, echo)]), 'unverified', own);
  }
  ended(await run([typing, done('Nothing was found', url)]), 'complete');
});

test('until judges the final address, and stands as evidence only for acting', async (t) => {
  const { url, run } = await trial(t);
  const until = async (address) => address === `${url}/httpx`;
  ended(await run([click('httpx'), done()], { until }), 'complete');
  ended(await run([done('Packages', url)], { until: () => 'yes' }), 'unverified', /until/);
  ended(await run([click('httpx'), done('Invented', url)], { until }), 'unverified', /Invented/);
  ended(await run([done()], { until: () => true }), 'unverified', /no evidence/);
});

test('a model may stop for a login, an input or an obstacle, and claim nothing else', async (t) => {
  const { run } = await trial(t);
  for (const status of ['needs_login', 'needs_input', 'blocked']) {
    const result = await run([use('done', { status: 'stuck' }), use('done', { status, answer: 'Help.' })]);
    assert.equal(ended(result, status, /Help/).steps[0].ok, false);
  }
});

test('a slip goes back to the model, and stops the rest of its turn', async (t) => {
  const { url, run } = await trial(t);
  const result = await run([
    'Let me think.',
    [use('click', { target: 999 }), done('Packages', url)],
    use('click', '{"target": {"na'),
    'Let me think again.',
    done('Packages', url),
  ]);
  const steps = ended(result, 'complete').steps.map(({ ok }) => ok);
  assert.deepEqual(steps, [false, false, true]);
});

test('back returns to the page before, and is offered with no arguments', async (t) => {
  const { url, run } = await trial(t);
  const result = ended(await run([click('httpx'), use('back'), done('Packages', url)]), 'complete');
  assert.equal(result.finalUrl, `${url}/`);
  assert.deepEqual(result.model.requests[0].tools.find(({ name }) => name === 'back').parameters.properties, {});
});

test('four actions without change, or a cycle, are stuck', async (t) => {
  const { run } = await trial(t);
  assert.equal(ended(await run(() => click('Nothing')), 'stuck', /changed nothing/).steps.length, 4);
  ended(await run((_, turn) => click(turn % 2 ? 'Home' : 'httpx')), 'stuck', /cycle of 2/);
});

test('ticking one look-alike after another is not a cycle', async (t) => {
  const { run } = await trial(t, '<p><input type=checkbox aria-label=Select>'.repeat(5));
  const ticks = [1, 2, 3, 4, 5].map((target) => use('click', { target }));
  const result = ended(await run([ticks, giveUp]), 'blocked');
  assert.equal(result.steps.filter(({ changed }) => changed).length, 5);
});

test('each limit ends a run', async (t) => {
  const { url, run } = await trial(t);
  const endless = (_, turn) => use('look', { find: `word ${turn}` });
  const spent = async (limits, script = endless, more = {}) =>
    ended(await run(script, { limits, ...more }), 'budget_exceeded', new RegExp(Object.keys(limits)[0] ?? 'maxSteps'));
  assert.equal((await spent({})).steps.length, 40);
  assert.equal((await spent({ maxSteps: 2 }, [[0, 1, 2].map((turn) => endless(null, turn))])).steps.length, 2);
  const tokens = await spent({ maxTokens: 2000 });
  assert.deepEqual(
    tokens.model.requests.map(({ body }) => body.max_tokens),
    [2000, 900],
  );
  const modelOptions = { price_input: '10', price_output: '100', price_cached: '1' };
  const { dollars } = (await spent({ maxDollars: 0.03 }, endless, { modelOptions })).usage;
  assert.equal(dollars.toFixed(4), '0.0328');
  await spent({ maxSeconds: 1 }, () => new Promise(() => {}));
  await spent({ maxSeconds: 0.5 }, [], { start: `${url}/hang` });
  const model = () => ({ calls: [{ name: 'look' }] });
  const unpriced = await spent({ maxDollars: 100 }, [], { model });
  assert.deepEqual([unpriced.usage.dollars, unpriced.usage.estimated], [undefined, true]);
});

test('the prompt stays bounded, and keeps the task and the notes', async (t) => {
  const rows = Array.from({ length: 400 }, (_, row) => `<p>Row ${row} of a page that has a good many words in it.`);
  const { url, run } = await trial(t, rows.join(''));
  const script = (_, turn) => (turn < 30 ? [`Note ${turn}.`, use('look', { offset: turn })] : done('Row 1 of', url));
  const { requests } = ended(await run(script, { api: 'anthropic' }), 'complete').model;
  assert(Math.max(...requests.map(({ body }) => JSON.stringify(body).length)) < 100_000);
  assert.match(requests.at(-1).messages[0].text, /Do the task.*Note 0\./s);
});

test('a part of a page in Japanese reaches the model whole', async (t) => {
  const { run } = await trial(t, `${'<p>これは長い文章の一行です。'.repeat(600)}<p>最後の行`);
  const { requests } = (await run([use('look'), giveUp])).model;
  assert.match(requests[1].last, /最後の行/);
});

test('a site or a model that does not answer is unavailable', async (t) => {
  const { run } = await trial(t);
  const down = await run([], { start: `http://127.0.0.1:${await closedPort()}/` });
  assert.equal(ended(down, 'unavailable').model.requests.length, 0);
  const busy = { status: 529, headers: { 'Retry-After': '0' }, body: { error: { message: 'Overloaded' } } };
  const result = await run(() => busy, { api: 'anthropic' });
  assert.equal(ended(result, 'unavailable', /529: Overloaded/).model.requests.length, 4);
});

test('a retry waits as long as Retry-After says, and a refusal is not retried', async (t) => {
  const { url, run } = await trial(t);
  const retried = await run([{ status: 429, headers: { 'Retry-After': '1' } }, done('Packages', url)]);
  const [first, second] = ended(retried, 'complete').model.requests;
  assert(second.at - first.at >= 990);
  ended(await run([{ status: 401, body: { error: { message: 'Bad key' } } }]), 'error', /401: Bad key/);
});

test("OpenRouter's own cost counts, and its Claude models are asked to cache", async (t) => {
  const { url, run } = await trial(t);
  const body = APIS.openai.write({ calls: [{ id: 'a', ...done('Packages', url) }] });
  body.usage.cost = 0.02;
  const failed = { error: { code: 502, message: 'The provider failed' } };
  const script = [
    { status: 200, headers: { 'Retry-After': '0' }, body: failed },
    { status: 200, body },
  ];
  const result = await run(script, { model: 'openrouter', modelName: 'anthropic/claude', limits: { maxDollars: 1 } });
  assert.equal(ended(result, 'complete').usage.dollars, 0.02);
  assert.deepEqual(result.model.requests[1].body.cache_control, { type: 'ephemeral' });
});

test('Anthropic is asked to cache the system prompt and the turns so far', async (t) => {
  const { run } = await trial(t);
  const { body } = (await run([use('look'), giveUp], { api: 'anthropic' })).model.requests[1];
  const marks = (blocks) => blocks.map((block) => block.cache_control?.type);
  assert.deepEqual(marks(body.system), ['ephemeral']);
  assert.deepEqual(marks(body.messages.map(({ content }) => content.at(-1))), [undefined, undefined, 'ephemeral']);
});

test('a call that the token limit cut short is not run', async (t) => {
  const { run } = await trial(t);
  const cut = { stop_reason: 'max_tokens', content: [{ type: 'tool_use', id: 'a', ...click('httpx') }] };
  const { steps } = await run([{ status: 200, body: cut }, giveUp], { api: 'anthropic' });
  assert.deepEqual(
    steps.map(({ tool }) => tool),
    ['done'],
  );
});

test('a wrong quote goes back to be corrected, and a quote needs no address', async (t) => {
  const { url, run } = await trial(t);
  const result = ended(await run([click('httpx'), done('Latest version: 0.28'), done('version: 0.28.1')]), 'complete');
  assert.match(result.model.requests[2].last, /Not accepted.*"Latest version: 0.28" is not in/);
  assert.deepEqual(result.evidence, [{ quote: 'version: 0.28.1', url: `${url}/httpx` }]);
});

test('a quote may join a changed line to its label', async (t) => {
  const { run } = await trial(
    t,
    `<p>Total units<p id=sum>400</p><button onclick="sum.textContent = 1140">West</button>`,
  );
  ended(await run([click('West'), done('Total units 1140')]), 'complete');
});

test('replies are brief, and a quote from a part that was folded still counts', async (t) => {
  const terms = Array.from({ length: 200 }, (_, i) => `<p>Clause ${i} says much the same as the one before it.`);
  const { skiff, url, run } = await trial(
    t,
    `<h1>Basket</h1><p id=p>Kettle <button onclick="p.textContent = 'Nothing is left'">Drop</button></p>
    <h2 style="margin-top: 200vh">Terms</h2>${terms.join('')}<p>Returns take 30 days`,
  );
  const claim = use('done', { answer: '30', evidence: ['Returns take 30 days', '+ Nothing is left'] });
  const result = await run([click('Drop'), use('look', { within: 'Terms' }), claim]);
  const [first, second, third] = ended(result, 'complete').model.requests.map(({ last }) => last);
  assert.match(first, /Kettle \[1 button\]Drop\n\[cut: \d+ lines; look --within "Terms"\]\n/);
  assert.match(second, /^<.*>\nok\n- Kettle.*\n\+ Nothing is left\n<.*>$/);
  assert.match(third, /^<.*>\n## Terms\n.*30 days\n<.*>$/s);
  assert.doesNotMatch(result.script, /forModel/);

  const page = await skiff.open(url);
  t.after(() => page.close());
  const lent = await run([click('Drop'), giveUp], { browser: page, start: undefined });
  assert.match(lent.steps[0].result, /^ok\n/);
  const { brief, words } = await page.reload();
  assert.deepEqual([brief, words], [undefined, undefined], "the caller's browser keeps its own kind of reply");
});

test('work that an action leaves pending is seen out before the model is asked again', async (t) => {
  let release;
  const { skiff, url, run } = await trial(t, {
    'index.html': `<button onclick="fetch('/slow', { method: 'POST' }).then(() => this.after('It is ready'))">Go</button>`,
    slow: (_, response) => {
      release = () => response.end();
    },
  });
  const page = await skiff.open(url);
  t.after(() => page.close());
  const running = run([click('Go'), giveUp], { browser: page, start: undefined });
  await eventually(async () => assert(release));
  // Calls take turns, so this one returns after the click has.
  await page.text();
  release();
  assert.match((await running).steps[0].result, /^pending.*After a wait: ok\n.*It is ready/s);
});

test('a change ends with the text that came or went, which the live page must bear out', async (t) => {
  const { run } = await trial(
    t,
    '<h1>List</h1><p id=p>Old mug</p><button onclick="p.textContent = `Empty`">Tidy</button>',
  );
  const claim = (effect) => use('done', { answer: 'Tidied.', ...effect });
  const result = await run([
    [click('Tidy'), claim({ shows: 'List' })],
    claim({ gone: 'List' }),
    claim({ gone: 'Old mug' }),
  ]);
  assert.match(ended(result, 'complete').steps[1].result, /showed "List" before/);
  assert.match(result.steps[2].result, /still shows "List"/);
});

test('a reply that was cut off or refused is no answer', async (t) => {
  const { url, run } = await trial(t);
  const stopped = (reason) => ({
    status: 200,
    body: { choices: [{ finish_reason: reason, message: { content: '$2' } }] },
  });
  ended(await run([stopped('length'), stopped('length'), done('Packages', url)]), 'complete');
  assert.equal(ended(await run(() => stopped('length')), 'error', /cut off/).answer, undefined);
  ended(await run([stopped('content_filter')]), 'error', /refused/);
});

test('every call of a long turn is answered, and a long note outlasts its turn', async (t) => {
  const { url, run } = await trial(t, '<p>A good many words stand in this one line of the page.'.repeat(200));
  const text = `${'A long note. '.repeat(400)}The end.`;
  const looks = Array.from({ length: 21 }, (_, offset) => use('look', { offset }));
  const result = await run([use('note', { text }), looks, use('look'), done('good many', url)], { api: 'anthropic' });
  const { requests } = ended(result, 'complete').model;
  assert.match(requests[2].last, /^Not run: a turn takes at most 20/);
  assert(requests.at(-1).messages[0].text.includes(text));
});

test("a crash is told in a few words, without the engine's log", async (t) => {
  const skiff = await start({ env: NO_MODEL });
  const site = await serve(t, PACKAGES);
  const crash = () => {
    for (const { pid } of descendants(skiff.pid)) spawnSync('kill', ['-9', pid]);
    return use('look');
  };
  const model = await scripted(t, [crash, use('open', { url: `${site.url}/httpx` }), done('version: 0.28.1')]);
  ended(await skiff.run('Do it.', { start: site.url, ...model.options }), 'complete');
  assert.match(model.requests[1].last, /^The browser crashed[^\n]*$/);
});
