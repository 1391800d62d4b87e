// How webskiff's own costs grow with the size of a job. The peers take minutes at these sizes, so they are left out.
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { Webskiff } from '../sdk-ts/dist/esm.mjs';
import { afterSmallPage, median, timed } from './figures.mjs';
import { floors } from './floors.mjs';

const binaryPath = fileURLToPath(new URL('../bin/webskiff', import.meta.url));
const ROWS = [50, 5000, 50_000];
const patient = { timeoutMs: 120_000 };
const text = 'tea for two '.repeat(167).slice(0, 2000);
const bareEngine = fileURLToPath(new URL('bare-engine.mjs', import.meta.url));

/** It runs in the page. */
async function runTimers() {
  const began = performance.now();
  await new Promise((done) => {
    let left = 50_000;
    for (let n = left; n > 0; n--) setTimeout(() => --left || done(0));
  });
  return performance.now() - began;
}

/** @type {(page: import('../sdk-ts/dist/esm.mjs').Page, work: () => Promise<number>) => Promise<number>} */
async function inPage(page, work) {
  const times = [];
  while (times.length < 7) times.push(Number(await page.eval(`(${work})()`, patient)));
  return median(times);
}

/** @type {(site: string, env: NodeJS.ProcessEnv) => Promise<number>} */
async function timersWithoutHooks(site, env) {
  const engine = `exec:'${process.execPath}' '${bareEngine}' '${binaryPath}' ${env.WEBSKIFF_ENGINE}`;
  const skiff = await Webskiff.start({ binaryPath, env, engine });
  return inPage(await skiff.open(`${site}/small`), runTimers).finally(() => skiff.close());
}

/**
 * A new style sheet has the whole page read again, by code that the engine has by then optimised.
 * @type {(page: import('../sdk-ts/dist/esm.mjs').Page, site: string) => Promise<number>}
 */
async function outlineAgain(page, site) {
  await page.open(`${site}/large`);
  const times = [];
  while (times.length < 11) {
    await page.eval(`void document.head.append(document.createElement('style'))`);
    times.push(await timed(1, () => page.look({ maxChars: 0 })));
  }
  return median(times);
}

/**
 * @param {string} site
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<Record<string, number>>}
 */
export async function growth(site, env) {
  const bare = await timersWithoutHooks(site, env);
  const floor = await floors(site, env, text, ROWS);
  const skiff = await Webskiff.start({ binaryPath, env });
  try {
    const page = await skiff.open(`${site}/small`);
    /** @type {Record<string, number>} */
    const figures = { '50,000 timers, ms': await inPage(page, runTimers), 'The same without the hooks, ms': bare };
    await page.eval(`void document.body.append(document.createElement('textarea'))`);
    figures['Type 2,000 characters, ms'] = await timed(3, () => page.type({ selector: 'textarea' }, text, patient));
    figures['The same keys, sent to the bare engine, ms'] = floor.typing;
    figures['A bare walk of the large page, ms'] = floor.walking;
    figures['Its full outline, read whole again in the same document, ms'] = await outlineAgain(page, site);
    figures['The step in TiddlyWiki, sent to the bare engine, ms'] = floor.stepping;
    const brief = await skiff.open(`${site}/small`, { brief: true });
    figures['Load 5000 rows, ms'] = await afterSmallPage(page, site, () => page.open(`${site}/table/5000`, patient));
    figures['Load 5000 rows with a brief first look, ms'] = await afterSmallPage(brief, site, () =>
      brief.open(`${site}/table/5000`, patient),
    );
    await brief.close();
    for (const count of [500, 5000]) {
      await page.open(`${site}/links/${count}`);
      figures[`Selectors of ${count} links, ms`] = await timed(3, () => page.snapshot({ selectors: true, ...patient }));
    }
    for (const count of ROWS) {
      await page.open(`${site}/table/${count}`, patient);
      let outline = '';
      figures[`First look at ${count} rows, ms`] = await timed(1, async () => {
        ({ outline } = await page.look(patient));
      });
      const button = Number(outline.match(/Order 3 .*?\[(\d+) button/)?.[1]);
      figures[`Click in ${count} rows, ms`] = await timed(7, async (n) =>
        assert.match((await page.click(button, patient)).diff ?? '', new RegExp(`\\+ \\| Order 3 \\| ${n} `)),
      );
      figures[`That click, sent to the bare engine, ${count} rows, ms`] = floor.clicking[count] ?? NaN;
    }
    return figures;
  } finally {
    await skiff.close();
  }
}
