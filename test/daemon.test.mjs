import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { execute, shell } from './support/cli.mjs';
import { eventually, isRunning } from './support/processes.mjs';
import { serveShop } from './support/shop.mjs';
import { serve } from './support/site.mjs';
import { numberOf, ROOT } from './support/skiff.mjs';

const site = await serve({ after }, { 'index.html': '<title>Home</title><button>Pay</button>' });
const socketOf = (cli) => JSON.parse(readFileSync(join(cli.dir, 'daemon/address.json'))).data.socket;
const remember = (word) =>
  `[document.cookie = 'word=${word}', localStorage.word = '${word}', location.hash = '${word}']`;
const RECALL = '[document.cookie, localStorage.word ?? null, location.hash, innerWidth, innerHeight]';

test('a browser resumes after a kill, a stop, an idle spell and an update', async (t) => {
  const cli = shell(t);
  const other = join(cli.home, 'webskiff-other');
  const flags = [
    '-trimpath',
    '-tags=nethttpomithttp2',
    '-ldflags',
    '-s -w -X main.version=9.9.9',
    '-o',
    other,
    './cmd/webskiff',
  ];
  const built = await execute('go', ['build', ...flags], {
    cwd: ROOT,
    env: { ...process.env, CGO_ENABLED: '0' },
    timeout: 300_000,
  });
  assert.equal(built.status, 0, built.err);
  const id = await cli.open(site.url, '--width', 700);
  await cli.ok('resize', id, 640, 480);
  const endings = {
    kill: () => cli.kill(),
    stop: () => cli.ok('daemon', 'stop'),
    async idle() {
      await cli.ok('daemon', 'start', '--idle-timeout', 1.5);
      await cli.ok('look', id);
      // Asking must not count as use.
      await eventually(async () => assert.equal(await cli.ok('daemon', 'status'), 'not running'));
    },
    async update() {
      assert.equal(await cli.ok('list', '-q', { binary: other }), id);
      assert.equal((await cli.json('env')).daemon.version, '9.9.9');
    },
  };
  for (const [name, end] of Object.entries(endings)) {
    const [before, daemon] = [numberOf(await cli.ok('look', id), 'Pay'), await cli.pid()];
    await cli.ok('eval', id, remember(name));
    await end();
    const { out, err } = await cli.run('eval', id, RECALL);
    assert.deepEqual(JSON.parse(out || `"${err.trim()}"`), [`word=${name}`, name, `#${name}`, 640, 480]);
    assert.match(err, /resumed/);
    assert(!isRunning(daemon));
    assert(numberOf(await cli.ok('look', id), 'Pay') > before);
    assert.equal((await cli.failure('click', id, before)).reason, 'stale');
  }
});

test('what a page does between commands outlasts a kill', async (t) => {
  const cli = shell(t);
  const held = [];
  const late = await serve(t, {
    'index.html': '<title>Late</title>',
    gate: (_, response) => held.push(response),
  });
  const id = await cli.open(late.url);
  await cli.ok('eval', id, `void fetch('/gate').then(() => ${remember('late')})`);
  await eventually(() => held.pop().end());
  await eventually(() => assert.match(readFileSync(join(cli.dir, `browsers/${id}.json`), 'utf8'), /#late/));
  await cli.kill();
  assert.deepEqual(await cli.json('eval', id, RECALL), ['word=late', 'late', '#late', 1280, 720]);
});

test('profiles keep apart, and a private browser resumes with empty storage', async (t) => {
  const cli = shell(t);
  const [work, secret] = [await cli.open(site.url, '--profile', 'Work'), await cli.open(site.url, '--private')];
  await cli.ok('eval', work, remember('work'));
  await cli.ok('eval', secret, remember('secret'));
  await cli.kill();
  assert.deepEqual(
    (await cli.json('list')).map((each) => [each.profile, each.saved]),
    [
      ['work', true],
      [undefined, true],
    ],
  );
  assert.deepEqual(await cli.json('eval', secret, RECALL), ['', null, '#secret', 1280, 720]);
  await cli.ok('remove', work);
  assert.equal(await cli.ok('eval', await cli.open(site.url), 'document.cookie'), '');
  assert.equal(await cli.ok('eval', await cli.open(site.url, '--profile', 'work'), 'document.cookie'), 'word=work');
});

test('files of format 1 open, a damaged one is set aside, and a later one is left alone', async (t) => {
  const [cli, shop] = [shell(t), await serveShop(t)];
  const put = (name, content) => {
    mkdirSync(dirname(join(cli.dir, name)), { recursive: true });
    writeFileSync(join(cli.dir, name), content);
  };
  for (const name of ['browsers/1a2b3c4d.json', 'profiles/default/profile.json']) {
    const content = readFileSync(join(ROOT, 'test/fixtures/state-format-1', name), 'utf8');
    put(name, content.replaceAll('PORT', new URL(shop.url).port));
  }
  put('browsers/0000000a.json', '{"format":1,"da');
  put('browsers/0000000b.json', '');
  put('browsers/0000000c.json', '{"format":2,"data":[]}');
  await cli.rejects(1, /0000000a\.json is damaged.*set aside/, 'look', '0000000a');
  const { out, err } = await cli.run('list', '-q');
  assert.equal(out, '1a2b3c4d\n');
  assert.match(err, /0000000b\.json is damaged.*0000000c\.json.*later webskiff/s);
  const names = readdirSync(join(cli.dir, 'browsers')).map((name) => name.replace(/-\d+$/, ''));
  assert.deepEqual(names, ['0000000a.json.damaged', '0000000b.json.damaged', '0000000c.json', '1a2b3c4d.json']);
  const page = await cli.json('page', '1a2b3c4d');
  assert.deepEqual([page.title, page.resumed, page.actions[0].index], ['Basket', true, 15]);
  const settings = await cli.json('eval', '1a2b3c4d', '[innerWidth, navigator.userAgent, navigator.language]');
  assert.deepEqual(settings, [900, 'Fixture/1', 'nb-NO']);

  await cli.ok('daemon', 'stop');
  put('profiles/default/profile.json', '\0\0\0');
  const again = await cli.run('look', '1a2b3c4d');
  assert.match(again.err, /profile\.json is damaged/);
  assert.match(again.out, /Log in/);
});

test('twenty first calls make one daemon, with a private socket however deep its folder', async (t) => {
  const cli = shell(t, { state: `${'deep földer/'.repeat(20)}state` });
  assert.deepEqual(await Promise.all(Array.from({ length: 20 }, () => cli.json('list'))), Array(20).fill([]));
  assert.equal(readFileSync(await cli.ok('daemon', 'log'), 'utf8').match(/started as process/g).length, 1);
  assert.equal((await cli.json('env')).daemon.idleSeconds, 1800);
  assert.equal((await cli.json(site.url)).title, 'Home');
  const socket = socketOf(cli);
  for (const path of [socket, dirname(socket), cli.dir, join(cli.dir, 'profiles/default/profile.json')]) {
    assert.equal(statSync(path).mode & 0o077, 0, path);
  }
  await cli.ok('daemon', 'stop');
  assert(!existsSync(dirname(socket)));
});

test('a daemon that has lost its socket or its address makes way for a new one', async (t) => {
  const cli = shell(t);
  for (const [harm, warning] of [
    [() => rmSync(socketOf(cli)), /^$/],
    [() => writeFileSync(join(cli.dir, 'daemon/address.json'), '{'), /address\.json is damaged/],
  ]) {
    await cli.ok('daemon', 'start');
    const lost = await cli.pid();
    harm();
    const { status, err } = await cli.run('list');
    assert.equal(status, 0, err);
    assert.match(err, warning);
    assert.notEqual(await cli.pid(), lost);
  }
});

test('a command works with the shortest idle timeout', async (t) => {
  const cli = shell(t, { env: { WEBSKIFF_IDLE_TIMEOUT: '1ms' } });
  assert.deepEqual(await cli.json('list'), []);
  await eventually(() => assert(!existsSync(socketOf(cli))));
});

test('state is kept by project: its git root, or else the current folder', async (t) => {
  const cli = shell(t);
  const env = { WEBSKIFF_DIR: '', XDG_STATE_HOME: cli.dir };
  const folderOf = async (cwd) => (await cli.json('env', { cwd, env })).directory;
  const below = join(cli.cwd, 'src');
  mkdirSync(below);
  assert.notEqual(await folderOf(below), await folderOf(cli.cwd));
  mkdirSync(join(cli.cwd, '.git'));
  assert.equal(await folderOf(below), await folderOf(cli.cwd));
  assert.equal(dirname(await folderOf(below)), join(cli.dir, 'webskiff'));
});

test('a state folder that cannot be written is named, and browse needs none', async (t) => {
  const cli = shell(t);
  writeFileSync(cli.dir, 'a file');
  await cli.rejects(1, /state folder \(WEBSKIFF_DIR.*not a directory/, site.url);
  assert.equal((await cli.json('browse', site.url)).content, 'Pay');

  const locked = join(cli.home, 'locked');
  mkdirSync(locked, { mode: 0o500 });
  // Root writes anywhere, so it runs the command as nobody.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534, cwd: '/' } : {};
  await cli.rejects(1, /locked, the state folder.*permission denied/, 'list', {
    ...user,
    env: { WEBSKIFF_DIR: locked },
  });
});
