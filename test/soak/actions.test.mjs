import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { median } from '../../bench/figures.mjs';
import { memoryOf, processesOf } from '../../bench/memory.mjs';
import { Webskiff } from '../../sdk-ts/dist/esm.mjs';
import { descendants, eventually, isRunning } from '../support/processes.mjs';
import { BINARY, numberOf, refused, scratch, start } from '../support/skiff.mjs';
import { dice, ENGINES, forms, PAUSE_MS, share } from './support.mjs';

const MINUTES = 60_000;
const MAX_BROWSERS = 64;
const PAGES_BETWEEN_PAUSES = 150;

const counts = (outcome, form) =>
  assert.match(outcome.diff, new RegExp(`^\\+ .*(Tally|Inner) ${++form.count}\\b`, 'm'));

/** Each takes what the form is known to hold, and checks the outcome against it. */
const ACTIONS = [
  async (page, form) => counts(await page.click(form.button), form),
  async (page, form) => counts(await page.click({ name: 'Fetch' }), form),
  async (page, form) => counts(await page.click({ role: 'button', name: 'Inner' }), form),
  async (page, form) => {
    assert.equal((await page.click({ name: 'Ask' })).dialog?.message, 'Sure?');
    counts(await page.dialog(true), form);
  },
  async (page, form, draw) => {
    const who = `é${draw(1000)}`;
    const { changed, diff = '' } = await page.type({ name: 'Name' }, who);
    assert.deepEqual([changed, diff.includes(`= "${who}"`)], [who !== form.who, who !== form.who], diff);
    form.who = who;
  },
  async (page, form, draw) => {
    const size = 'SML'[draw(3)];
    assert.equal((await page.fill({ name: 'Size' }, size)).changed, size !== form.size);
    form.size = size;
  },
  async (page, form) => {
    form.wrap = !form.wrap;
    assert.match((await page.click({ name: 'Wrap' })).diff, form.wrap ? /\+.* on\]Wrap/ : /\+.* off\]Wrap/);
  },
  async (page) => assert.equal((await page.click({ x: 900, y: 600 })).changed, false),
  (page) => refused(page.click({ name: 'Pay' }), 'disabled'),
  (page, form) => refused(page.click(form.oldButton), 'stale'),
];

/** Goes through pages, with ten actions on each, and holds each page against what the outcomes said. */
async function walk(page, pages, afterPage = () => {}) {
  const draw = dice();
  let button = numberOf((await page.look()).outline, 'Count');
  for (let n = 1; n <= pages; n++) {
    const arrived = await page.click({ name: 'Next' });
    assert.deepEqual([arrived.title, arrived.changed, !arrived.pending], [`Page ${n}`, true, true]);
    const form = { count: 0, who: '', size: 'S', wrap: false, oldButton: button };
    form.button = button = numberOf(arrived.diff, 'Count');
    for (let step = 0; step < 10; step++) await ACTIONS[draw(ACTIONS.length)](page, form, draw);
    const truth = await page.eval('[count, who.value, size.value, wrap.checked]');
    assert.deepEqual(truth, [form.count, form.who, form.size, form.wrap], `page ${n}`);
    afterPage(n);
    if (n % PAGES_BETWEEN_PAUSES === 0) await setTimeout(PAUSE_MS);
  }
}

/** A page that is busy and keeps all that it makes. A collection that frees nothing may be an engine's last. */
const BUSY_SPELL = `new Promise((resolve) => {
  const end = Date.now() + 3000;
  window.kept = [];
  (function frame() {
    setTimeout(() => {});
    kept.push(Array.from({ length: 2000 }, () => ({})));
    Date.now() < end ? requestAnimationFrame(frame) : resolve();
  })();
}).then(() => { kept = null })`;

/** Walks in a server of its own, and ends that with SIGQUIT, on which a Go process lists its goroutines. */
async function measuredWalk(t, engine, pages) {
  const socket = join(scratch(), 'socket');
  const server = spawn(BINARY, ['serve', '--engine', engine, '--listen', `unix:${socket}`], {
    // This passes on what the engine's process prints.
    env: { ...process.env, WEBSKIFF_DEBUG: '1', WEBSKIFF_DIR: scratch(), TMPDIR: scratch() },
  });
  t.after(() => server.kill());
  const printed = text(server.stderr);
  await eventually(() => assert(existsSync(socket)));
  const skiff = await Webskiff.connect(`unix:${socket}`);
  const samples = [];
  await walk(await skiff.open((await forms(t)).url), pages, () => {
    const pids = [server.pid, ...descendants(server.pid).map(({ pid }) => pid)];
    const open = (pid) => (isRunning(pid) ? readdirSync(`/proc/${pid}/fd`).length : 0);
    samples.push({ memory: memoryOf(pids), descriptors: pids.reduce((sum, pid) => sum + open(pid), 0) });
  });
  const child = descendants(server.pid).find(({ name }) => name === 'webskiff');
  process.kill(child.pid, 'SIGQUIT');
  await eventually(() => assert(!existsSync(`/proc/${child.pid}`)));
  server.kill('SIGQUIT');
  await once(server, 'exit');
  return { samples, goroutines: (await printed).match(/^goroutine \d+/gm).length };
}

for (const engine of ENGINES) {
  test(`${engine}: 10,000 actions over 1,000 navigations`, { timeout: 25 * MINUTES }, async (t) => {
    const warm = await measuredWalk(t, engine, 10);
    const { samples, goroutines } = await measuredWalk(t, engine, share(1000));
    const fifths = (key) =>
      [0, 1, 2, 3, 4].map((fifth) =>
        median(samples.filter((_, i) => Math.floor((5 * i) / samples.length) === fifth).map((each) => each[key])),
      );
    const [memory, descriptors] = [fifths('memory').map(Math.round), fifths('descriptors')];
    t.diagnostic(`by fifths: MiB ${memory}; descriptors ${descriptors}; goroutines ${warm.goroutines} → ${goroutines}`);
    assert(Math.max(...memory) <= Math.min(...memory) * 1.15, `memory is not flat: ${memory}`);
    assert(Math.max(...descriptors) <= Math.min(...descriptors) + 10, `descriptors are not flat: ${descriptors}`);
    assert(goroutines <= warm.goroutines + 10, `goroutines grow: ${warm.goroutines} to ${goroutines}`);
  });

  test(`${engine}: old pages are still freed after a busy one`, { timeout: 5 * MINUTES }, async (t) => {
    const dir = scratch();
    const skiff = await start({ engine, env: { WEBSKIFF_DIR: dir } });
    t.after(() => skiff.close());
    const page = await skiff.open((await forms(t)).url);
    const next = async (pages) => {
      for (let n = 0; n < pages; n++) await page.click({ name: 'Next' });
      return Math.round(memoryOf(processesOf(`WEBSKIFF_DIR=${dir}`)));
    };
    const before = await next(3);
    // A spell matters only if a collection falls due in it, so there are several.
    for (let spell = 0; spell < 5; spell++) {
      await page.eval(BUSY_SPELL);
      const after = await next(60);
      assert(after <= before * 1.5, `memory grows from ${before} to ${after} MiB`);
    }
  });

  test(`${engine}: 20 browsers work side by side, and one past the limit is refused`, {
    timeout: 10 * MINUTES,
  }, async (t) => {
    const [skiff, { url }] = [await start({ engine }), await forms(t)];
    t.after(() => skiff.close());
    await Promise.all(Array.from({ length: 20 }, async () => walk(await skiff.open(url), 3)));
    for (let open = 20; open < MAX_BROWSERS; open++) await skiff.open();
    await assert.rejects(skiff.open(), { message: new RegExp(String(MAX_BROWSERS)) });
    await skiff.page((await skiff.list())[0].browser).close();
    await walk(await skiff.open(url), 1);
  });
}
