// A reading that is made from the last one equals one that is made from nothing.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { serve } from './support/site.mjs';
import { start } from './support/skiff.mjs';

const SEED = Number(process.env.KEPT_SEED ?? 1);
const STEPS = Number(process.env.KEPT_STEPS ?? 60);
const files = Object.fromEntries(
  ['index.html', 'restless.js'].map((name) => [name, readFileSync(new URL(`kept/${name}`, import.meta.url), 'utf8')]),
);

for (const [offset, engine] of [undefined, 'chrome'].entries()) {
  test(`random changes leave the kept reading equal to a full one, on ${engine ?? 'the default engine'}`, async (t) => {
    const skiff = await start({ env: { WEBSKIFF_CHECK_READINGS: '1', ...(engine && { WEBSKIFF_ENGINE: engine }) } });
    const page = await skiff.open(`${(await serve(t, files)).url}/`);
    for (let step = 1; step <= STEPS; step++) {
      const seed = SEED * 100_000 + offset * 50_000 + step;
      const changes = await page.eval(`shake(${seed})`);
      const check = async () => {
        if (step % 5 === 0) await page.mouse('move', 30, (seed * 37) % 450);
        if (step % 25 === 0) await page.resize({ width: step % 50 === 0 ? 1280 : 600, height: 720 });
        await page.look({ maxChars: 100 });
      };
      await check().catch((error) => assert.fail(`step ${step}, ${changes}: ${error.message}`));
    }

    // The check can fail: a sheet's rules are swapped by another window's functions, which nothing here hears.
    await page.eval(
      `const { deleteRule, insertRule } = frames[0].CSSStyleSheet.prototype;
      deleteRule.call(document.styleSheets[0], 1);
      insertRule.call(document.styleSheets[0], 'tr:nth-child(30) td { text-decoration: line-through }', 1);`,
      { body: true },
    );
    await assert.rejects(page.look(), /the kept reading has .* where a full one has /);
  });
}
