import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shell } from './support/cli.mjs';
import { closedPort } from './support/loopback.mjs';

async function failedReport(user, ...args) {
  const { status, out, err } = await user.run('doctor', '--report', ...args);
  assert.equal(status, 1, out + err);
  assert.deepEqual(readdirSync(user.cwd), ['webskiff-report.txt']);
  return readFileSync(join(user.cwd, 'webskiff-report.txt'), 'utf8');
}

test('a report says why an engine did not start, and names no folder of the user', async (t) => {
  const user = shell(t);
  const report = await failedReport(user, '--engine', 'chrome', '-o', `path=${user.home}/client work/chrome`);
  assert.match(report, /^webskiff \S+ on .*\nsystem: \S.*\nengine options: path\n/);
  assert.match(report, /fail {2}start: .*<path>/);
  assert.doesNotMatch(report, /client work|skiff-cli/);
});

test('a report holds nothing of the address of another browser or engine', async (t) => {
  const port = await closedPort();
  for (const flag of ['--cdp-url', '--engine']) {
    const report = await failedReport(shell(t), flag, `ws://127.0.0.1:${port}/?token=sesame`);
    assert.match(report, /fail {2}/);
    assert.doesNotMatch(report, /sesame|127\.0\.0\.1/);
  }
});
