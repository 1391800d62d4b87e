// Packs the npm tarballs: the SDK as `webskiff`, and each binary as `@webskiff/<platform>`.
// Usage: node npm/pack.mjs [--release] [OUT_DIR]. With --release the binaries and the version are
// goreleaser's; otherwise there is only bin/webskiff, for this machine.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const MAX_PACKED = 6 << 20;
const MAX_INSTALLED = 14 << 20;

/** @typedef {{ os: string, cpu: string, path: string }} Binary */

const root = fileURLToPath(new URL('..', import.meta.url));
const { values, positionals } = parseArgs({ options: { release: { type: 'boolean' } }, allowPositionals: true });
const out = resolve(positionals[0] ?? join(root, 'dist/npm'));
/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const sdk = readJson('sdk-ts/package.json');
const repository = process.env.GITHUB_REPOSITORY;
const common = {
  version: values.release ? readJson('dist/metadata.json').version : sdk.version,
  license: sdk.license,
  ...(repository && { repository: { type: 'git', url: `git+https://github.com/${repository}.git` } }),
};

/** @returns {Binary[]} */
function binaries() {
  const { platform, arch } = process;
  if (!values.release) return [{ os: platform, cpu: arch, path: `bin/webskiff${platform === 'win32' ? '.exe' : ''}` }];
  /** @type {{ type: string, goos: string, goarch: string, path: string }[]} */
  const artifacts = readJson('dist/artifacts.json');
  return artifacts
    .filter(({ type }) => type === 'Binary')
    .map(({ goos, goarch, path }) => ({
      os: goos.replace('windows', 'win32'),
      cpu: goarch.replace('amd64', 'x64'),
      path,
    }));
}

/**
 * @param {object} manifest
 * @param {Record<string, string>} files the source of each path in the package
 */
function pack(manifest, files) {
  const dir = mkdtempSync(join(tmpdir(), 'webskiff-pack-'));
  try {
    for (const [to, from] of Object.entries({ LICENSE: 'LICENSE', ...files })) {
      cpSync(join(root, from), join(dir, to), { recursive: true });
    }
    writeFileSync(join(dir, 'package.json'), `${JSON.stringify({ ...manifest, ...common }, null, 2)}\n`);
    const printed = execFileSync('npm', ['pack', '--json', '--pack-destination', out], { cwd: dir, encoding: 'utf8' });
    // npm 12 prints an object by name, and earlier ones a list.
    const [{ filename, size, unpackedSize }] = Object.values(JSON.parse(printed));
    if (size > MAX_PACKED || unpackedSize > MAX_INSTALLED) {
      throw new Error(`${filename} is ${size} bytes packed and ${unpackedSize} installed, past 6 and 14 MiB`);
    }
    console.log(join(out, filename));
  } finally {
    rmSync(dir, { recursive: true });
  }
}

mkdirSync(out, { recursive: true });
/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const { os, cpu, path } of binaries()) {
  const name = `@webskiff/${os}-${cpu}`;
  optionalDependencies[name] = common.version;
  const manifest = {
    name,
    description: `The webskiff binary for ${os} on ${cpu}`,
    os: [os],
    cpu: [cpu],
    ...(os === 'linux' && { libc: ['glibc'] }),
    // Yarn's Plug'n'Play would otherwise leave the binary inside a zip file.
    preferUnplugged: true,
  };
  pack(manifest, { [`bin/${basename(path)}`]: path });
}
pack({ ...sdk, optionalDependencies }, { dist: 'sdk-ts/dist', 'README.md': 'README.md' });
