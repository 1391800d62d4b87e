// The linux-arm64 build under qemu-user, driving this machine's Chrome. `make arm64` runs it.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { execute } from '../support/cli.mjs';
import { ROOT, scratch, start } from '../support/skiff.mjs';
import { doesMainJob, launcher } from './support.mjs';

const binaryPath = launcher('qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', join(ROOT, 'bin/arm64/webskiff'));
// Without binfmt_misc the binary cannot start itself, so its engine's process is named.
const engine = `exec:${binaryPath} engine serve --engine chrome`;

test('it serves the SDK', async (t) => doesMainJob(t, await start({ binaryPath, engine })));

test('it passes the conformance suite', async () => {
  const env = { ...process.env, WEBSKIFF_DIR: scratch() };
  const { status, out, err } = await execute(binaryPath, ['conformance', '--engine', engine], {
    env,
    timeout: 600_000,
  });
  assert.equal(status, 0, out + err);
  assert.match(out, /pass {2}trusted clicks/);
});
