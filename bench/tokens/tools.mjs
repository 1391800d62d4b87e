// How each command line opens, reads and acts, in the cheapest way that its own skill teaches.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {object} Tool
 * @property {string[]} program
 * @property {(url: string, home: string) => string[]} start
 * @property {(url: string) => string[]} go
 * @property {string[]} [view] Shows a page that has loaded, where the reply to the load does not.
 * @property {string[]} [awaitLoad] For a tool whose click returns before the next page has come.
 * @property {(name: string) => string[]} findControl
 * @property {(text: string) => string[]} findText
 * @property {(text: string, role: Role, name: string) => string | undefined} refIn
 * @property {(command: 'click' | 'fill', ref: string, ...text: string[]) => string[]} act
 * @property {string[]} enter
 * @property {string[]} stop
 *
 * @typedef {'link' | 'button' | 'textbox'} Role
 */

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @type {Tool['refIn']} */
const ariaRef = (text, role, name) =>
  text.match(
    new RegExp(`(?:${role === 'textbox' ? 'textbox|searchbox' : role}) "${name}[^"]*"[^\\n]*?ref=(\\w+)`, 'i'),
  )?.[1];

const MARKS = { link: '(?: current)?', button: ' button[^\\]]*', textbox: ' fill[^\\]]*' };

/** Stands for the browser's id in a command. */
export const ID = '<id>';

/** @type {Record<string, Tool>} */
export const TOOLS = {
  webskiff: {
    program: [beside('../../bin/webskiff')],
    start: (url) => [url, '--brief', '--timeout', '60'],
    go: (url) => [ID, url, '--timeout', '60'],
    findControl: (name) => ['look', ID, '--find', name],
    findText: (text) => ['look', ID, '--find', text],
    refIn: (text, role, name) => text.match(new RegExp(`\\[(\\d+)${MARKS[role]}\\]${name}`, 'i'))?.[1],
    act: (command, ...rest) => [command, ID, ...rest],
    enter: ['key', ID, 'Enter'],
    stop: ['daemon', 'stop'],
  },
  'agent-browser': {
    program: [beside(`../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`)],
    start: (url) => ['open', url],
    go: (url) => ['open', url],
    view: ['snapshot', '-i', '-c', '--delta'],
    awaitLoad: ['wait', '--load', 'load'],
    findControl: () => ['snapshot', '-i', '-c', '--delta'],
    findText: () => ['get', 'text', 'body'],
    refIn: ariaRef,
    act: (command, ref, ...text) => [command, `@${ref}`, ...text],
    enter: ['press', 'Enter'],
    stop: ['close'],
  },
  'playwright-cli': {
    program: [process.execPath, beside('../node_modules/playwright-core/cli.js'), 'cli'],
    start(url, home) {
      const launchOptions = {
        executablePath: process.env.WEBSKIFF_CHROME ?? '/usr/bin/chromium',
        chromiumSandbox: false,
      };
      writeFileSync(join(home, 'config.json'), JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }));
      return ['open', url, '--config', join(home, 'config.json')];
    },
    go: (url) => ['goto', url],
    view: ['snapshot'],
    findControl: (name) => ['find', name],
    findText: (text) => ['find', text],
    refIn: ariaRef,
    act: (...words) => words,
    enter: ['press', 'Enter'],
    stop: ['close'],
  },
};
