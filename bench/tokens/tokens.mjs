// Counts the tokens that a caller reads in whole tasks, through each command line. docs/performance.md has the method.
// Usage: GITEA=http://USER:PASSWORD@HOST:PORT node bench/tokens/tokens.mjs [TOOL...]. SHOW=1 prints the transcript.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getEncoding } from 'js-tiktoken';
import { seed, TASKS } from './tasks.mjs';
import { ID, TOOLS } from './tools.mjs';

if (!process.env.GITEA) throw new Error('set GITEA to http://USER:PASSWORD@HOST:PORT, for a Gitea to try things in');
const gitea = new URL(process.env.GITEA);
const [user, password] = [decodeURIComponent(gitea.username), decodeURIComponent(gitea.password)];
const REPOSITORY = 'token-bench';
/** A page may take this long to follow a click that has already returned. */
const LOAD_PAUSE_MS = 1000;
const encoding = getEncoding('o200k_base');

/** @type {import('./tasks.mjs').Api} */
async function api(path, method = 'GET', body = undefined) {
  const headers = {
    authorization: `Basic ${btoa(`${user}:${password}`)}`,
    'content-type': 'application/json',
    connection: 'close',
  };
  const response = await fetch(`${gitea.origin}/api/v1/${path}`, {
    method,
    headers,
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  return response.status === 204 ? undefined : response.json();
}

/**
 * A caller that acts only on what it was shown, and pays for a reading when it lacks something.
 * @param {import('./tools.mjs').Tool} tool
 * @param {string} home
 */
function callerOf(tool, home) {
  const [program = '', ...first] = tool.program;
  const env = {
    ...process.env,
    WEBSKIFF_DIR: home,
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_EXECUTABLE_PATH: process.env.WEBSKIFF_CHROME ?? '/usr/bin/chromium',
    AGENT_BROWSER_ARGS: '--no-sandbox',
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    NO_UPDATE_NOTIFIER: '1',
    DO_NOT_TRACK: '1',
  };
  const spent = { tokens: 0, commands: 0 };
  let [id, seen] = ['', ''];
  /** @type {(words: string[]) => string} */
  const run = (words) =>
    execFileSync(program, [...first, ...words.map((word) => (word === ID ? id : word))], {
      cwd: home,
      env,
      encoding: 'utf8',
    });
  /** @param {string[]} words */
  function pay(words) {
    const reply = run(words);
    if (process.env.SHOW) console.error(`$ ${words.join(' ')}\n${reply}`);
    id ||= reply.match(/^browser: (\w+)/m)?.[1] ?? '';
    spent.tokens += encoding.encode(reply, 'all').length;
    spent.commands++;
    seen = reply + seen;
    if (reply.startsWith('pending')) pay(['wait', ID, '--timeout', '30']);
  }
  /** @param {string[]} words */
  function load(words) {
    seen = '';
    pay(words);
    if (!tool.view) return;
    // Waiting is free, which favours the tools that need it.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOAD_PAUSE_MS);
    if (tool.awaitLoad) run(tool.awaitLoad);
    pay(tool.view);
  }
  /** @type {(role: import('./tools.mjs').Role, name: string) => string} */
  function refOf(role, name) {
    if (!tool.refIn(seen, role, name)) pay(tool.findControl(name));
    const ref = tool.refIn(seen, role, name);
    if (!ref) throw new Error(`no ${role} "${name}" is offered`);
    return ref;
  }
  /** @type {import('./tasks.mjs').Caller} */
  const caller = {
    open: (path) => load(tool.go(`${gitea.origin}/${user}/${REPOSITORY}${path}`)),
    fill: (name, text) => pay(tool.act('fill', refOf('textbox', name), text)),
    follow: (role, name) => load(tool.act('click', refOf(role, name))),
    submit: () => load(tool.enter),
    learn(text) {
      if (!seen.includes(text)) pay(tool.findText(text));
      if (!seen.includes(text)) throw new Error(`"${text}" was never shown`);
    },
  };
  return { caller, spent, load, run };
}

/** @type {Record<string, Record<string, string>>} */
const table = {};
for (const [name, tool] of Object.entries(TOOLS)) {
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  // Installing without scripts leaves a binary as it was packed.
  if (name === 'agent-browser') chmodSync(tool.program[0] ?? '', 0o755);
  const home = mkdtempSync(join(tmpdir(), 'bench-'));
  const { caller, spent, load, run } = callerOf(tool, home);
  await seed(api, user, REPOSITORY);
  try {
    load(tool.start(`${gitea.origin}/user/login`, home));
    caller.fill('Username', user);
    caller.fill('Password', password);
    caller.submit();
    const total = { tokens: 0, commands: 0 };
    for (const [title, task] of Object.entries(TASKS)) {
      Object.assign(spent, { tokens: 0, commands: 0 });
      await task(caller, (path) => api(`repos/${user}/${REPOSITORY}/${path}`));
      table[title] = { ...table[title], [name]: `${spent.tokens} (${spent.commands})` };
      total.tokens += spent.tokens;
      total.commands += spent.commands;
    }
    table.All = { ...table.All, [name]: `${total.tokens} (${total.commands})` };
  } catch (error) {
    console.error(`${name}: ${error}`);
    process.exitCode = 1;
  } finally {
    run(tool.stop);
    await api(`repos/${user}/${REPOSITORY}`, 'DELETE');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
console.table(table);
