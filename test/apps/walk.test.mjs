// Clicks through applications at random, and holds each reading and outcome against what the engine shows.
// APPS_SEED picks other walks, and APPS_STEPS their length.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ENGINES, start } from '../support/skiff.mjs';
import { NAMES, startApp } from './apps.mjs';
import { sight, stillness } from './sight.mjs';

const STEPS = Number(process.env.APPS_STEPS ?? 50);
const STEPS_PER_LOAD = 10;
const MOST = { faults: 0.02, pending: 0.05 };
/** What would end the walk, or leave the application. */
const SHUNNED = /delete|log ?out|export|download|print|new window|save changes|language|website|password/i;
const HONEST_REFUSALS = ['native_picker', 'disabled'];

const wordsOf = (text) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
const lacking = (words, text) => [...new Set(words)].filter((word) => !text.toLowerCase().includes(word));
const withoutMarks = (text) => text.replace(/\[[^\]]*\]/g, ' ');

function chooser(seed) {
  let state = seed;
  return (list) => {
    state = (state * 16807) % 2147483647;
    return list[state % list.length];
  };
}

async function observe(page) {
  await page.eval(`(${stillness})()`, { timeoutMs: 30_000 });
  const { outline } = await page.look({ maxChars: 0 });
  const { actions } = await page.snapshot({ selectors: true });
  const selectors = JSON.stringify(actions.map(({ selector }) => selector));
  const seen = await page.eval(`(${sight})(${selectors})`, { timeoutMs: 30_000 });
  return { ...seen, outline, controls: actions.map((action, i) => ({ ...action, ...seen.controls[i] })) };
}

const lineOf = ({ outline }, { index }) =>
  withoutMarks(outline.split('\n').find((line) => new RegExp(`\\[${index}[ \\]]`).test(line)) ?? '');

function faultsOf(before, outcome, after) {
  const told = JSON.stringify(outcome);
  const came = lacking(wordsOf(withoutMarks(after.outline)), before.outline);
  const isRenumbered = (now) =>
    before.controls.some(
      (old) =>
        old.key === now.key &&
        old.text === now.text &&
        old.index !== now.index &&
        lineOf(before, old) === lineOf(after, now),
    );
  return {
    unread: lacking(after.texts.flatMap(wordsOf), after.outline),
    unnumbered: after.unnumbered,
    refused: outcome.ok || HONEST_REFUSALS.includes(outcome.reason) ? [] : [outcome.message],
    untold: outcome.pending || outcome.dialog || told.includes('[cut') ? [] : lacking(came, told),
    renumbered: after.controls.filter((now) => now.key && isRenumbered(now)).map(({ text }) => text),
  };
}

for (const engine of ENGINES) {
  for (const name of NAMES) {
    test(`${name} on ${engine}`, async (t) => {
      const [app, skiff] = await Promise.all([startApp(name), start({ engine })]);
      t.after(() => Promise.all([skiff.close(), app.stop()]));
      const choose = chooser(Number(process.env.APPS_SEED ?? 1));
      const [faults, known] = [[], new Set()];
      let [page, before, earlier, pending] = [undefined, undefined, undefined, 0];
      for (let step = 0; step < STEPS; step++) {
        if (step % STEPS_PER_LOAD === 0) {
          await page?.close();
          page = await skiff.open(app.url, { allowedOrigins: [app.url], timeoutMs: 60_000 });
          [before, earlier] = [await observe(page)];
        }
        const usable = before.controls.filter(
          ({ inSight, disabled, kind, text, href = app.url }) =>
            inSight && !disabled && /link|button|toggle/.test(kind) && href.startsWith(app.url) && !SHUNNED.test(text),
        );
        // What the last click brought up leads deeper.
        const fresh = usable.filter(({ key }) => earlier?.controls.every((old) => old.key !== key));
        const target = choose(fresh.length > 0 ? fresh : usable);
        const outcome = await page.click(target.index).catch((error) => error.outcome ?? Promise.reject(error));
        if (outcome.dialog) await page.dialog(false);
        pending += Number(outcome.pending === true);
        const after = await observe(page);
        for (const [kind, all] of Object.entries(faultsOf(before, outcome, after))) {
          const news = all.filter((each) => !known.has(kind + each) && known.add(kind + each));
          if (news.length > 0)
            faults.push(`step ${step}, "${target.text}": ${kind}: ${news.join(' | ').slice(0, 400)}`);
        }
        [before, earlier] = [after, before];
      }
      t.diagnostic([`${faults.length} faults and ${pending} pending in ${STEPS} steps`, ...faults].join('\n'));
      assert(faults.length <= STEPS * MOST.faults && pending <= STEPS * MOST.pending, 'too many');
    });
  }
}
