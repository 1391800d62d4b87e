// Starts real applications on loopback, each with data of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const script = (path) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

/** Each prepares a folder, and gives Node's arguments and the words that it prints once it listens. */
const APPS = {
  tiddlywiki(folder, port) {
    const program = script('tiddlywiki/tiddlywiki.js');
    execFileSync(process.execPath, [program, folder, '--init', 'server']);
    return { args: [program, folder, '--listen', 'host=127.0.0.1', `port=${port}`], ready: 'Serving on' };
  },
  'node-red'(folder, port) {
    const settings = {
      uiHost: '127.0.0.1',
      uiPort: port,
      flowFile: 'flows.json',
      credentialSecret: false,
      telemetry: { enabled: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
    // Its tips change on a timer, which the walk would lay to whichever click came before.
    const user = { editor: { view: { 'view-show-tips': false } } };
    writeFileSync(join(folder, '.config.users.json'), JSON.stringify({ _: user }));
    return { args: [script('node-red/red.js'), '--userDir', folder], ready: 'Server now running' };
  },
};

export const NAMES = Object.keys(APPS);

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export async function startApp(name) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'skiff-app-')), await freePort()];
  const { args, ready } = APPS[name](folder, port);
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(child, 'exit').finally(() => rmSync(folder, { recursive: true, force: true }));
  await new Promise((listening, failed) => {
    child.stdout.on('data', (text) => text.includes(ready) && listening());
    ended.then(() => failed(new Error(`${name} ended as it started`)));
  });
  return { url: `http://127.0.0.1:${port}`, stop: () => child.kill() && ended };
}
