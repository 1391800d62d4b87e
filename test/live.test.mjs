// The core of the live view, with the viewer in the default engine. `make live` runs the rest, from test/live/.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { after, test } from 'node:test';
import { shell } from './support/cli.mjs';
import { listen } from './support/loopback.mjs';
import { eventually, isRunning } from './support/processes.mjs';
import { serve } from './support/site.mjs';
import { start } from './support/skiff.mjs';

const row = (n) => `style="position: absolute; left: 100px; top: ${n * 100}px; width: 300px; height: 50px"`;
const site = await serve(
  { after },
  {
    'index.html': `<!doctype html><title>Second factor</title><body style="height: 3000px"><h1>Enter your code</h1>
      <script>var log = []</script><form onsubmit="log.push(code.value); return false"><input id="code" ${row(1)}></form>
      <button ${row(2)} onclick="log.push(prompt('Which device?'))">Ask</button>
      <input type="range" id="slider" value="0" ${row(3)}><button ${row(4)} onclick="window.open('/popup')">Popup</button>
      <select ${row(5)} onchange="log.push(value)"><option>Text message<option>App</select>`,
    popup: `<title>Popup</title><button ${row(1)} onclick="opener.log.push('allowed'); window.close()">Allow</button>`,
    next: '<title>Next</title><script>document.cookie = "by=person"</script>',
  },
);
const cli = shell({ after });
const id = await cli.open(site.url);
const { liveUrl } = await cli.json('show', id, '--web');
// Smaller than the shown browser, so that the picture is scaled.
const person = await (await start()).open(liveUrl, { width: 900, height: 600 });

const shows = (script, expected) =>
  eventually(async () => assert.deepEqual(await cli.json('eval', id, script), expected));
const titled = (title) =>
  eventually(async () => assert.equal(await person.eval('document.title'), `${title} · webskiff`));

/** Where the person sees a point of the shown page. */
const spot = (x, y) =>
  eventually(async () => {
    const box = await person.eval('document.getElementById("screen").getBoundingClientRect().toJSON()');
    assert(box.width > 100);
    return { x: box.left + (x * box.width) / 1280, y: box.top + (y * box.height) / 720 };
  });

async function mouse(action, ...point) {
  const { x, y } = await spot(...point);
  await person.mouse(action, x, y);
}

test('a person clicks, types, drags and scrolls', async () => {
  await titled('Second factor');
  await person.click(await spot(250, 125));
  for (const key of ['x', 'Control+a', 'A', 'Space', '+', 'é', '7', '8', 'Backspace', 'Enter']) await person.key(key);
  await shows('log.splice(0)', ['A +é7']);
  await mouse('down', 110, 325);
  await mouse('move', 500, 325);
  await mouse('up', 500, 325);
  await shows('+slider.value', 100);
  await person.scroll({ target: await spot(600, 300), deltaY: 200 });
  await shows('scrollY > 0', true);
  await person.scroll({ target: await spot(600, 300), deltaY: -2000 });
  await shows('scrollY', 0);
});

test('a person answers a dialog, and works in a popup', async () => {
  await person.click(await spot(250, 225));
  await person.wait({ text: 'Which device?' });
  await person.fill({ name: 'Answer' }, 'phone');
  await person.click({ name: 'OK' });
  await shows('log.splice(0)', ['phone']);
  await person.click(await spot(250, 425));
  await titled('Popup');
  await person.click(await spot(250, 125));
  await shows('log.splice(0)', ['allowed']);
  await titled('Second factor');
});

test('a person is asked to choose from a select, and the wait tells what they did', async () => {
  await cli.ok('look', id);
  const waiting = cli.run('show', id, '--ask', 'Choose a method', '--wait');
  await person.wait({ text: 'Choose a method', timeoutMs: 30_000 });
  for (const [command, ...rest] of [
    ['key', 'Enter'],
    ['resize', '400', '400'],
    ['emulate', '--offline'],
  ])
    assert.equal((await cli.failure(command, id, ...rest)).reason, 'taken_over', command);
  await person.click(await spot(250, 525));
  await person.click({ name: 'App' });
  await shows('log.splice(0)', ['App']);
  await person.click({ name: 'Done' });
  const { status, out, err } = await waiting;
  assert.deepEqual([status, err.trim()], [0, `webskiff: waiting for Done at ${liveUrl}`]);
  assert.match(JSON.parse(out).diff, /^\+ .*App/m);
});

test('the address bar loads web pages, and no files', async () => {
  const enter = async (address) => {
    await person.fill({ name: 'Address' }, address);
    await person.key('Enter');
  };
  await enter(`file://${cli.cwd}`);
  await person.wait({ text: 'not a web address' });
  await enter(`${site.url.replace('http://', '')}/next`);
  await titled('Next');
  await person.click({ name: 'Back' });
  await titled('Second factor');
  await person.click({ name: 'Forward' });
  await titled('Next');
});

test('the socket refuses a wrong token and a foreign origin', async () => {
  const { origin, hash } = new URL(liveUrl);
  const statusOf = async (token, from) => {
    const handshake = { Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Version': 13 };
    const headers = { ...handshake, 'Sec-WebSocket-Key': btoa('sixteen bytes ok'), Origin: from };
    const request = get(`${origin}/?token=${token}`, { headers, agent: false });
    const [response] = await Promise.race([once(request, 'response'), once(request, 'upgrade')]);
    response.socket.destroy();
    return response.statusCode;
  };
  assert.equal(await statusOf(hash.slice(1), origin), 101);
  for (const [token, from] of [
    ['wrong', origin],
    ['', origin],
    [hash.slice(1), site.url],
  ]) {
    assert([401, 403].includes(await statusOf(token, from)));
  }
});

test('a port that is taken leaves the view as it is, and hide hands the page back', async (t) => {
  await cli.rejects(2, /in use/, 'show', id, '--port', await listen(t, createServer()));
  assert.equal((await cli.json('show', id, '--port', new URL(liveUrl).port)).liveUrl, liveUrl);
  await cli.ok('eval', id, 'window.mark = 1');
  assert.equal((await cli.json('hide', id)).title, 'Next');
  await person.wait({ text: 'Handed back' });
  assert.deepEqual(await cli.json('eval', id, '[mark, document.cookie]'), [1, 'by=person']);
  await assert.rejects(fetch(liveUrl));
});

test('a shown browser keeps the daemon, until it is removed', async (t) => {
  const [shown, twin] = [shell(t), shell(t)];
  await shown.ok('daemon', 'start', '--idle-timeout', 1);
  const { browser } = await shown.json('show', await shown.ok('create'), '--web');
  const daemon = await shown.pid();
  // The twin is the clock: it was used later, and may idle longer.
  await twin.ok('daemon', 'start', '--idle-timeout', 2);
  await eventually(async () => assert.equal(await twin.pid(), undefined));
  assert(isRunning(daemon));
  await shown.ok('remove', browser);
  await eventually(() => assert(!isRunning(daemon)));
});
