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

/** @type {(selector: string, label: string) => { x: number, y: number }} */
function pointOn(selector, label) {
  const found = [...document.querySelectorAll(selector)].find((each) => each.textContent?.trim() === label);
  const { x = 0, y = 0 } = found?.getBoundingClientRect() ?? {};
  return { x: x + 10, y: y + 10 };
}

/** It asks the engine what a reading does, to know what shows, and returns the words. It finds no control, and writes no line. */
function walk() {
  /** @type {string[]} */
  const words = [];
  /** @type {(element: Element) => unknown} */
  function measure(element) {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return undefined;
    /** @type {unknown[]} */
    const facts = [style.position, style.cursor, style.opacity, style.visibility, style.textDecorationLine];
    facts.push(element.shadowRoot, element.localName === 'a' && /** @type {HTMLAnchorElement} */ (element).href);
    for (const name of element.getAttributeNames()) facts.push(element.getAttribute(name));
    if (display !== 'inline') {
      facts.push(style.transform, style.clipPath, style.overflow, style.containerType, style.contentVisibility);
      facts.push(element.getBoundingClientRect());
    }
    let text = '';
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (node instanceof Element) facts.push(measure(node));
      else if (node instanceof Text) text += node.data;
    }
    if (text.trim()) facts.push(words.push(text), style.fontSize, style.whiteSpace, style.textIndent, style.color);
    return facts;
  }
  measure(document.body);
  return words.join('');
}

/** @param {NodeJS.ProcessEnv} env */
async function startEngine(env) {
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
  /** @param {string} body */
  const run = (body) => call('evaluate', { view, body: `${body}.toString()` });
  await call('start', { isolatedScript: `webskiffSend('ready')`, pageScript: '0' });
  await call('openStorage', { storage: 'storage' });
  await call('openView', { view, storage: 'storage', width: 1280, height: 720 });
  return { call, load, run, stop: () => Promise.all([once(child, 'exit'), child.stdin.end()]) };
}

/**
 * Times the walk as a round does a first outline: in a new engine, after a small page.
 * @type {(site: string, env: NodeJS.ProcessEnv) => Promise<number>}
 */
async function firstWalk(site, env) {
  const { load, run, stop } = await startEngine(env);
  try {
    await load(`${site}/small`);
    await run(`return (${walk})()`);
    await load(`${site}/large`);
    await run(`await (${painted})(); return ''`);
    return await timed(1, async () => assert.match(await run(`return (${walk})()`), /The very end/));
  } finally {
    await stop();
  }
}

/**
 * @param {string} site
 * @param {NodeJS.ProcessEnv} env
 * @param {string} text
 * @param {number[]} rows the sizes of the tables to click in
 * @returns {Promise<{ typing: number, walking: number, stepping: number, clicking: Record<number, number> }>}
 */
export async function floors(site, env, text, rows) {
  const [walks, typings] = /** @type {[number[], number[]]} */ ([[], []]);
  while (walks.length < 5) walks.push(await firstWalk(site, env));
  const { call, load, run, stop } = await startEngine(env);
  /**
   * Times a click and the frame after it, by which an expression must show the effect.
   * @type {(selector: string, label: string, expression: string, effect: RegExp) => Promise<number>}
   */
  async function click(selector, label, expression, effect) {
    const at = JSON.parse(await run(`return JSON.stringify((${pointOn})('${selector}', '${label}'))`));
    return timed(1, async () => {
      await call('mouse', { view, action: 'move', ...at });
      for (const action of ['down', 'up']) await call('mouse', { view, action, ...at, button: 'left', clicks: 1 });
      assert.match(await run(`await (${painted})(); return ${expression}`), effect);
    });
  }
  try {
    const events = [...text].flatMap((key) => [true, false].map((down) => ({ view, key, down })));
    while (typings.length < 3) {
      await load(`${site}/small`);
      await run(`document.body.appendChild(document.createElement('textarea')).focus(); return ''`);
      typings.push(await timed(1, () => call('keys', { view, events })));
      assert.equal(await run(`return document.querySelector('textarea').value`), text);
    }
    /** @type {Record<number, number>} */
    const clicking = {};
    for (const count of rows) {
      await load(`${site}/table/${count}`);
      const [row, times] = ['tr:nth-child(4)', /** @type {number[]} */ ([])];
      for (let n = 1; n <= 7; n++)
        times.push(
          await click(
            `${row} button`,
            'Add',
            `document.querySelector('${row}').cells[1].textContent`,
            new RegExp(`^${n}$`),
          ),
        );
      clicking[count] = median(times);
    }
    await load(`${site}/app`);
    await run(`while (!document.querySelector('[role=tab]')) await (${painted})(); await (${painted})(); return ''`);
    const steps = [];
    for (let n = 1; n <= 7; n++) {
      const [label, effect] = n % 2 ? ['Tools', /export all/] : ['More', /Orphans/];
      steps.push(
        await click('[role=tab]', label, `document.querySelector('[role=tabpanel]').parentNode.textContent`, effect),
      );
    }
    return { typing: median(typings), walking: median(walks), stepping: median(steps), clicking };
  } finally {
    await stop();
  }
}
