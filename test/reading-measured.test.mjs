// The unit tests of the page script read pages that were measured once. This holds those files against a real browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Case } from '../browser/script/test/support/model.mjs';
import { casesOf, PAGES } from '../browser/script/test/support/pages.mjs';
import { measureCases } from '../browser/script/test/support/record.mjs';
import { open } from './support/skiff.mjs';

const outlines = (cases) => Object.entries(cases).map(([name, data]) => [name, new Case(data).outline()]);

test('each measured page reads the same in this browser', async (t) => {
  const { skiff } = await open(t, '');
  for (const name of PAGES) assert.deepEqual(outlines(await measureCases(skiff, name)), outlines(casesOf(name)));
});
