// Tries what `make dist` built as a new user would, outside the checkout. `make trial` runs it.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before, test } from 'node:test';
import { promisify } from 'node:util';
import { closedPort } from '../../test/support/loopback.mjs';
import { eventually } from '../../test/support/processes.mjs';
import { serve } from '../../test/support/site.mjs';
import { ROOT, scratch } from '../../test/support/skiff.mjs';

const TOOLS = join(ROOT, 'npm/trial/node_modules/.bin');
const HOST = `${process.platform}-${process.arch}`;
const { version } = JSON.parse(readFileSync(join(ROOT, 'dist/metadata.json'), 'utf8'));
const TARBALL = join(ROOT, `dist/npm/webskiff-${version}.tgz`);
const registry = `http://127.0.0.1:${await closedPort()}/`;
const home = scratch();
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|WEBSKIFF_|BUN_|PNPM_)/i.test(name));
const env = {
  ...Object.fromEntries(inherited),
  HOME: home,
  PATH: TOOLS + delimiter + process.env.PATH,
  WEBSKIFF_DIR: scratch(),
  npm_config_registry: registry,
  npm_config_update_notifier: 'false',
  BUN_CONFIG_REGISTRY: registry,
  DO_NOT_TRACK: '1',
};
const run = async (cwd, command, args, more = env) =>
  (await promisify(execFile)(command, args, { cwd, env: more })).stdout;
let served = '';
let verdaccio;

before(async () => {
  const config = join(home, 'verdaccio.yaml');
  writeFileSync(
    config,
    `storage: ./storage\nmax_body_size: 20mb\npackages: {"**": {access: $all, publish: $all}}\nlog: {type: stdout, level: http}\n`,
  );
  writeFileSync(join(home, '.npmrc'), `registry=${registry}\n${registry.slice('http:'.length)}:_authToken=trial\n`);
  verdaccio = spawn(join(TOOLS, 'verdaccio'), ['--config', config, '--listen', registry], { env });
  verdaccio.stdout.on('data', (text) => {
    served += text;
  });
  await eventually(() => fetch(`${registry}-/ping`));
  // Publishing fills npm's cache, which would spare the first install its downloads.
  await run(ROOT, process.execPath, ['npm/publish.mjs', 'dist/npm'], { ...env, npm_config_cache: scratch() });
});
after(async () => {
  verdaccio.kill();
  await once(verdaccio, 'exit');
});

const PAGE = {
  'index.html': '<input aria-label="Search"><button onclick="this.after(`Found `, previousSibling.value)">Go</button>',
};
const PROGRAM = `import { Webskiff } from 'webskiff';
const skiff = await Webskiff.start();
const page = await skiff.open(process.argv[2]);
await page.type({ name: 'Search' }, 'kettle');
console.log((await page.click({ role: 'button', name: 'Go' })).diff);
await page.screenshot({ path: 'page.png' });
await skiff.close();`;

function emptyProject() {
  const project = scratch();
  writeFileSync(join(project, 'package.json'), '{}');
  writeFileSync(join(project, 'job.mjs'), PROGRAM);
  return project;
}

async function doesMainJob(t, project, runtime) {
  assert.match(await run(project, runtime, ['job.mjs', (await serve(t, PAGE)).url]), /Found kettle/);
  assert.equal(readFileSync(join(project, 'page.png'), 'latin1').slice(1, 4), 'PNG');
}

async function commandDoesMainJob(t, cwd, command, ...first) {
  const skiff = (...args) => run(cwd, command, [...first, ...args]);
  try {
    const { browser } = JSON.parse(await skiff((await serve(t, PAGE)).url));
    await skiff('type', browser, '--name', 'Search', 'kettle');
    assert.match(await skiff('click', browser, '--name', 'Go'), /Found kettle/);
  } finally {
    await skiff('daemon', 'stop');
  }
}

for (const [manager, runtime] of [
  ['npm', 'node'],
  ['pnpm', 'node'],
  ['bun', 'bun'],
]) {
  test(`${manager} installs it with scripts blocked, and fetches only this machine's binary`, async (t) => {
    const project = emptyProject();
    served = '';
    await run(project, manager, ['add', '--ignore-scripts', 'webskiff']);
    await doesMainJob(t, project, runtime);
    await commandDoesMainJob(t, project, join(project, 'node_modules/.bin/webskiff'));
    assert.deepEqual([...new Set(served.match(/(darwin|linux|win32)-(arm64|x64)(?=-[\d.]+tgz)/g))], [HOST]);
  });
}

test('npx needs no project', (t) => commandDoesMainJob(t, scratch(), 'npx', '--yes', 'webskiff'));

test('--omit=optional gives the remedy', async () => {
  const project = emptyProject();
  await run(project, 'npm', ['install', '--omit=optional', 'webskiff']);
  await assert.rejects(run(project, 'npx', ['webskiff', 'version']), {
    code: 1,
    stderr: /not installed.*--omit=optional/,
  });
});

test('publint and are-the-types-wrong find nothing', async () => {
  assert.match(await run(home, 'publint', ['--strict', TARBALL]), /All good/);
  assert.match(await run(home, 'attw', [TARBALL]), /No problems found/);
});

test('install.sh installs the archive', async (t) => {
  const names = readdirSync(join(ROOT, 'dist')).filter((name) => /\.(gz|txt)$/.test(name));
  const files = names.map((name) => [
    `download/v${version}/${name}`,
    (_, response) => response.end(readFileSync(join(ROOT, 'dist', name))),
  ]);
  const releases = await serve(t, { ...Object.fromEntries(files), 'latest/download/version.txt': version });
  await run(home, 'sh', [join(ROOT, 'install.sh')], { ...env, WEBSKIFF_RELEASES: releases.url });
  await commandDoesMainJob(t, scratch(), join(home, '.local/bin/webskiff'));
});

test('the Homebrew cask is Ruby, and names each archive with its checksum', async () => {
  const cask = join(ROOT, 'dist/homebrew/Casks/webskiff.rb');
  assert.match(await run(home, 'ruby', ['-c', cask]), /Syntax OK/);
  const named = [...readFileSync(cask, 'utf8').matchAll(/sha256 "(\w+)"\s+url "(.+)\/releases\/download\/.+\/(.+)"/g)];
  const repository = process.env.GITHUB_REPOSITORY;
  assert.equal(named.length, 4);
  for (const [, checksum, homepage, archive] of named) {
    assert.equal(homepage, repository ? `https://github.com/${repository}` : 'https://webskiff.invalid');
    assert(readFileSync(join(ROOT, 'dist/checksums.txt'), 'utf8').includes(`${checksum}  ${archive}`));
  }
});

test('npm installs the repository from git', async (t) => {
  const project = emptyProject();
  await run(project, 'npm', ['install', '--allow-git=root', `git+file://${ROOT}`], process.env);
  await doesMainJob(t, project, 'node');
  await commandDoesMainJob(t, project, 'npx', 'webskiff');
});
