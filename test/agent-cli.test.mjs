// Runs from the command line and over MCP.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Webskiff } from '../sdk-ts/dist/esm.mjs';
import { APIS, click, done, giveUp, scripted, use } from './support/model.mjs';
import { eventually } from './support/processes.mjs';
import { ended, NO_MODEL, PACKAGES } from './support/runs.mjs';
import { serve } from './support/site.mjs';
import { BINARY, scratch } from './support/skiff.mjs';

const environment = (more) => ({ ...process.env, ...NO_MODEL, WEBSKIFF_DIR: scratch(), ...more });

function webskiff(args, { input = '', env, cwd } = {}) {
  const child = spawn(BINARY, args, { env: environment(env), cwd, timeout: 60_000 });
  const got = { stdout: '', stderr: '' };
  for (const name of Object.keys(got)) child[name].on('data', (chunk) => (got[name] += chunk));
  // A command that ends on a bad flag may be gone before its input is written.
  child.stdin.on('error', (error) => assert.equal(error.code, 'EPIPE')).end(input);
  const ending = once(child, 'close').then(([code]) => ({ code, ...got }));
  return Object.assign(ending, { got });
}

const SHOP = { ...PACKAGES, shop: '<button onclick="this.replaceWith(`Bought one`)">Buy</button>' };

test('each status has its own exit status', async (t) => {
  const { url } = await serve(t, SHOP);
  const claim = (status) => [use('done', { status, answer: 'Why.' })];
  // One browser serves them all, as starting an engine takes most of a run's time.
  const env = { WEBSKIFF_DIR: scratch() };
  t.after(() => webskiff(['daemon', 'stop'], { env }));
  const { browser } = JSON.parse((await webskiff(['open', `${url}/shop`], { env })).stdout);
  for (const [status, code, script, ...flags] of [
    ['complete', 0, [done('Buy', `${url}/shop`)], '--until', '/sh*p'],
    ['error', 1, [{ status: 400 }]],
    ['unverified', 3, [done('Buy', `${url}/shop`)], '--until', '/elsewhere'],
    ['needs_login', 4, claim('needs_login')],
    ['needs_input', 5, claim('needs_input')],
    ['needs_confirmation', 6, [click('Buy')]],
    ['blocked', 7, [giveUp]],
    ['stuck', 8, () => use('look')],
    ['budget_exceeded', 9, [use('look')], '--max-steps', '1'],
    ['unavailable', 10, [{ status: 503, headers: { 'Retry-After': '3600' } }]],
  ]) {
    const model = await scripted(t, script);
    const ran = await webskiff(['run', 'Do it.', '--browser', browser, ...model.flags, ...flags], { env });
    assert.deepEqual([ran.code, JSON.parse(ran.stdout || '{}').status], [code, status], ran.stderr);
  }
});

test('a bad flag is a usage error, which names it and shows no secret', async (t) => {
  const model = await scripted(t, []);
  for (const [message, ...flags] of [
    [/max-steps/, '--max-steps', '0'],
    [/price/, '--max-dollars', '1'],
    [/SKIFF_UNSET_KEY/, '--model-option', 'api_key_env=SKIFF_UNSET_KEY'],
    [/nullable/, '--output', '{"nullable":true}'],
    [/secret pw is not set/, '--secret', 'pw=hunter2@127.0.0.1'],
    [/NAME=ENV@ORIGIN/, '--secret', 'pw=hunter2'],
  ]) {
    const { code, stdout, stderr } = await webskiff(['run', 'Do it.', ...model.flags, ...flags]);
    assert.deepEqual([code, stdout], [2, ''], stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});

test('--confirm asks each time, and steps show as they happen', async (t) => {
  const { url } = await serve(t, { 'index.html': SHOP.shop + SHOP.shop.replace('>Buy', '>Pay') });
  const model = await scripted(t, [
    click('Buy'),
    () => eventually(() => assert.match(running.got.stderr, /→ click .*Buy.*changed/)).then(() => click('Pay')),
  ]);
  const running = webskiff(['run', 'Buy.', '--start', url, '--confirm', ...model.flags], { input: 'y\n' });
  const { code, stdout, stderr } = await running;
  assert.equal(code, 6, stderr);
  assert.equal(stderr.match(/Allow it\?/g).length, 2);
  assert.match(JSON.parse(stdout).error, /declined.*Pay/);
});

test('flags give secrets, inputs, files, a schema and a trace', async (t) => {
  const { url } = await serve(t, {
    'index.html': `<input aria-label=Token oninput="out.textContent = 'Length ' + value.length + ' of ' + value">
      <p id=out></p><input type=file aria-label=CV>`,
  });
  const cwd = scratch();
  writeFileSync(join(cwd, 'cv.txt'), 'cv');
  const calls = [
    use('type_secret', { target: { name: 'Token' }, secret: 'token' }),
    use('upload', { target: { name: 'CV' }, files: ['cv.txt'] }),
  ];
  const model = await scripted(t, [calls, done('Length 8 of', url, { data: 8 })], { api: 'anthropic' });
  const flags = `--secret token=TOKEN@${url} --input who=a,b --attach cv.txt --output {"type":"integer"} --record t.html`;
  const env = { TOKEN: 'hunter22', ANTHROPIC_API_KEY: 'test-key', WEBSKIFF_DEBUG: '1' };
  const ran = await webskiff(['run', 'Do it.', '--start', url, ...model.flags, ...flags.split(' ')], { env, cwd });
  assert.deepEqual([ran.code, JSON.parse(ran.stdout).data], [0, 8], ran.stderr);
  assert.equal(model.requests[0].headers['x-api-key'], 'test-key');
  assert.match(model.requests[0].last, /"who":"a,b"/);
  assert.doesNotMatch(JSON.stringify([ran, model.requests, readFileSync(join(cwd, 't.html'), 'utf8')]), /hunter22/);
});

test('a key goes to the provider that was named, and into no error', async (t) => {
  const { url } = await serve(t, PACKAGES);
  const refuse = ({ headers }) => ({ status: 401, body: { error: { message: `Bad: ${headers.authorization}` } } });
  const model = await scripted(t, refuse);
  const ask = (flags) => webskiff(['run', 'Do it.', '--start', url, ...flags], { env: { OPENAI_API_KEY: 'sk-test' } });
  const { stdout, stderr } = await ask(model.flags);
  assert.match(JSON.parse(stdout).error, /401: Bad: Bearer \(the key\)/);
  assert.doesNotMatch(stdout + stderr, /sk-test/);
  await ask(['--model-option', `base_url=${model.url}`]);
  assert.deepEqual(
    model.requests.map(({ headers }) => headers.authorization),
    ['Bearer sk-test', undefined],
  );
});

for (const api of Object.keys(APIS)) {
  test(`conformance --model ${api} passes a sound model, and fails one that calls no tool`, async (t) => {
    const grade = async (call) => {
      const model = await scripted(t, ['Pineapple.', call, 'It is walrus.', 'Red.'], { api });
      const { code, stdout } = await webskiff(['conformance', ...model.flags, '--vision', '--json']);
      assert.equal(model.requests[3].messages[0].images.length, 1);
      return [code, JSON.parse(stdout).results.flatMap(({ name, status }) => (status === 'pass' ? [] : name))];
    };
    assert.deepEqual(await grade(use('lookup', { city: 'Oslo' })), [0, []]);
    assert.deepEqual(await grade('I would rather not.'), [1, ['tool calls']]);
  });
}

test("over MCP, the operator's flags are ceilings", async (t) => {
  const site = await serve(t, SHOP);
  let script;
  const model = await scripted(t, (_, turn) => script ?? use('look', { find: `word ${turn}` }));
  const client = new Client({ name: 'test', version: '1' });
  const args = ['mcp', ...model.flags, '--max-steps', '3', '--allowed-origins', site.url];
  await client.connect(new StdioClientTransport({ command: BINARY, args, env: environment() }));
  t.after(() => client.close());
  const call = async (more) => {
    const given = { task: 'Do it.', start: `${site.url}/shop`, ...more };
    const { isError, content } = await client.callTool({ name: 'run_task', arguments: given });
    return `${isError ? 'failed' : 'passed'} ${content[0].text}`;
  };
  assert.match(await call({ limits: { maxSteps: 100 } }), /^failed .*maxSteps \(3\)/);
  assert.match(await call({ limits: { maxSteps: 1 } }), /^failed .*maxSteps \(1\)/);
  for (const name of ['authorization', 'modelOptions', 'allowedOrigins', 'record']) {
    assert.match(await call({ [name]: {} }), new RegExp(`^failed .*has no "${name}"`));
  }
  assert.match(await call({ limits: { maxSteps: -1 } }), /^failed .*limits.maxSteps .*minimum/);
  assert.match(await call({ start: site.other }), /^failed/);
  assert(!site.requests.some((each) => each.startsWith(site.other)));
  script = click('Buy');
  assert.match(await call(), /^failed .*needs_confirmation/);
  script = done('Buy', `${site.url}/shop`, { data: 1, derived: [{ path: '/', by: 'count', from: ['Buy'] }] });
  assert.match(await call({ output: { type: 'integer' } }), /^passed .*"data":1.*"quote":"Buy"/);
});

test("a network client runs with its own model, and cannot aim the server's", async (t) => {
  const { url } = await serve(t, {
    'index.html': `<input type=file aria-label=CV onchange="out.append('Got ' + files[0].size + ' bytes')"><p id=out>`,
  });
  const server = spawn(BINARY, ['serve', '--listen', 'ws://127.0.0.1:0'], { env: environment() });
  t.after(() => server.kill() && once(server, 'close'));
  const [address] = await once(createInterface(server.stdout), 'line');
  const skiff = await Webskiff.connect(address);
  const turns = [use('upload', { target: { name: 'CV' }, files: ['cv.txt'] }), done('Got 2 bytes', url)];
  const model = () => ({ calls: turns.splice(0, 1).map(({ name, input }) => ({ name, arguments: input })) });
  const elsewhere = await scripted(t, []);
  for (const [options, message] of [
    [elsewhere.options, /modelOptions/],
    [{ record: join(scratch(), 'trace.html') }, /record/],
    [{ downloads: scratch() }, /downloadDir/],
    [{ start: join(scratch(), 'page.html') }, /start/],
  ]) {
    await assert.rejects(skiff.run('Do it.', { model, ...options }), { message });
  }
  ended(await skiff.run('Do it.', { start: url, model, attachments: [{ name: 'cv.txt', data: 'cv' }] }), 'complete');
  await skiff.close();
});
