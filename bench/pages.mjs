import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Every page gets the same control to click, and a last line that shows that it was read whole.
const ENDING = `<div style="position: fixed; top: 0; right: 0; z-index: 2147483647; background: white">
<button id="bench-count" onclick="this.nextSibling.textContent = 'Tally ' + ++this.value">Count</button><p>Tally 0</p></div>
<p>The very end</p>`;

const SMALL = `<!doctype html><title>Kettles</title><nav><a href="/">Home</a> <a href="/cart">Cart</a></nav><h1>Kettles</h1>
<form><label>Search <input name="q"></label><select aria-label="Sort"><option>Price<option>Name</select></form>`;

/** @param {number} n */
const section = (n) =>
  `<h2>Part ${n}</h2><p>${`Kettle ${n} boils a litre in three minutes, says <a href="/${n}">its maker</a>. `.repeat(8)}</p>`;

/**
 * The large pages by name: one file, those of a folder, or else a made-up one.
 * @param {string | undefined} path
 * @returns {[string, Buffer][]}
 */
export function largePages(path) {
  if (!path) return [['made-up.html', Buffer.from(SMALL + Array.from({ length: 700 }, (_, n) => section(n)).join(''))]];
  const files = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  const pages = files.filter((file) => /\.html?$/i.test(file));
  if (pages.length === 0) throw new Error(`${path} holds no .html file`);
  return pages.map((file) => [basename(file), readFileSync(file)]);
}

/** An empty TiddlyWiki, which is a whole application in one file. */
function application() {
  const program = fileURLToPath(new URL('../test/apps/node_modules/tiddlywiki/', import.meta.url));
  const output = mkdtempSync(join(tmpdir(), 'bench-'));
  const render = ['--output', output, '--render', '$:/core/save/all', 'app.html', 'text/plain'];
  execFileSync(process.execPath, [join(program, 'tiddlywiki.js'), join(program, 'editions/empty'), ...render]);
  const page = readFileSync(join(output, 'app.html'));
  rmSync(output, { recursive: true });
  return page;
}

/** @param {number} n */
const row = (n) => `<tr><td>Order ${n}<td>0<td><button onclick="++parentNode.previousSibling.textContent">Add</button>`;

/** @type {Record<string, (count: number) => string>} */
const SIZED = {
  table: (count) => `<!doctype html><table>${Array.from({ length: count }, (_, n) => row(n)).join('')}</table>`,
  links: (count) => Array.from({ length: count }, (_, n) => `<a href="/${n}">Tag ${n}</a> `).join(''),
};

/** Serves /small, /large, /app, /table/COUNT and /links/COUNT. @param {Buffer} large */
export async function serve(large) {
  const app = application();
  const server = createServer((request, response) => {
    const [, name = '', count] = request.url?.split('/') ?? [];
    const page = { small: SMALL, large, app }[name] ?? SIZED[name]?.(Number(count));
    response.writeHead(page ? 200 : 404, {
      'Content-Type': 'text/html; charset=utf-8',
      // Saved pages name other hosts, which no contender may wait for.
      'Content-Security-Policy': "default-src 'unsafe-inline' 'unsafe-eval' data:",
      'X-DNS-Prefetch-Control': 'off',
    });
    response.end(page && Buffer.concat([Buffer.from(page), Buffer.from(ENDING)]));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}
