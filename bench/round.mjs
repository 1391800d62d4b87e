// One round of one contender, in a process of its own, so that its start is a cold one.
// Usage: round.mjs CONTENDER SITE. It prints its figures as JSON.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterSmallPage, median, timed } from './figures.mjs';
import { memoryOf, processesOf } from './memory.mjs';

const REPEATS = 7;
/** Less than any model takes to choose its next call. */
const THOUGHT_MS = 500;
const [name, site] = process.argv.slice(2);
const picture = join(tmpdir(), 'viewport.png');

const began = performance.now();
const library = await import(`./contenders/${name}.mjs`);
const loading = performance.now() - began;
/** @type {Contender} */
const tab = await library.start(`${site}/small`);
let outline = await tab.outline();
const start = performance.now() - began;

// A click counts only if its answer shows the effect.
const clicks = () =>
  timed(REPEATS, async (n) => assert.match(await tab.click(outline, 'button', 'Count'), new RegExp(`Tally ${n}\\b`)));

/** Goes to and fro between two of the application's tabs, each of which draws a list. */
async function steps() {
  await tab.open(`${site}/app`);
  do outline = await tab.outline();
  while (!outline.includes('GettingStarted'));
  const times = [];
  for (let n = 1; n <= REPEATS; n++) {
    const [label, effect] = n % 2 ? ['Tools', /export all/] : ['More', /Orphans/];
    const step = async () => {
      // A tool that reads before the application has drawn must read again.
      let seen = await tab.click(outline, 'tab', label);
      for (const giveUp = Date.now() + 5000; !effect.test(seen) && Date.now() < giveUp; ) seen = await tab.outline();
      assert.match(seen, effect);
    };
    times.push(await timed(1, step));
    // The application builds its tabs anew at each click.
    outline = await tab.outline();
  }
  return median(times);
}

/** @param {number} pause */
async function firstOutline(pause) {
  await tab.open(`${site}/large`);
  if (pause > 0) await setTimeout(pause);
  const time = await timed(1, async () => {
    outline = await tab.outline();
  });
  assert.match(outline, /The very end/);
  return time;
}

/** A load with the first look that a model gets, and how much of that time the look adds. */
async function firstLook() {
  const load = () => tab.open(`${site}/large`);
  const plain = await afterSmallPage(tab, site, load);
  if (!tab.briefTab) {
    const withLook = await afterSmallPage(tab, site, () => load().then(tab.outline));
    return { withLook, firstLook: withLook - plain };
  }
  await tab.open(`${site}/small`);
  const brief = await tab.briefTab(`${site}/large`);
  const withLook = await afterSmallPage(brief, site, async () =>
    assert.match((await brief.open(`${site}/large`)).brief ?? '', /Tally 0/),
  );
  return { withLook, firstLook: withLook - plain };
}

try {
  const smallClick = await clicks();
  const largeOutline = await firstOutline(0);
  const largeClick = await clicks();
  const screenshot = await timed(REPEATS, () => tab.screenshot(picture));
  assert.equal(readFileSync(picture).readUInt32BE(16), 1280);
  const memory = memoryOf(processesOf(`WEBSKIFF_DIR=${process.env.WEBSKIFF_DIR}`));
  const figures = { start, warmStart: start - loading, smallClick, largeClick, largeOutline, screenshot, memory };
  const [appStep, lateOutline] = [await steps(), await firstOutline(THOUGHT_MS)];
  console.log(JSON.stringify({ ...figures, appStep, lateOutline, ...(await firstLook()) }));
} finally {
  await tab.close();
}
