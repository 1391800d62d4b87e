import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../support/site.mjs';
import { scratch } from '../support/skiff.mjs';

/** Writes a script that runs a command with its arguments, to stand where a binary is wanted. */
export function launcher(...command) {
  const path = join(scratch(), 'webskiff');
  const quoted = command.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`);
  writeFileSync(path, `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`, { mode: 0o755 });
  return path;
}

export const SEARCH = {
  'index.html': `<!doctype html><meta charset=utf-8><input aria-label="Search">
    <button onclick="this.after('Found ', previousElementSibling.value)">Go</button>`,
};

/** Types, clicks and captures. `spell` writes a path as the binary's system does. */
export async function doesMainJob(t, skiff, spell = (path) => path) {
  const page = await skiff.open((await serve(t, SEARCH)).url);
  await page.type({ name: 'Search' }, 'Zoë');
  assert.match((await page.click({ role: 'button', name: 'Go' })).diff, /Found Zoë/);
  const path = join(scratch(), 'a page é.png');
  await skiff.call('page.screenshot', { browser: page.id, path: spell(path) });
  assert.equal(readFileSync(path, 'latin1').slice(1, 4), 'PNG');
}
