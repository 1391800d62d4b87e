// A person at a real Chromium, with a mouse, a keyboard, a finger, files and a clipboard, and the agent whom they watch.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { Connection } from '../../sdk-ts/dist/connection.js';
import { openWebSocket } from '../../sdk-ts/dist/websocket.js';
import { stage } from '../support/acting.mjs';
import { startChromium } from '../support/chromium.mjs';
import { eventually } from '../support/processes.mjs';

export const DESKTOP = { width: 1200, height: 760, deviceScaleFactor: 1, mobile: false };
export const PHONE = { width: 390, height: 760, deviceScaleFactor: 2, mobile: true };
const KEY_CODES = { Backspace: 8, Tab: 9, Enter: 13, Escape: 27, End: 35, ArrowUp: 38, ArrowDown: 40 };
const [CONTROL, SHIFT] = [2, 8];

const chromium = await startChromium(['--blink-settings=primaryPointerType=4,primaryHoverType=2']);
after(() => chromium.stop());

/** Opens an address in the person's browser until the test ends. */
export async function visit(t, address, device = DESKTOP) {
  const { targetId } = await chromium.command(undefined, 'Target.createTarget', {
    url: 'about:blank',
    newWindow: true,
  });
  const devtools = new Connection((listener) => {
    const url = new URL(`ws://127.0.0.1:${chromium.port}/devtools/page/${targetId}`);
    const channel = openWebSocket(url, undefined, listener);
    return {
      handles: [],
      send: (text) => channel.send(text.replace('"jsonrpc":"2.0",', '')),
      hangUp: () => channel.hangUp(),
    };
  });
  t.after(async () => {
    await devtools.close();
    await chromium.command(undefined, 'Target.closeTarget', { targetId });
  });
  const call = (method, params = {}) => devtools.call(method, params);
  const evaluate = async (expression, options = { returnByValue: true }) => {
    const { result, exceptionDetails } = await call('Runtime.evaluate', { expression, awaitPromise: true, ...options });
    assert(!exceptionDetails, exceptionDetails?.exception?.description);
    return result;
  };
  let buttons = 0;
  const person = {
    call,
    eval: async (expression) => (await evaluate(expression)).value,
    has: (expression, expected) => eventually(async () => assert.deepEqual(await person.eval(expression), expected)),
    text: (selector = 'body') => person.eval(`document.querySelector(${JSON.stringify(selector)}).innerText`),
    reads: (pattern, selector) => eventually(async () => assert.match(await person.text(selector), pattern)),
    titled: (title) => person.has('!document.images.screen.hidden && document.title', `${title} · webskiff`),
    focusIs: (name) => person.has('document.activeElement.ariaLabel ?? document.activeElement.innerText', name),

    /** The middle of the viewer's own control of that name. */
    control: (name) =>
      eventually(() =>
        person.eval(`{
          const named = (each) => (each.ariaLabel ?? each.labels[0]?.innerText ?? each.innerText).trim() === ${JSON.stringify(name)};
          const control = [...document.querySelectorAll('button, input')].find((each) => each.checkVisibility() && named(each));
          control.scrollIntoView({ block: 'nearest' });
          const { x, y, width, height } = control.getBoundingClientRect();
          ({ x: x + width / 2, y: y + height / 2 }) }`),
      ),
    /** Where the person sees a point of the shown page. */
    spot: (x, y) =>
      person.eval(`{
        const [{ naturalWidth }, box] = [document.images.screen, document.images.screen.getBoundingClientRect()];
        ({ x: box.left + (${x} * box.width) / naturalWidth, y: box.top + (${y} * box.width) / naturalWidth }) }`),

    mouse(type, point, clickCount = 1) {
      buttons = { mousePressed: 1, mouseReleased: 0 }[type] ?? buttons;
      const button = type === 'mouseMoved' && !buttons ? 'none' : 'left';
      return call('Input.dispatchMouseEvent', { type, ...point, button, buttons, clickCount });
    },
    /** Clicks a control of the viewer by its name, or a point of the page. */
    async click(...where) {
      const point = await (where.length === 1 ? person.control(...where) : person.spot(...where));
      if (device.mobile) return person.touch([point]);
      for (const type of ['mouseMoved', 'mousePressed', 'mouseReleased']) await person.mouse(type, point);
    },
    /** Puts a finger down at the first point, and lifts it at the last. */
    async touch([first, ...rest], restSeconds = 0) {
      const began = Date.now() / 1000;
      const send = (type, touchPoints, at) =>
        call('Input.dispatchTouchEvent', { type, touchPoints, timestamp: began + at });
      await send('touchStart', [first], 0);
      for (const [i, point] of rest.entries()) await send('touchMove', [point], restSeconds + (i + 1) / 60);
      await send('touchEnd', [], restSeconds + (rest.length + 1) / 60);
    },
    async press(...chords) {
      for (const chord of chords) {
        const [, held, key] = chord.match(/^(?:(Control|Shift)\+)?(.+)$/);
        const modifiers = { Control: CONTROL, Shift: SHIFT }[held] ?? 0;
        const text = modifiers === CONTROL ? undefined : ({ Enter: '\r' }[key] ?? (key.length === 1 ? key : undefined));
        const windowsVirtualKeyCode =
          KEY_CODES[key] ?? (/^[a-z0-9 ]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0);
        const event = { key, modifiers, windowsVirtualKeyCode };
        await call('Input.dispatchKeyEvent', { ...event, type: text ? 'keyDown' : 'rawKeyDown', text });
        await call('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
      }
    },
    type: (text) => person.press(...text),
    async paste(text) {
      await person.eval(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
      await person.press('Control+v');
    },
    async chooseFiles(...files) {
      const { objectId } = await evaluate('document.querySelector("input[type=file]")', {});
      await call('DOM.setFileInputFiles', { objectId, files });
    },
    /** Nothing may be wider than the screen. With SHOTS set to a folder, it also keeps pictures, light and dark. */
    async inspect(name, whole = false) {
      const width = await person.eval('document.documentElement.scrollWidth');
      assert(width <= device.width, `${name} is ${width} px wide`);
      if (!process.env.SHOTS) return;
      mkdirSync(process.env.SHOTS, { recursive: true });
      for (const value of ['dark', 'light']) {
        await call('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
        const { data } = await call('Page.captureScreenshot', { captureBeyondViewport: whole });
        writeFileSync(
          join(process.env.SHOTS, `${name}-${device.mobile ? 'phone' : 'desktop'}-${value}.png`),
          data,
          'base64',
        );
      }
    },
  };
  await call('Emulation.setDeviceMetricsOverride', device);
  await call('Emulation.setTouchEmulationEnabled', { enabled: device.mobile });
  await call('Emulation.setFocusEmulationEnabled', { enabled: true });
  await call('Browser.grantPermissions', { permissions: ['clipboardReadWrite', 'clipboardSanitizedWrite'] });
  await call('Page.navigate', { url: address });
  await person.has('location.protocol !== "about:" && document.readyState', 'complete');
  return person;
}

/** Styles an element as the nth row of the shown page. Its middle is at 250, 100n + 25. */
export const row = (n) => `style="position: absolute; left: 100px; top: ${n * 100}px; width: 300px; height: 50px"`;

/** Shows a page, titled Start, to a person. `logs` waits for what its scripts push to `log`, and takes that. */
export async function watch(t, body, { files, device, through = (address) => address, ...options } = {}) {
  const staged = await stage(t, `<title>Start</title>${body}`, files, options);
  const { liveUrl } = await staged.page.show({ web: true });
  const person = await visit(t, await through(liveUrl), device);
  await person.titled('Start');
  const shows = async (script, expected) => {
    const holds = `JSON.stringify(${script}) === ${JSON.stringify(JSON.stringify(expected))}`;
    // A dialog whose answer is under way refuses the wait. After a timeout, the assertion says what was there.
    const wait = () => staged.page.wait({ script: holds, timeoutMs: 20_000 });
    await eventually(() => wait().catch((error) => assert.equal(error.reason, 'timeout')));
    assert.deepEqual(await staged.page.eval(script), expected);
  };
  const logs = async (...entries) => {
    await shows('log', entries);
    await staged.page.eval('log.length = 0');
  };
  return { ...staged, person, shows, logs };
}
