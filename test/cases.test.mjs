import { test } from 'node:test';
import { CASE_NAMES, playCase } from './support/cases.mjs';
import { open } from './support/skiff.mjs';

for (const name of CASE_NAMES) test(name, (t) => playCase(name, (files, headers) => open(t, files, { headers })));
