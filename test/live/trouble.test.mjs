import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { test } from 'node:test';
import { shell } from '../support/cli.mjs';
import { listen } from '../support/loopback.mjs';
import { eventually } from '../support/processes.mjs';
import { serve } from '../support/site.mjs';
import { row, visit, watch } from './person.mjs';

/** Stands for an SSH tunnel, which can break, or swallow what goes one way. */
function tunnel(t) {
  const line = { sockets: [], isUp: true, passes: { in: true, out: true } };
  line.cut = () => {
    line.isUp = false;
    for (const socket of line.sockets.splice(0)) socket.destroy();
  };
  line.mend = () => Object.assign(line, { isUp: true, passes: { in: true, out: true } });
  line.through = async (address) => {
    const url = new URL(address);
    const target = Number(url.port);
    const server = createServer((near) => {
      if (!line.isUp) return near.destroy();
      const far = connect(target, '127.0.0.1');
      for (const [from, to, way] of [
        [near, far, 'in'],
        [far, near, 'out'],
      ]) {
        from.on('data', (data) => line.passes[way] && to.write(data));
        from.on('error', () => {}).on('close', () => to.destroy());
      }
      line.sockets.push(near, far);
    });
    url.port = await listen(t, server);
    t.after(line.cut);
    return url.href;
  };
  return line;
}

test('a lost connection says so and mends itself, and input that was under way arrives once', async (t) => {
  const line = tunnel(t);
  const { person, shows } = await watch(t, `<input id=field ${row(1)}>`, { through: line.through });
  await person.click(250, 125);
  line.passes.out = false;
  await person.type('12');
  await shows('field.value', '12');
  line.passes.in = false;
  await person.type('34');
  line.cut();
  await person.reads(/Disconnected/, '#lost');
  await person.control('Retry');
  await person.inspect('disconnected');
  line.mend();
  await person.reads(/^Live$/, '#state');
  await person.type('5');
  await shows('field.value', '12345');
});

test('a daemon that stops is a lost connection, and a browser that is removed is the end', async (t) => {
  const cli = shell(t);
  const id = await cli.open((await serve(t, { 'index.html': '<title>Start</title>' })).url);
  const first = (await cli.json('show', id, '--web')).liveUrl;
  const person = await visit(t, first);
  await person.titled('Start');
  await cli.ok('daemon', 'stop');
  await person.reads(/Disconnected/, '#lost');
  const { liveUrl } = await cli.json('show', id, '--port', new URL(first).port);
  await person.click('Retry');
  await person.reads(/not valid, or no longer/, '#lost');
  await person.call('Page.navigate', { url: liveUrl });
  await person.reads(/^Live$/, '#state');
  await cli.ok('remove', id);
  await person.reads(/^The browser was closed\.$/, '#lost');
});

test('an address that fails to load gives its reason', async (t) => {
  const { person, site } = await watch(t, '', {
    files: { next: '<title>Next</title>', nothing: (_, response) => response.writeHead(204).end() },
  });
  const enter = async (address) => {
    await person.click('Address');
    await person.press('Control+a');
    await person.call('Input.insertText', { text: address });
    await person.press('Enter');
  };
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const { port } = closed.address();
  await once(closed.close(), 'close');
  await enter(`${site.url}/nothing`);
  await person.reads(/gave no page/, '#notice');
  await enter(`127.0.0.1:${port}`);
  await person.reads(new RegExp(`${port}/? could not be loaded: .*refused`, 'i'), '#trouble');
  await person.inspect('trouble');
  await enter(`${site.url}/next`);
  await person.titled('Next');
  await person.has('trouble.hidden', true);
});

test('Reload frees a page that is stuck, though input waits for it', async (t) => {
  const { person, site } = await watch(t, `<button ${row(1)} onmousedown="for (;;);">Hang</button>`);
  const loads = () => site.requests.filter((url) => url === `${site.url}/`).length;
  await person.click(250, 125);
  await person.type('abc');
  await person.click('Reload');
  await person.reads(/was not taking input/, '#notice');
  await eventually(() => assert.equal(loads(), 2));
  await person.titled('Start');
});
