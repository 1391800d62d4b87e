import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { BINARY, ROOT, scratch, start } from '../support/skiff.mjs';
import { ENGINES, forms, PAUSE_MS, share } from './support.mjs';

describe('a caller that stops to think', { concurrency: true }, () => {
  for (const engine of ENGINES) {
    test(`${engine}: browsers work on after each pause`, { timeout: 600_000 }, async (t) => {
      const [skiff, { url }] = [await start({ engine }), await forms(t)];
      t.after(() => skiff.close());
      const [moving, clicked, ...resting] = await Promise.all([1, 2, 3, 4].map(() => skiff.open(url)));
      for (let round = 1; round <= Math.max(2, share(6)); round++) {
        await setTimeout(PAUSE_MS);
        const [fresh, moved, counted] = await Promise.all([
          skiff.open(url),
          moving.click({ name: 'Next' }),
          clicked.click({ name: 'Count' }),
        ]);
        assert.equal(moved.title, `Page ${round}`);
        assert.match(counted.diff, new RegExp(`\\+ Tally ${round}`));
        for (const page of [fresh, ...resting]) assert.match((await page.look()).outline, /Tally 0/);
        await fresh.close();
      }
    });
  }
});

// A fault that one pause in thirty brings out needs more pauses than there is time for.
if (ENGINES.includes('webkitgtk')) {
  test('webkitgtk: 300 pauses on a clock that jumps', { timeout: 600_000 }, async (t) => {
    const [library, clock] = ['clock.so', 'ahead'].map((name) => join(scratch(), name));
    execFileSync('cc', ['-shared', '-fPIC', '-o', library, join(ROOT, 'test/soak/clock.c')]);
    writeFileSync(clock, Int32Array.of(0));
    const engine = `exec:env CLOCK_FILE=${clock} LD_PRELOAD=${library} ${BINARY} engine serve --engine webkitgtk`;
    const [skiff, { url }] = [await start({ engine }), await forms(t)];
    t.after(() => skiff.close());
    const pages = [await skiff.open(url), await skiff.open(url)];
    for (let pause = 1; pause <= 300; pause++) {
      writeFileSync(clock, Int32Array.of((pause * PAUSE_MS) / 1000), { flag: 'r+' });
      // This wakes the engine, whose timers then find the time gone, and reaches no page.
      for (const page of pages) await page.cookies();
      for (const page of pages) assert.match((await page.look()).outline, /Tally 0/);
    }
  });
}
