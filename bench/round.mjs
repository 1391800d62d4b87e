// One round of one contender, in a process of its own, so that its start is a cold one.
// Usage: round.mjs CONTENDER SITE. It prints its figures as JSON.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median, timed } from './figures.mjs';
import { memoryOf, processesOf } from './memory.mjs';

const REPEATS = 7;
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

try {
  const smallClick = await clicks();
  await tab.open(`${site}/large`);
  const largeOutline = await timed(1, async () => {
    outline = await tab.outline();
  });
  assert.match(outline, /The very end/);
  const largeClick = await clicks();
  const screenshot = await timed(REPEATS, () => tab.screenshot(picture));
  assert.equal(readFileSync(picture).readUInt32BE(16), 1280);
  const memory = memoryOf(processesOf(`WEBSKIFF_DIR=${process.env.WEBSKIFF_DIR}`));
  const figures = { start, warmStart: start - loading, smallClick, largeClick, largeOutline, screenshot, memory };
  console.log(JSON.stringify({ ...figures, appStep: await steps() }));
} finally {
  await tab.close();
}
