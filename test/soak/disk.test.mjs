// `make soak` runs this in a mount namespace of its own, where it may mount a small disk.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { shell } from '../support/cli.mjs';
import { ENGINES, forms } from './support.mjs';

/** A logged-in browser whose state folder is a disk of 32 MiB. */
async function onSmallDisk(t, engine) {
  let cli;
  t.after(async () => {
    await cli.run('daemon', 'stop');
    execFileSync('umount', ['--lazy', cli.dir]);
  });
  cli = shell(t, { env: { WEBSKIFF_ENGINE: engine } });
  mkdirSync(cli.dir);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=32m,mode=700', 'tmpfs', cli.dir]);
  const { url } = await forms(t);
  const browser = await cli.open(`${url}/login`);
  await cli.ok('eval', browser, 'localStorage.cart = "kettle"');
  const isWhole = async (title) => {
    assert.match(await cli.ok('eval', browser, 'document.title'), title);
    assert.deepEqual(await cli.json('eval', browser, '[document.cookie, localStorage.cart]'), ['user=ada', 'kettle']);
  };
  return { ...cli, url, browser, isWhole };
}

for (const engine of ENGINES) {
  test(`${engine}: a full disk is named, and loses nothing`, { timeout: 120_000 }, async (t) => {
    const { run, ok, rejects, dir, browser, isWhole } = await onSmallDisk(t, engine);
    const filler = join(dir, 'filler');
    const fill = () => assert.throws(() => appendFileSync(filler, Buffer.alloc(33 << 20)), { code: 'ENOSPC' });
    await ok('daemon', 'stop');
    await isWhole(/Page 7/);

    // An engine may free a little room, so the move is either saved or said not to be.
    fill();
    const isSaved = !/no space left/.test((await run('click', browser, '--name', 'Next')).err);
    await ok('daemon', 'stop');
    fill();
    await rejects(1, /no space left/, 'look', browser);

    rmSync(filler);
    await isWhole(isSaved ? /Page 8/ : /Page [78]/);
  });

  test(`${engine}: a login that a full disk cannot hold is told, and saved once there is room`, async (t) => {
    const { run, ok, json, dir, browser } = await onSmallDisk(t, engine);
    const filler = join(dir, 'filler');
    assert.throws(() => appendFileSync(filler, Buffer.alloc(33 << 20)), { code: 'ENOSPC' });
    // An engine may free a little room, which these do not fit in.
    const many = 'for (let i = 0; i < 40; i++) document.cookie = "big" + i + "=" + "x".repeat(3000) + "; path=/else"';
    const { status, out, err } = await run('eval', browser, '--body', many);
    assert.equal(status, 1);
    assert.match(out + err, /carried out.*newest logins.*no space left/s);
    assert.match(`${(await json('click', browser, '--name', 'Count')).errors}`, /newest logins/);
    assert.match(await ok('cookies', browser), /big39/);
    rmSync(filler);
    await ok('daemon', 'stop');
    assert.match(await ok('cookies', browser), /big39/);
  });

  test(`${engine}: a read-only state folder is named, and loses nothing`, { timeout: 120_000 }, async (t) => {
    const { ok, rejects, dir, browser, isWhole } = await onSmallDisk(t, engine);
    await ok('daemon', 'stop');
    execFileSync('mount', ['-o', 'remount,ro', dir]);
    await rejects(1, /WEBSKIFF_DIR.*read-only file system/, 'look', browser);
    execFileSync('mount', ['-o', 'remount,rw', dir]);
    await isWhole(/Page 7/);
  });
}
