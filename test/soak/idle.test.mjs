import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { start } from '../support/skiff.mjs';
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
