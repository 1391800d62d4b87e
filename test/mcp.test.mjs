import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { getEncoding } from 'js-tiktoken';
import { execute } from './support/cli.mjs';
import { closedPort } from './support/loopback.mjs';
import { click, done, scripted } from './support/model.mjs';
import { eventually } from './support/processes.mjs';
import { PACKAGES } from './support/runs.mjs';
import { PASSWORD, serveShop } from './support/shop.mjs';
import { serve } from './support/site.mjs';
import { BINARY, numberOf, scratch } from './support/skiff.mjs';

const shop = await serveShop({ after });

async function connect(t, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const env = { ...process.env, WEBSKIFF_DIR: scratch() };
  await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp', ...flags], env }));
  t.after(() => client.close());
  const call = async (isError, name, given) => {
    const result = await client.callTool({ name, arguments: given });
    assert.equal(result.isError ?? false, isError, JSON.stringify(result.content));
    return result.content[0].text ?? result.content[0];
  };
  return { client, ok: (...args) => call(false, ...args), refused: (...args) => call(true, ...args) };
}

test('the tool list is described, and under 2,500 tokens', async (t) => {
  const { tools } = await (await connect(t)).client.listTools();
  assert(tools.some((tool) => tool.name === 'web_browse'));
  for (const tool of tools) assert(tool.description, tool.name);
  const tokens = getEncoding('o200k_base').encode(JSON.stringify(tools)).length;
  t.diagnostic(`${tools.length} tools in ${tokens} tokens`);
  assert(tokens < 2500);
});

test('the rarer tools come by a flag, and brief replies are plain text', async (t) => {
  const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
  const full = await connect(t, '--brief', '--all-tools');
  const [usual, all] = [await names(await connect(t)), await names(full)];
  assert(usual.every((name) => all.includes(name)));
  const site = await serve(t, {
    'index.html': '<h2>Tides</h2><table><tr><th>Port<tr><td>Hull</table><h2>Fees</h2>None',
  });
  assert.match(await full.ok('browser_open', { url: site.url }), /^ok\nat .* 200\nbrowser: \w+\n## Tides/);
  assert.equal(await full.ok('look', { within: 'Fees' }), '## Fees\nNone');
  assert.match(await full.ok('extract', { target: 'Tides' }), /"complete":true.*\nPort\nHull$/);
});

test('a model logs in, sees a screenshot as an image, and browses apart from its login', async (t) => {
  const { ok } = await connect(t);
  const outline = await ok('browser_open', { url: shop.url });
  await ok('type', { target: { index: numberOf(outline, 'Password') }, text: PASSWORD });
  await ok('click', { target: numberOf(outline, 'Log in') });
  await ok('wait', { text: 'Kettle' });
  assert.match(await ok('browser_open', { url: `${shop.url}/basket` }), /Gift wrap/);
  assert.match(await ok('web_browse', { url: `${shop.url}/basket` }), /Log in/);
  for (const image of [await ok('screenshot'), await ok('web_browse', { url: shop.url, action: 'screenshot' })]) {
    assert.deepEqual([image.type, image.mimeType], ['image', 'image/png']);
    assert.equal(Buffer.from(image.data, 'base64').readUInt32BE(16), 1280);
  }
});

test('refusals and mistakes are tool errors, and the server goes on', async (t) => {
  const { client, ok, refused } = await connect(t, '--allowed-origins', shop.url);
  assert.match(await refused('look'), /browser_open/);
  await ok('browser_open', { url: shop.url });
  assert.match(await refused('click', { target: { index: 999 } }), /not_found/);
  assert.match(await refused('click', { ref: 1 }), /"ref".*target/);
  assert.match(await refused('eval', { script: 'nope' }), /nope/);
  assert.match(await refused('web_browse', { url: `localhost:${await closedPort()}` }), /allowedOrigins/);
  assert.match(await refused('web_browse', { url: shop.url, action: 'click' }), /selector/);
  await assert.rejects(client.callTool({ name: 'fly' }), /no tool "fly"/);
  assert.match(await ok('look'), /Log in/);
});

test('a null or empty browser is one left out, and the allowed origins still hold', async (t) => {
  const other = await serve(t, { 'index.html': 'Elsewhere' });
  const { ok, refused } = await connect(t, '--allowed-origins', shop.url);
  for (const browser of [null, '', undefined]) {
    assert.match(await refused('browser_open', { url: other.url, browser }), /allowedOrigins/);
    await ok('browser_open', { url: shop.url, browser });
    assert.match(await ok('look', { browser, find: null }), /Log in/);
  }
  assert.deepEqual(other.requests, []);
});

test('only the tools that read say so', async (t) => {
  const { tools } = await (await connect(t)).client.listTools();
  const reading = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
  for (const name of ['look', 'wait', 'screenshot']) assert(reading.includes(name), name);
  for (const name of ['browser_open', 'click', 'eval', 'web_browse', 'run_task']) assert(!reading.includes(name), name);
});

test('a cancelled call gets no reply, and a very tall page comes scaled down', async (t) => {
  const site = await serve(t, { 'index.html': '<p style="height: 9000px">Tall' });
  const { client, ok } = await connect(t, '--width', '200');
  const strays = [];
  client.onerror = (error) => strays.push(error);
  await ok('browser_open', { url: site.url });
  const cancel = new AbortController();
  const hanging = { name: 'eval', arguments: { script: 'fetch("/hang")' } };
  const call = client.callTool(hanging, undefined, { signal: cancel.signal });
  await eventually(() => assert.match(site.requests.join(), /hang/));
  cancel.abort();
  await assert.rejects(call);
  const { content } = await client.callTool({ name: 'screenshot', arguments: { fullPage: true } });
  assert.deepEqual([content[0].mimeType, strays], ['image/jpeg', []]);
  assert.match(content[1].text, /is 2 CSS pixels/);
});

test('a host with no handshake is served too', async () => {
  const ask = (id, method, revision = '2026-07-28') => {
    const params = { name: 'look', _meta: { 'io.modelcontextprotocol/protocolVersion': revision } };
    return JSON.stringify({ jsonrpc: '2.0', id, method, params });
  };
  const input = [ask(0, 'server/discover'), ask(1, 'tools/list'), ask(2, 'tools/call'), ask(3, 'tools/list', '2099')];
  const { out } = await execute(BINARY, ['mcp'], { input: input.join('\n') });
  const [found, listed, called, refused] = out
    .trim()
    .split('\n')
    .map(JSON.parse)
    .sort((a, b) => a.id - b.id);
  assert(found.result.supportedVersions.includes('2026-07-28') && listed.result.tools.length > 0);
  assert.deepEqual([listed.result.ttlMs, called.result.resultType, called.result.isError], [0, 'complete', true]);
  assert.deepEqual([refused.error.code, refused.error.data.supported], [-32022, found.result.supportedVersions]);
});

test('run_task reports its steps to a host that asks for progress', async (t) => {
  const site = await serve(t, PACKAGES);
  const model = await scripted(t, [click('httpx'), done('Latest version: 0.28.1', `${site.url}/httpx`)]);
  const { client } = await connect(t, ...model.flags);
  const told = [];
  const call = { name: 'run_task', arguments: { task: 'Find the version.', start: site.url } };
  const { content } = await client.callTool(call, undefined, { onprogress: ({ message }) => told.push(message) });
  assert.match(content[0].text, /"status":"complete"/);
  assert(told.includes('click'), `${told}`);
});
