// Structured output, in each kind of schema.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { type } from 'arktype';
import * as v from 'valibot';
import { z } from 'zod';
import { OutputValidationError } from '../sdk-ts/dist/esm.mjs';
import { done } from './support/model.mjs';
import { ended, trial } from './support/runs.mjs';
import { ROOT } from './support/skiff.mjs';

const split = (text) => text.split('.').map(Number);
const SCHEMAS = {
  zod: z.object({
    version: z.string().transform(async (text) => split(text)),
    files: z.array(z.object({ kind: z.enum(['wheel', 'source']), size: z.int().min(1) })),
    mail: z.email().optional(),
  }),
  arktype: type({
    version: type('string').pipe(split),
    files: type({ kind: "'wheel' | 'source'", size: 'number.integer >= 1' }).array(),
    'mail?': 'string.email',
  }),
  valibot: v.object({
    version: v.pipe(v.string(), v.transform(split), v.minLength(3)),
    files: v.array(
      v.object({ kind: v.picklist(['wheel', 'source']), size: v.pipe(v.number(), v.integer(), v.minValue(1)) }),
    ),
    mail: v.optional(v.pipe(v.string(), v.email())),
  }),
};
const data = { version: '0.28.1', files: [{ kind: 'wheel', size: 7 }] };

for (const [vendor, output] of Object.entries(SCHEMAS)) {
  test(`a schema of ${vendor} is told to the model, enforced and applied`, async (t) => {
    const { url, run } = await trial(t, '<h1>Packages</h1><p>Version 0.28.1 has a file of 7 kB');
    const answer = (file) => done('Packages', url, { data: { ...data, files: [{ ...data.files[0], ...file }] } });
    const result = await run([answer({ kind: 'egg' }), answer({ size: 0 }), answer()], { output });
    assert.deepEqual(ended(result, 'complete').data, data);
    assert.deepEqual(result.output, { ...data, version: [0, 28, 1] });
    assert.match(result.steps[1].result, /does not fit/);
    const told = result.model.requests[0].tools.at(-1).parameters.properties.data;
    assert.deepEqual([told.properties.version, told.required.toSorted()], [{ type: 'string' }, ['files', 'version']]);
  });
}

test('a JSON Schema may refer to itself, and its data may come inside a string', async (t) => {
  const { url, run } = await trial(t);
  const output = { type: 'object', required: ['name'], properties: { name: { type: 'string' }, next: { $ref: '#' } } };
  const list = { name: 'httpx', next: { name: 'Packages' } };
  const answer = (data) => done('Packages', url, { data });
  const result = await run([answer({ name: 'a', next: {} }), answer(JSON.stringify(list))], { output });
  assert.deepEqual([ended(result, 'complete').steps.length, result.output], [2, list]);
});

test('refused data rejects, and carries the result', async (t) => {
  const { url, run } = await trial(t);
  const refuses = (output, data, message) =>
    assert.rejects(
      run(() => done('Packages', url, { data }), { output }),
      (error) => {
        assert(error instanceof OutputValidationError, error);
        assert.match(error.message, message);
        assert.deepEqual([error.result.data, error.result.evidence.length], [data, 1]);
        return true;
      },
    );
  await refuses({ type: 'number' }, 'many', /number/);
  await refuses(z.object({ n: z.number().refine((n) => n > 5, 'too few') }), { n: 1 }, /n: too few/);
  await refuses(SCHEMAS.valibot, undefined, /Object/);
});

test('the type of output is inferred', async () => {
  const flags = '--noEmit --strict --skipLibCheck --target ES2023 --module NodeNext --types node'.split(' ');
  const args = [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'test/support/output-types.mts'];
  await promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: 120_000 }).catch((error) =>
    assert.fail(error.stdout || error),
  );
});

test('data that the page does not bear out is unverified, and a sum names its quotes', async (t) => {
  const { run } = await trial(t, '<p>Kettle £24.50<p>Mug £6<p>Returns are free');
  const output = { type: 'object', properties: { total: { type: 'number' } } };
  const answer = (data, derived) => [done('Returns are free', undefined, { data, derived })];
  ended(await run(answer({ total: 42 }), { output }), 'unverified', /"42" at \/total/);
  ended(await run(answer({}), { output }), 'unverified', /empty/);
  const sum = (...from) => [{ path: '/total', by: 'sum', from }];
  ended(
    await run(answer({ total: 31.5 }, sum('Kettle £24.50', 'Mug £7')), { output }),
    'unverified',
    /"Mug £7" is not/,
  );
  const derived = sum('Kettle £24.50', 'Mug £6');
  assert.deepEqual(ended(await run(answer({ total: 30.5 }, derived), { output }), 'complete').derived, derived);
});
