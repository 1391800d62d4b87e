import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { ActionError, Webskiff } from '../../sdk-ts/dist/esm.mjs';
import { serve } from './site.mjs';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = join(ROOT, 'bin/webskiff');
/** For tests of what each engine does in its own way. */
export const ENGINES = process.env.WEBSKIFF_ENGINE
  ? [process.env.WEBSKIFF_ENGINE]
  : [process.platform === 'darwin' ? 'wkwebview' : 'webkitgtk', 'chrome'];

const temporary = mkdtempSync(join(tmpdir(), 'skiff-test-'));
const running = [];
after(async () => {
  await Promise.all(running.map((skiff) => skiff.close()));
  rmSync(temporary, { recursive: true, force: true });
});

/** A new folder that goes when the test file ends. */
export const scratch = () => mkdtempSync(join(temporary, 'dir-'));

/** Starts the built binary, with a state folder of its own. */
export async function start(options = {}) {
  const skiff = await Webskiff.start({
    binaryPath: BINARY,
    ...options,
    env: { WEBSKIFF_DIR: scratch(), ...options.env },
  });
  running.push(skiff);
  return skiff;
}

let shared;

/** Serves one page, or several files, and opens it in the test file's shared process. */
export async function open(t, files, { headers, ...options } = {}) {
  shared ??= start();
  const skiff = await shared;
  const site = await serve(t, typeof files === 'string' ? { 'index.html': `<!doctype html>${files}` } : files, headers);
  t.after(async () => {
    for (const { browser } of await skiff.list()) await skiff.page(browser).close();
  });
  return { skiff, site, page: await skiff.open(`${site.url}/`, options) };
}

/** Returns the outcome of an action that must be refused for a given reason. */
export async function refused(action, reason) {
  const error = await action.then(
    (outcome) => assert.fail(`not refused: ${JSON.stringify(outcome)}`),
    (thrown) => thrown,
  );
  if (!(error instanceof ActionError)) throw error;
  assert.equal(error.reason, reason, error.message);
  return error.outcome;
}

/** The number that stands just before a name in an outline or a diff. */
export function numberOf(text, name) {
  const found = [...text.matchAll(/\[(\d+)[^\]]*\]([^[\n]*)/g)].findLast((match) => match[2].startsWith(name));
  assert(found, `no action "${name}" in:\n${text}`);
  return Number(found[1]);
}
