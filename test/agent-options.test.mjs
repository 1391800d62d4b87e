// A run's options in the SDK.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { z } from 'zod';
import { click, done, giveUp, scripted, use } from './support/model.mjs';
import { descendants, eventually } from './support/processes.mjs';
import { ended, NO_MODEL, otherBrowsers, PACKAGES, trial } from './support/runs.mjs';
import { scratch, start } from './support/skiff.mjs';

test('a bad option rejects by name, before a browser opens', async (t) => {
  const skiff = await start({ env: NO_MODEL });
  const model = await scripted(t, []);
  const settings = (more) => ({ modelOptions: { ...model.options.modelOptions, ...more } });
  const resolve = () => 'value';
  for (const [options, message] of [
    [{ maxSteps: 3 }, /maxSteps/],
    [{ limits: { maxSteps: 0 } }, /maxSteps/],
    [{ limits: { maxDollars: 0 } }, /maxDollars/],
    [{ limits: { maxDollars: 1 } }, /maxDollars needs this model's price/],
    [{ model: 'nobody' }, /nobody/],
    [settings({ baseurl: 'x' }), /baseurl/],
    [settings({ price_cached: '1' }), /price_input/],
    [{ start: model.url, allowedOrigins: ['localhost:*'] }, /start is not among allowedOrigins/],
    [settings({ api_key_env: 'SKIFF_UNSET_KEY' }), /SKIFF_UNSET_KEY/],
    [{ output: { type: 'object', properties: { a: { unevaluatedItems: false } } } }, /unevaluatedItems/],
    [{ output: { $ref: 'other.json' } }, /\$ref/],
    [{ output: 'version' }, /output/],
    [{ output: z.date() }, /Date/],
    [{ secrets: { refs: [{ name: 'pw', origins: [] }], resolve } }, /origins/],
    [{ secrets: { refs: [{ name: 'pw', origins: ['127.0.0.1'] }] } }, /resolve/],
    [{ attachments: [{ name: '../up', data: '' }] }, /attachments/],
    [{ attachments: [{ name: 'cv.pdf', path: 'cv.pdf' }] }, /attachments/],
    [{ tools: [{ name: 'click', description: '', run: resolve }] }, /click/],
    [{ tools: [{ name: 'own', description: '' }] }, /tools/],
    [{ until: '/done' }, /until/],
    [{ record: scratch() }, /record/],
    [{ model: undefined, modelOptions: undefined }, /ANTHROPIC_API_KEY/],
    [{ browser: 'b99', downloads: scratch() }, /with browser/],
    [{ browser: 'b99' }, /b99/],
  ]) {
    await assert.rejects(skiff.run('Do it.', { ...model.options, ...options }), { message }, String(message));
  }
  await assert.rejects(skiff.run(' ', model.options), /task/);
  assert.deepEqual([descendants(skiff.pid), model.requests], [[], []]);
});

test('attachments go up, and downloads come down', async (t) => {
  const { url, run } = await trial(t, {
    'index.html': `<input type=file aria-label=CV onchange="files[0].bytes().then((b) => out.append('Got ' + b))">
      <p id=out></p><a href=/bill target=_blank>Bill</a>`,
    bill: (_, response) => response.writeHead(200, { 'Content-Disposition': 'attachment; filename=b.txt' }).end('12'),
  });
  const downloads = scratch();
  const upload = use('upload', { target: { name: 'CV' }, files: ['cv.bin'] });
  const result = await run([upload, use('wait', { text: 'Got' }), click('Bill'), use('look'), done('0,255,7', url)], {
    attachments: [{ name: 'cv.bin', data: Uint8Array.of(0, 255, 7) }],
    downloads,
  });
  const [{ path }, ...more] = ended(result, 'complete').downloads;
  assert.deepEqual([dirname(path), readFileSync(path, 'utf8'), more], [downloads, '12', []]);
  const direct = await run([giveUp], { start: `${url}/bill` });
  assert.equal(readFileSync(direct.downloads[0].path, 'utf8'), '12');
});

test('a download that begins between steps is in the result', async (t) => {
  let isReady = false;
  const { url, run } = await trial(t, {
    'index.html': `<p>Your report is being made.</p><script>
      const poll = async () => ((await (await fetch('/ready')).text()) === 'true' ? (location = '/report') : setTimeout(poll, 50));
      setTimeout(poll, 50)</script>`,
    ready: (_, response) => response.end(String(isReady)),
    report: (_, response) => response.writeHead(200, { 'Content-Disposition': 'attachment; filename=r.txt' }).end('12'),
  });
  const downloads = scratch();
  const turn = async () => {
    isReady = true;
    await eventually(() => assert.equal(readFileSync(join(downloads, 'r.txt'), 'utf8'), '12'));
    return done('Your report', url);
  };
  const result = ended(await run([turn], { downloads }), 'complete');
  assert.deepEqual(
    result.downloads.map(({ path }) => path),
    [join(downloads, 'r.txt')],
  );
});

test("a run follows popups, and leaves the caller's own browser open", async (t) => {
  const { skiff, url, run } = await trial(t, {
    'index.html': '<button onclick="window.open(`/popup`)">Details</button>',
    popup: '<p>Code 4711</p><button onclick="window.close()">Back</button>',
  });
  const page = await skiff.open(url);
  t.after(() => page.close());
  const details = click('Details');
  const script = [details, use('close_tab'), details, click('Back'), details, done('Code 4711', `${url}/popup`)];
  const result = ended(await run(script, { browser: page, start: undefined }), 'complete');
  const paths = result.steps.map((step) => new URL(step.url).pathname);
  assert.deepEqual(paths, ['/popup', '/', '/popup', '/', '/popup', '/popup']);
  assert.deepEqual(
    (await otherBrowsers(skiff)).map(({ browser }) => browser),
    [page.id],
  );
});

test('onFrame gets JPEGs, and record writes one page that shows the run', async (t) => {
  const { skiff, url, run } = await trial(t);
  const record = join(scratch(), 'new', 'trace.html');
  const frames = [];
  const answer = '<img src=x onerror=alert(1)>';
  const script = [click('Nothing'), click('httpx'), done('Latest version', `${url}/httpx`, { answer })];
  await run(script, { record, width: 640, height: 400, onFrame: (jpeg) => frames.push(jpeg.toString('hex', 0, 3)) });
  assert.deepEqual(frames, ['ffd8ff', 'ffd8ff']);
  const page = await skiff.open(record);
  t.after(() => page.close());
  assert.deepEqual(await page.eval('[...document.images].map((image) => image.naturalWidth)'), [640, 640]);
  const text = await page.eval('document.body.innerText');
  for (const part of ['complete Do the task.', answer, 'Nothing', '0.28.1']) assert(text.includes(part), part);
});

test('custom tools get checked arguments, and what they return is no evidence', async (t) => {
  const { url, run } = await trial(t);
  const parameters = z.object({ n: z.string().transform(Number) });
  // A name that a later release gave to a tool of its own stays the caller's.
  const tools = [{ name: 'extract', description: 'Doubles.', parameters, run: ({ n }) => `It makes ${n + n}` }];
  const result = await run([use('extract', { m: 1 }), use('extract', { n: '21' }), done('It makes 42', url)], {
    tools,
  });
  assert.match(ended(result, 'unverified').steps[0].result, /n: Invalid input/);
  assert.match(result.model.requests[2].last, /^<page-data-\w+>\n"It makes 42"/);
});

test('a callback that throws ends the run as error', async (t) => {
  const { skiff, url, run } = await trial(t, '<input aria-label=PIN><button>Buy</button>');
  const fail = () => {
    throw new Error('my own bug');
  };
  const secrets = { refs: [{ name: 'pin', origins: [url] }], resolve: fail };
  for (const [options, call] of [
    [{ onEvent: fail }],
    [{ onFrame: async () => fail() }],
    [{ model: fail }],
    [{ model: ({ tools }) => (tools.length ? { calls: [{ name: 'key', arguments: { key: 'Enter' } }] } : fail()) }],
    [{ until: fail }, done('Buy', url)],
    [{ confirm: fail }, click('Buy')],
    [{ secrets }, use('type_secret', { target: { name: 'PIN' }, secret: 'pin' })],
  ]) {
    ended(await run([call], options), 'error', /callback failed: my own bug/);
  }
  ended(await run([], { model: () => {} }), 'error', /model callback failed: it must return/);
  assert.deepEqual(await otherBrowsers(skiff), []);
});

test('an abort rejects, and closes the browser', async (t) => {
  const { skiff, url, site, run } = await trial(t);
  const thinking = new AbortController();
  const never = () => new Promise(() => thinking.abort());
  await assert.rejects(run(never, { signal: thinking.signal }), { name: 'AbortError' });
  const loading = new AbortController();
  const pending = run([], { start: `${url}/hang`, signal: loading.signal });
  await eventually(() => assert(site.requests.includes(`${url}/hang`)));
  loading.abort();
  await assert.rejects(pending, { name: 'AbortError' });
  await eventually(async () => assert.deepEqual(await otherBrowsers(skiff), []));
});

test('runs go side by side, each with its own model, cookies and settings', async (t) => {
  const { skiff, url } = await trial(t, {
    ...PACKAGES,
    'index.html': `<body><script>document.cookie = navigator.userAgent + '=1'</script>
      <button onclick="document.body.append('Jar: ' + document.cookie + '.')">Tell</button>`,
  });
  let waiting = 0;
  let release;
  const together = new Promise((resolve) => {
    release = resolve;
  });
  const one = (userAgent) => {
    const model = async ({ messages, tools }) => {
      if (tools.length === 0) return { text: 'HARMLESS' };
      const { name, input } = messages.length === 1 ? click('Tell') : done(`Jar: ${userAgent}=1.`, url);
      if (++waiting === 2) release();
      await together;
      return { calls: [{ name, arguments: input }], usage: { inputTokens: 5, outputTokens: 1 } };
    };
    return skiff.run('Tell.', { start: url, userAgent, engine: skiff.info.engine, model, signal: t.signal });
  };
  for (const result of await Promise.all([one('ada'), one('bob')])) ended(result, 'complete');
});
