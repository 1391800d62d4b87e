import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

// The native binary, as its Node launcher would add its own start to every call.
const binary = fileURLToPath(
  new URL(`../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`, import.meta.url),
);
chmodSync(binary, 0o755);
const env = {
  ...process.env,
  AGENT_BROWSER_EXECUTABLE_PATH: process.env.WEBSKIFF_CHROME,
  AGENT_BROWSER_ARGS: '--no-sandbox',
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
  AGENT_BROWSER_IDLE_TIMEOUT_MS: '60000',
};

/** @param {string[]} args */
const run = async (...args) => (await promisify(execFile)(binary, args, { env, maxBuffer: 64 << 20 })).stdout;

/** @type {(url: string) => Promise<Contender>} */
export async function start(url) {
  await run('open', url);
  return {
    open: (next) => run('open', next),
    outline: () => run('snapshot'),
    async click(outline, role, name) {
      await run('click', `@${outline.match(`${role} "${name}".*?ref=(\\w+)`)?.[1]}`);
      return run('snapshot');
    },
    screenshot: (path) => run('screenshot', path),
    close: () => run('close'),
  };
}
