import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { eventually } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { BINARY, ROOT, scratch } from './support/skiff.mjs';

const ARCHIVE = `webskiff-${process.platform}-${process.arch.replace('x64', 'amd64')}.tar.gz`;
const NEW = execFileSync(BINARY, ['version'], { encoding: 'utf8' }).trim();
const OLD = '0.0.1';

function archiveOf(write) {
  const dir = scratch();
  write(join(dir, 'webskiff'));
  return execFileSync('tar', ['-czf', '-', '-C', dir, 'webskiff'], { maxBuffer: 64 << 20 });
}

const good = archiveOf((path) => copyFileSync(BINARY, path));
const stamped = scratch();
execFileSync(join(ROOT, 'scripts/stamp.sh'), [stamped, NEW, 'owner/name']);
const oldRelease = join(scratch(), 'webskiff');
const flags = `-s -w -X main.version=${OLD} -X github.com/webskiff/webskiff/internal/release.Repository=owner/name`;
execFileSync(
  'go',
  ['build', '-trimpath', '-tags=nethttpomithttp2', '-ldflags', flags, '-o', oldRelease, './cmd/webskiff'],
  { cwd: ROOT, env: { ...process.env, CGO_ENABLED: '0' } },
);

const brokenOff = (_, response) =>
  response.writeHead(200, { 'Content-Length': good.length }).write(good.subarray(0, 999), () => response.destroy());
const FAULTS = {
  'a bad checksum': [{ summed: Buffer.from('other') }, /checksum/],
  'a broken download': [{ send: brokenOff }, /broke off|could not download/],
  'a binary that does not run': [
    { archive: archiveOf((path) => writeFileSync(path, '#!/bin/sh\nexit 3', { mode: 0o755 })) },
    /does not run/,
  ],
};

/** A user's machine, with a release server. Its PATH has `tools` and the system's own programs. */
async function machine(
  t,
  { version = NEW, archive = good, summed = archive, send = (_, response) => response.end(archive) } = {},
) {
  const site = await serve(t, {
    ...Object.fromEntries(
      readdirSync(stamped).map((name) => [`latest/download/${name}`, readFileSync(join(stamped, name))]),
    ),
    [`download/v${version}/checksums.txt`]: `${createHash('sha256').update(summed).digest('hex')}  ${ARCHIVE}\n`,
    [`download/v${version}/${ARCHIVE}`]: send,
  });
  const [home, tools] = [join(scratch(), 'a home'), scratch()];
  mkdirSync(home);
  const env = {
    HOME: home,
    PATH: `${tools}:/usr/bin:/bin`,
    WEBSKIFF_RELEASES: site.url,
    WEBSKIFF_DIR: scratch(),
    WEBSKIFF_IDLE_TIMEOUT: '1',
  };
  const run = (command, args, more) => promisify(execFile)(command, args, { cwd: home, env: { ...env, ...more } });
  const place = (path) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    copyFileSync(oldRelease, join(home, path));
    return join(home, path);
  };
  const fake = (name, status = 0) =>
    writeFileSync(join(tools, name), `#!/bin/sh\necho "${name} $*"\nexit ${status}`, { mode: 0o755 });
  const versionOf = async (binary) => (await run(binary, ['version'])).stdout.trim();
  return { site, home, env, run, place, fake, versionOf, installed: join(home, '.local/bin/webskiff') };
}

const WAYS = {
  update: ({ run, installed }) => run(installed, ['update']),
  'install.sh': ({ run }) => run('sh', [join(stamped, 'install.sh')]),
};
for (const [way, upgrade] of Object.entries(WAYS)) {
  test(`${way} replaces the binary`, async (t) => {
    const user = await machine(t);
    user.place('.local/bin/webskiff');
    await upgrade(user);
    assert.equal(await user.versionOf(user.installed), NEW);
    assert.deepEqual(readdirSync(dirname(user.installed)), ['webskiff']);
  });
  for (const [fault, [release, stderr]] of Object.entries(FAULTS)) {
    test(`${way} leaves the old binary working after ${fault}`, async (t) => {
      const user = await machine(t, release);
      user.place('.local/bin/webskiff');
      await assert.rejects(upgrade(user), { code: 1, stderr });
      assert.equal(await user.versionOf(user.installed), OLD);
      assert.deepEqual(readdirSync(dirname(user.installed)), ['webskiff']);
    });
  }
}

test('install.sh takes a version and a folder', async (t) => {
  const { run, home, site, versionOf } = await machine(t);
  await run('sh', [join(stamped, 'install.sh')], { WEBSKIFF_VERSION: `v${NEW}`, WEBSKIFF_INSTALL_DIR: '~/my tools' });
  assert.equal(await versionOf(join(home, 'my tools/webskiff')), NEW);
  assert(!site.requests.some((url) => url.includes('latest')));
  await assert.rejects(run('sh', [join(stamped, 'install.sh')], { WEBSKIFF_VERSION: '9.9.9' }), {
    stderr: /could not download.*v9\.9\.9/,
  });
});

test('what is not from a release fetches from nowhere', async (t) => {
  const { run } = await machine(t);
  const scripts = ['install.sh', 'install-skill.sh', 'skills/webskiff/install.sh'].map((name) => [
    'sh',
    join(ROOT, name),
  ]);
  for (const [command, argument] of [...scripts, [BINARY, 'update']]) {
    await assert.rejects(run(command, [argument], { WEBSKIFF_RELEASES: '' }), {
      code: 1,
      stderr: /not from a release/,
    });
  }
});

test('update hands over to the package manager that owns the binary', async (t) => {
  const { run, home, place, fake, site } = await machine(t);
  for (const manager of ['brew', 'npm', 'pnpm']) fake(manager);
  const update = async (path) => (await run(place(path), ['update'])).stdout.trim();
  assert.equal(await update('Caskroom/webskiff/0.0.1/webskiff'), 'brew upgrade webskiff');
  assert.equal(await update('lib/node_modules/@webskiff/x/bin/webskiff'), 'npm install --global webskiff@latest');
  writeFileSync(join(home, 'package.json'), '{}');
  assert.equal(await update('node_modules/@webskiff/x/bin/webskiff'), 'npm install webskiff@latest');
  writeFileSync(join(home, 'pnpm-lock.yaml'), '');
  assert.equal(await update('node_modules/@webskiff/x/bin/webskiff'), 'pnpm add webskiff@latest');
  assert.deepEqual(site.requests, []);
});

test('a release build looks for a newer one in the background, seldom, and only where a person is', async (t) => {
  const { run, site, env } = await machine(t);
  const record = join(env.WEBSKIFF_DIR, 'update.json');
  await run(oldRelease, ['list'], { CI: 'true' });
  await run(oldRelease, ['list'], { WEBSKIFF_UPDATE_CHECK: 'off' });
  for (const server of ['serve', 'mcp']) await run('sh', ['-c', '"$0" "$1" </dev/null', oldRelease, server]);
  assert(!existsSync(record));

  assert.equal((await run(oldRelease, ['list'])).stderr, '');
  await eventually(() => assert.match(readFileSync(record, 'utf8'), /latest/));
  const told = await run(oldRelease, ['list']);
  assert.deepEqual([told.stdout, told.stderr.includes(`${NEW} is out`)], ['[]\n', true]);
  assert.equal((await run(oldRelease, ['list'])).stderr, '');
  assert.equal(site.requests.length, 1);

  writeFileSync(record, JSON.stringify({ format: 1, data: { checked: new Date(Date.now() - 12.1 * 3600_000) } }));
  await run(oldRelease, ['list']);
  await eventually(() => assert.equal(site.requests.length, 2));
  await run(oldRelease, ['daemon', 'stop']);
});

test('install-skill.sh writes the skill, and keeps the binary only if asked', async (t) => {
  const { run, home, installed, versionOf } = await machine(t);
  const script = join(stamped, 'install-skill.sh');
  await run('sh', [script, '--claude', '--grok']);
  assert.deepEqual(readdirSync(home).sort(), ['.claude', '.grok']);
  await run('sh', [script, '--codex', '--install-cli']);
  assert(existsSync(join(home, '.agents/skills/webskiff/SKILL.md')));
  assert.equal(await versionOf(installed), NEW);
  await assert.rejects(run('sh', [script, '--cluade']), { code: 2, stderr: /--cluade/ });
});

test("the skill's installer takes the skill's version: from npm, then the release, then Homebrew", async (t) => {
  const { run, home, fake, installed, versionOf } = await machine(t, {
    version: OLD,
    archive: archiveOf((path) => copyFileSync(oldRelease, path)),
  });
  await run(oldRelease, ['install-skill', '--claude']);
  const install = async (env) => (await run('sh', [join(home, '.claude/skills/webskiff/install.sh')], env)).stdout;
  fake('brew');
  fake('npm');
  assert.equal(await install(), `npm install --global webskiff@${OLD}\n`);
  fake('npm', 1);
  assert.match(await install({ WEBSKIFF_VERSION: '9.9.9' }), /^npm .*\nbrew install owner\/tap\/webskiff\n$/);
  assert.doesNotMatch(await install(), /brew/);
  assert.equal(await versionOf(installed), OLD);
});
