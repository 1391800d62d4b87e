// Every example in the docs and the skill is checked against the product, and those that need only a page are run.
// SKILL.md's own commands run in skill.test.mjs.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import ts from 'typescript';
import { ActionError } from '../sdk-ts/dist/esm.mjs';
import { execute, shell } from './support/cli.mjs';
import { serve } from './support/site.mjs';
import { BINARY, ROOT, scratch, start } from './support/skiff.mjs';

const pagesIn = (dir) =>
  readdirSync(join(ROOT, dir), { recursive: true }).flatMap((name) => (name.endsWith('.md') ? join(dir, name) : []));
const BLOCKS = ['README.md', ...pagesIn('docs'), ...pagesIn('skills')].flatMap((file) =>
  [...readFileSync(join(ROOT, file), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({
    file,
    language,
    code,
  })),
);
const COMMANDS = BLOCKS.filter(({ language }) => language === 'sh');
const PROGRAMS = BLOCKS.filter(({ language }) => /^[jt]s$/.test(language));

const RUN = ['README.md', 'docs/cli.md', 'docs/sdk.md', 'docs/brief.md', 'skills/webskiff/references/scripts.md'];
/** Another machine, a model, or a build. */
const NEEDS_MORE = /^(make|ssh|npm|npx|curl|brew) |\.run\(|webskiff (run|craft|show) /m;

const stock = (
  names,
  next,
) => `<!doctype html><nav><a href="/">Shop</a> <a href="/basket">Basket</a> <a href="/">Help</a></nav>
  <form><input name="q" aria-label="Search"> <button>Go</button></form>
  <table><tr><th>Item<th>${names.map((name) => `<tr><td>${name}<td><button onclick="note.textContent = '${name} is in your basket'">Add</button>`).join('')}</table>
  ${next ? '<a href="/basket">Next</a>' : ''}<p id="note"></p><button onclick="note.textContent = 'Thank you'">Check out</button>`;
const site = await serve(
  { after },
  { 'index.html': stock(['Blue kettle', 'Red kettle', 'Whistling kettle'], true), basket: stock(['Mug']) },
);
const local = (code) => code.replaceAll('localhost:3000', new URL(site.url).host);

const cli = shell({ after });
const sh = (script) =>
  execute('sh', ['-ec', script], {
    cwd: cli.cwd,
    env: { ...cli.env, PATH: dirname(BINARY) + delimiter + process.env.PATH },
  });

test('every command line has a command and flags that exist', async () => {
  const lines = COMMANDS.flatMap(
    ({ code }) => code.replaceAll('\\\n', ' ').match(/(?<=^|[|&(] ?|-- )webskiff .*/gm) ?? [],
  );
  assert(lines.length > 30);
  const known = new Map();
  for (const line of lines) {
    const words = line
      .replace(/'[^']*'|"[^"]*"/g, 'TEXT')
      .split(/ (?:#|--|[|&<>]+)(?: |$)/)[0]
      .split(/\s+/)
      .slice(1);
    const named = words
      .slice(
        0,
        Math.max(
          0,
          [...words, '-'].findIndex((word) => !/^[a-z][a-z-]*$/.test(word)),
        ),
      )
      .slice(0, 2);
    const key = named.join(' ');
    if (!known.has(key)) known.set(key, await cli.ok(...named, '--help'));
    const help = known.get(key);
    if (named.length > 0) assert(help.includes(`webskiff ${named[0]}`), `no such command: ${line}`);
    for (const [flag] of words.flatMap((word) => [word.match(/^--[a-z-]+/) ?? []].filter(({ length }) => length)))
      assert.match(help, new RegExp(`${flag}[ \\n[]`), `no ${flag} in: ${line}`);
  }
});

test("every program fits the SDK's types", () => {
  const dir = scratch();
  const given = `import type * as sdk from 'webskiff';
    declare global { const page: sdk.Page, skiff: sdk.Webskiff, Webskiff: typeof sdk.Webskiff, token: string, vault: { get(name: string): string }, z: typeof import('zod').z; }`;
  const files = [
    given,
    ...PROGRAMS.map(({ code }) => (/^import /m.test(code) ? code : `export async function example() {\n${code}}`)),
  ].map((code, i) => {
    const path = join(dir, `${i}-${PROGRAMS[i - 1]?.file.replaceAll('/', '-') ?? 'given'}.mts`);
    writeFileSync(path, code);
    return path;
  });
  const program = ts.createProgram(files, {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
    lib: ['lib.es2023.d.ts'],
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
    paths: { webskiff: [join(ROOT, 'sdk-ts/src/index.ts')], zod: [join(ROOT, 'node_modules/zod')] },
  });
  const faults = files.flatMap((path) => ts.getPreEmitDiagnostics(program, program.getSourceFile(path)));
  assert.deepEqual(
    faults.map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`),
    [],
  );
});

test('the commands that need only a page run, in their order', async () => {
  let id;
  for (const { file, code } of COMMANDS.filter(({ file, code }) => RUN.includes(file) && !NEEDS_MORE.test(code))) {
    for (const line of code.includes('<<') ? [code] : code.trim().split('\n')) {
      const { status, out, err } = await sh(local(line).replace(/\b(ID|1a2b3c4d)\b/, id));
      assert.equal(status, 0, `${file}: ${line}\n${out}${err}`);
      id = out.match(/browser(?:":"|: )(\w+)/)?.[1] ?? id;
    }
  }
});

test('the programs that need only a page run', async () => {
  process.chdir(scratch());
  const skiff = await start();
  const shared = { start: () => ({ open: (...args) => skiff.open(...args), close() {} }) };
  const results = {};
  for (const { file, code } of PROGRAMS.filter(({ file, code }) => RUN.includes(file) && !NEEDS_MORE.test(code))) {
    const run = new (async () => {}).constructor(
      'Webskiff',
      'ActionError',
      'page',
      'console',
      local(code).replace(/^import .*/gm, ''),
    );
    const printed = [];
    results[file] =
      (await run(shared, ActionError, await skiff.open(site.url), { log: (...words) => printed.push(...words) })) ??
      printed;
  }
  assert.deepEqual(results['docs/sdk.md'], [], 'no action is refused');
  assert.match(results['README.md'][0], /\[\d+ fill\]Search/);
  assert.equal(results['skills/webskiff/references/scripts.md'].at(-1).Item, 'Mug');
});
