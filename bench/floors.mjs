// What an engine takes by itself, driven over its wire with no page layer. No reading or action can cost less.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { median, timed } from './figures.mjs';

const binaryPath = fileURLToPath(new URL('../bin/webskiff', import.meta.url));
const view = 'view';

/** The next four run in the page. */
const loaded = () =>
  new Promise((done) => (document.readyState === 'complete' ? done(0) : addEventListener('load', done)));

const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

function buttonOfRow3() {
  const { x = 0, y = 0 } = document.querySelector('tr:nth-child(4) button')?.getBoundingClientRect() ?? {};
  return { x: x + 10, y: y + 10 };
}

/** It asks the least that tells what shows, and where. It finds no control, and writes no line. */
function walk() {
  const began = performance.now();
  /** @type {(node: Node) => unknown} */
  const measure = (node) => {
    if (!(node instanceof Element)) return node.nodeValue;
    const { display, visibility, opacity, position, overflow, cursor } = getComputedStyle(node);
    if (display === 'none') return undefined;
    const attributes = node.getAttributeNames().map((name) => node.getAttribute(name));
    const top = display === 'inline' ? 0 : node.getBoundingClientRect().top;
    return [visibility, opacity, position, overflow, cursor, attributes, top, [...node.childNodes].map(measure)];
  };
  measure(document.body);
  return performance.now() - began;
}

/** @param {NodeJS.ProcessEnv} env */
function startEngine(env) {
  const child = spawn(binaryPath, ['engine', 'serve'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const heard = new EventEmitter();
  let id = 0;
  createInterface(child.stdout).on('line', (line) => {
    const message = JSON.parse(line);
    heard.emit(`${message.id ?? 'event'}`, message);
  });
  /** @type {(method: string, params: object) => Promise<string>} */
  async function call(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    const [{ result, error }] = await once(heard, `${id}`);
    assert(!error, error?.message);
    return result;
  }
  /** @param {string} url */
  async function load(url) {
    const events = on(heard, 'event');
    await call('navigate', { view, url });
    for await (const [{ params }] of events) if (params.kind === 'frameReady' && params.main) break;
    await call('evaluate', { view, body: `await (${loaded})(); return ''` });
  }
  return { call, load, stop: () => child.stdin.end() };
}

/**
 * @param {string} site
 * @param {NodeJS.ProcessEnv} env
 * @param {string} text
 * @param {number[]} rows the sizes of the tables to click in
 * @returns {Promise<{ typing: number, walking: number, clicking: Record<number, number> }>}
 */
export async function floors(site, env, text, rows) {
  const { call, load, stop } = startEngine(env);
  /** @param {string} body */
  const evaluate = async (body) => Number(await call('evaluate', { view, body: `${body}.toString()` }));
  try {
    await call('start', { isolatedScript: `webskiffSend('ready')`, pageScript: '0' });
    await call('openStorage', { storage: 'storage' });
    await call('openView', { view, storage: 'storage', width: 1280, height: 720 });
    const [walks, typings] = /** @type {[number[], number[]]} */ ([[], []]);
    const events = [...text].flatMap((key) => [true, false].map((down) => ({ view, key, down })));
    while (walks.length < 3) {
      await load(`${site}/large`);
      walks.push(await evaluate(`document.body.offsetHeight; return (${walk})()`));
      await load(`${site}/small`);
      await evaluate(`document.body.appendChild(document.createElement('textarea')).focus(); return ''`);
      typings.push(await timed(1, () => call('keys', { view, events })));
      assert.equal(await evaluate(`return document.querySelector('textarea').textLength`), text.length);
    }
    /** @type {Record<number, number>} */
    const clicking = {};
    for (const count of rows) {
      await load(`${site}/table/${count}`);
      const at = JSON.parse(await call('evaluate', { view, body: `return JSON.stringify((${buttonOfRow3})())` }));
      clicking[count] = await timed(7, async (n) => {
        await call('mouse', { view, action: 'move', ...at });
        for (const action of ['down', 'up']) await call('mouse', { view, action, ...at, button: 'left', clicks: 1 });
        assert.equal(
          await evaluate(`await (${painted})(); return document.querySelector('tr:nth-child(4)').cells[1].textContent`),
          n,
        );
      });
    }
    return { typing: median(typings), walking: median(walks), clicking };
  } finally {
    stop();
  }
}
