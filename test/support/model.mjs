// A scripted model on loopback. It speaks both APIs, and refuses what their references refuse.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './loopback.mjs';

const NAME = /^[\w-]{1,64}$/;

function hasOnly(object, keys) {
  for (const key of Object.keys(object)) assert(keys.split(' ').includes(key), `${key} is not permitted`);
}

/** Every call needs its result, before anything else is said. */
function checkPairs(messages) {
  let open = [];
  for (const { role, calls = [], answers } of messages) {
    if (role === 'tool') assert.equal(answers, open.shift(), 'a result answers no call');
    else assert.deepEqual(open.splice(0), [], 'calls have no results');
    open = [...open, ...calls];
  }
  assert.deepEqual(open, [], 'calls have no results');
  assert.equal(messages[0].role, 'user');
  assert.notEqual(messages.at(-1).role, 'assistant');
}

const openai = {
  path: '/v1/chat/completions',
  read(body) {
    const routed = body.model.startsWith('anthropic/') ? ' cache_control' : '';
    hasOnly(body, `model messages tools max_tokens max_completion_tokens temperature reasoning_effort${routed}`);
    assert.notDeepEqual(body.tools, []);
    const [system, ...rest] = body.messages;
    assert.equal(system.role, 'system');
    const messages = rest.map((message) => {
      const { role, content, tool_calls: calls, tool_call_id: answers } = message;
      hasOnly(message, `role content ${{ user: '', assistant: 'tool_calls', tool: 'tool_call_id' }[role]}`);
      assert(typeof content === 'string' || role === 'user', 'only a user gives images');
      const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
      const images = parts.filter(({ type }) => type !== 'text').map((part) => part.image_url.url);
      for (const url of images) assert.match(url, /^data:image\/(png|jpeg);base64,/);
      for (const call of calls ?? []) assert(call.type === 'function' && JSON.parse(call.function.arguments));
      const text = parts.map((part) => part.text ?? '').join('');
      return { role, text, images: images.map((url) => url.split(',')[1]), calls: calls?.map(({ id }) => id), answers };
    });
    const tools = (body.tools ?? []).map((tool) => {
      assert.equal(tool.type, 'function');
      hasOnly(tool.function, 'name description parameters');
      return tool.function;
    });
    return { system: system.content, messages, tools };
  },
  write: ({ text, calls }) => ({
    object: 'chat.completion',
    choices: [
      {
        index: 0,
        finish_reason: calls.length ? 'tool_calls' : 'stop',
        message: {
          role: 'assistant',
          content: text || null,
          refusal: null,
          tool_calls: calls.map(({ id, name, input }) => ({
            id,
            type: 'function',
            function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
          })),
        },
      },
    ],
    usage: { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } },
  }),
};

/** Thinking is bound to all that came before it, cache marks aside. */
const signature = ({ system, tools }, before) =>
  createHash('sha256')
    .update(JSON.stringify([system, tools, before], (key, value) => (key === 'cache_control' ? undefined : value)))
    .digest('hex');

function readBlocks(role, blocks) {
  assert(blocks.length > 0, 'content is empty');
  for (const block of blocks) {
    if (block.type === 'text') assert(block.text.trim(), 'a text block is empty');
    if (block.type === 'tool_use') assert(NAME.test(block.id) && block.input.constructor === Object);
    if (block.type === 'image') assert.match(`${block.source.type} ${block.source.media_type}`, /^base64 image\//);
  }
  const of = (type) => blocks.filter((block) => block.type === type);
  const text = of('text').map((block) => block.text);
  const images = of('image').map(({ source }) => source.data);
  return { role, text: text.join(''), images, calls: of('tool_use').map(({ id }) => id) };
}

const anthropic = {
  path: '/v1/messages',
  read(body, headers) {
    hasOnly(body, 'model max_tokens system messages tools temperature output_config');
    assert.equal(headers['anthropic-version'], '2023-06-01');
    assert(body.max_tokens >= 1, 'max_tokens is required');
    assert(JSON.stringify(body).split('"cache_control"').length <= 5, 'at most 4 cache marks');
    const messages = body.messages.flatMap(({ role, content }, index) => {
      assert.equal(role, index % 2 ? 'assistant' : 'user');
      for (const block of content.filter(({ type }) => type === 'thinking')) {
        assert.equal(block.signature, signature(body, body.messages.slice(0, index)), 'thinking has another prefix');
      }
      const results = content.filter(({ type }) => type === 'tool_result');
      assert.deepEqual(content.slice(0, results.length), results, 'results come first');
      return [
        ...results.map((result) => ({ ...readBlocks('tool', result.content), answers: result.tool_use_id })),
        ...(results.length && results.length === content.length ? [] : [readBlocks(role, content)]),
      ];
    });
    const tools = (body.tools ?? []).map((tool) => {
      hasOnly(tool, 'name description input_schema');
      return { ...tool, parameters: tool.input_schema };
    });
    return { system: readBlocks('system', body.system).text, messages, tools };
  },
  write: ({ text, calls }, body) => ({
    type: 'message',
    role: 'assistant',
    stop_reason: calls.length ? 'tool_use' : 'end_turn',
    content: [
      { type: 'thinking', thinking: '', signature: signature(body, body.messages) },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map((call) => ({ type: 'tool_use', ...call })),
    ],
    usage: { input_tokens: 600, cache_read_input_tokens: 400, cache_creation_input_tokens: 0, output_tokens: 100 },
  }),
};

export const APIS = { openai, anthropic };

/** A tool call, for a script. */
export const use = (name, input = {}) => ({ name, input });
export const click = (name) => use('click', { target: { name } });
export const type = (name, text) => use('type', { target: { name }, text });
export const done = (quote, url, more) =>
  use('done', { status: 'complete', answer: 'Done.', evidence: quote ? [{ quote, url }] : [], ...more });
export const giveUp = use('done', { status: 'blocked', answer: 'No way on.' });

/**
 * Answers each request with the script's next turn: text, a call, a list of those, a raw
 * `{ status, headers, body }`, or a function of the request that gives one. A script that is a function
 * gives every turn. The check for irreversible actions is answered by `judge`, and kept in `checks`.
 */
export async function scripted(t, script, { api = 'openai', judge = () => 'HARMLESS' } = {}) {
  const model = { requests: [], checks: [] };
  const faults = [];
  let ids = 0;
  // A claim that does not hold is sent back, and a scripted model makes it again.
  const insisting = script.at?.(-1)?.name === 'done' ? script.at(-1) : undefined;
  const answer = async (incoming) => {
    assert.equal(`${incoming.method} ${incoming.url}`, `POST ${APIS[api].path}`);
    assert.equal(incoming.headers['content-type'], 'application/json');
    const body = await json(incoming);
    assert(body.model, 'model is required');
    const request = { ...APIS[api].read(body, incoming.headers), body, headers: incoming.headers, at: Date.now() };
    checkPairs(request.messages);
    for (const { name, parameters } of request.tools) assert(NAME.test(name) && parameters.type === 'object');
    request.last = request.messages.at(-1).text;
    const isCheck = request.tools.length === 0 && request.system.includes('IRREVERSIBLE');
    const index = model[isCheck ? 'checks' : 'requests'].push(request) - 1;
    let turn = isCheck ? judge : typeof script === 'function' ? script : (script[index] ?? insisting);
    if (typeof turn === 'function') turn = await turn(request, index);
    assert(turn !== undefined, `the script has no turn for: ${request.last}`);
    if (turn.status) return turn;
    const parts = [turn].flat();
    const calls = parts.filter((part) => part.name).map((call) => ({ id: `call_${++ids}`, ...call }));
    const text = parts.filter((part) => typeof part === 'string').join('');
    return { status: 200, body: APIS[api].write({ text, calls }, body) };
  };
  const server = createServer(async (incoming, response) => {
    const { status, headers, body } = await answer(incoming).catch((error) => {
      faults.push(error.stack);
      return { status: 400, body: { type: 'error', error: { type: 'invalid_request_error', message: error.message } } };
    });
    response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body ?? {}));
  });
  const url = `http://127.0.0.1:${await listen(t, server)}/v1`;
  return Object.assign(model, {
    url,
    faults,
    options: { model: api, modelName: 'scripted', modelOptions: { base_url: url } },
    flags: ['--model', api, '--model-name', 'scripted', '--model-option', `base_url=${url}`],
  });
}
