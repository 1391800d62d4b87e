// Runs webskiff beside its peers, in turns, and prints a Markdown table for each large page.
// Usage: node bench/bench.mjs [--rounds N] [--only NAME,NAME] [PAGE_OR_FOLDER]. docs/performance.md has the method.
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { commandCost } from './command.mjs';
import { median, rounded, spread } from './figures.mjs';
import { growth } from './growth.mjs';
import { processesOf } from './memory.mjs';
import { largePages, serve } from './pages.mjs';

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const WEBKIT = process.platform === 'darwin' ? 'wkwebview' : 'webkitgtk';
/** @type {{ name: string, module?: string, engine?: string, runtime?: string, isBar?: boolean }[]} */
const CONTENDERS = [
  { name: WEBKIT, module: 'webskiff', engine: WEBKIT },
  { name: 'chrome', module: 'webskiff', engine: 'chrome' },
  { name: 'playwright', isBar: true },
  { name: 'agent-browser', isBar: true },
  { name: 'bun', runtime: here('node_modules/.bin/bun') },
];
const ROWS = [
  { key: 'start', label: 'Start to first outline, ms', target: 0.75 },
  { key: 'warmStart', label: 'The same, with the library loaded, ms', target: 0.75 },
  { key: 'smallClick', label: 'Click and know what changed, small page, ms', target: 0.8 },
  { key: 'largeClick', label: 'The same, large page, ms', target: 0.25 },
  { key: 'appStep', label: 'The same, in TiddlyWiki, ms', target: 1 },
  { key: 'withLook', label: 'Load and first look (ours is brief), large page, ms', target: 1 },
  { key: 'firstLook', label: 'Of that, the look, ms', target: 0.2 },
  { key: 'lateOutline', label: 'First full outline, half a second after the load, ms', target: 0.2 },
  { key: 'largeOutline', label: 'The same, at once, ms', target: 0.2 },
  { key: 'screenshot', label: 'Viewport PNG, ms', target: 0.9 },
  { key: 'memory', label: 'Memory, large page, MiB', target: 0.7 },
];

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '7' }, only: { type: 'string' } },
  allowPositionals: true,
});
const contenders = CONTENDERS.filter(({ name }) => values.only?.split(',').includes(name) ?? true);
if (!(Number(values.rounds) >= 1) || contenders.length === 0) {
  throw new Error(`--rounds takes a count, and --only some of: ${CONTENDERS.map(({ name }) => name)}`);
}
const chrome = process.env.WEBSKIFF_CHROME ?? '/usr/bin/chromium';

/**
 * Gives some work a home of its own, and waits until its processes have gone.
 * @template T
 * @param {(env: NodeJS.ProcessEnv) => Promise<T>} work
 */
async function apart(work) {
  const home = mkdtempSync(join(tmpdir(), 'bench-'));
  const own = { WEBSKIFF_DIR: home, TMPDIR: home, AGENT_BROWSER_SOCKET_DIR: home };
  try {
    return await work({ ...process.env, ...own, WEBSKIFF_CHROME: chrome, DO_NOT_TRACK: '1' });
  } finally {
    while (processesOf(`WEBSKIFF_DIR=${home}`).length > 0) await setTimeout(25);
    rmSync(home, { recursive: true, force: true });
  }
}

/**
 * @param {(typeof CONTENDERS)[number]} contender
 * @param {string} site
 * @returns {Promise<Record<string, number>>}
 */
const round = ({ name, module = name, engine, runtime = process.execPath }, site) =>
  apart(async (env) => {
    const args = [here('round.mjs'), module, site];
    return JSON.parse((await promisify(execFile)(runtime, args, { env: { ...env, WEBSKIFF_ENGINE: engine } })).stdout);
  });

/** @param {unknown[]} cells */
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** @param {string} site */
async function compare(site) {
  /** @type {{ name: string, figures: Record<string, number> }[]} */
  const results = [];
  // Round 0 only fills the system's file cache.
  for (let n = 0; n <= Number(values.rounds); n++) {
    for (const contender of contenders) {
      const figures = await round(contender, site);
      if (n > 0) results.push({ name: contender.name, figures });
    }
  }
  const ours = contenders.filter(({ engine }) => engine);
  const heads = ['Work', ...contenders.map(({ name }) => name), ...ours.map(({ name }) => `${name} ÷ best`), 'Target'];
  printRow(heads);
  printRow(heads.map(() => '---'));
  for (const { key, label, target } of ROWS) {
    /** @param {{ name: string }} contender */
    const samples = ({ name }) =>
      results.filter((each) => each.name === name).map(({ figures }) => figures[key] ?? NaN);
    const best = Math.min(...contenders.filter(({ isBar }) => isBar).map((peer) => median(samples(peer))));
    const ratios = ours.map((own) => (best < Infinity ? (median(samples(own)) / best).toFixed(2) : ''));
    printRow([label, ...contenders.map((each) => spread(samples(each))), ...ratios, target]);
  }
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
console.log(`${machine}, Node ${process.version}, ${execFileSync(chrome, ['--version'], { stdio: 'pipe' })}`);
let site = '';
for (const [name, page] of largePages(positionals[0])) {
  site = await serve(page);
  console.log(`${name}: median (least–most) of ${values.rounds} rounds\n`);
  await compare(site);
  console.log();
}
const engines = contenders.flatMap(({ engine }) => engine ?? []);
/** @type {Record<string, number>[]} */
const columns = [];
for (const engine of engines) columns.push(await apart((env) => growth(site, { ...env, WEBSKIFF_ENGINE: engine })));
printRow(['Work', ...engines]);
printRow(['---', ...engines.map(() => '---')]);
for (const label in columns[0]) printRow([label, ...columns.map((column) => rounded(column[label] ?? NaN))]);
console.log();
const { command, sdk, idle } = await apart((env) => commandCost(`${site}/small`, env));
console.log(
  `A look takes ${command.toFixed(1)} ms as a command to a warm daemon, and ${sdk.toFixed(1)} ms through the SDK.`,
  `Starting a program that does nothing takes ${idle.toFixed(1)} ms.`,
);
