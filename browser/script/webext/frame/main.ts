// Runs first in the isolated world of every frame. It gives the page script its link to the host, and
// obeys the background page.

import { Failed, Failure, type Order, type Reply, replyOf } from '../wire.ts';
import { announceFocus, focused } from './focus.ts';
import { restoreStyles } from './hover.ts';
import { insert, key } from './keys.ts';
import { askAgain, documentId, post, rename, sayHello, setDriven, takeTurn, yieldTurn } from './link.ts';
import { mouse } from './mouse.ts';
import { answer, listenForPrompts } from './prompts.ts';
import { extent, wheel } from './scroll.ts';

/** How long a move through history may take to begin. No page can tell whether there is an entry to move to. */
const TRAVEL_MS = 1000;

const asInput =
  <P, R>(give: (input: P) => R) =>
  (input: P): R => {
    takeTurn();
    announceFocus();
    const result = give(input);
    announceFocus();
    return result;
  };

async function call(message: string): Promise<string | undefined> {
  const before = focused();
  const answered = globalThis.webskiffReceive?.(message);
  if (focused() !== before) announceFocus();
  return answered;
}

function travel(step: number): Promise<boolean> | boolean {
  if (history.length === 1) return false;
  return new Promise((moved) => {
    addEventListener('popstate', () => moved(true), { once: true });
    setTimeout(() => moved(false), TRAVEL_MS);
    history.go(step);
  });
}

function join(): void {
  setDriven(true);
  void sayHello();
  globalThis.webskiffListen?.();
  globalThis.webskiffAnnounce?.();
}

function leave(): void {
  restoreStyles();
  setDriven(false);
}

const commands: Record<string, (params: never) => unknown> = {
  answer,
  call,
  extent,
  insert: asInput(insert),
  join,
  key: asInput(key),
  leave,
  mouse: asInput(mouse),
  replace: (url: string) => location.replace(url),
  travel,
  wheel: asInput(wheel),
};

// Safari takes an answer only as a promise.
const obey = ({ command, params, document: meant }: Order): Promise<Reply> =>
  replyOf(() => {
    if (meant && meant !== documentId()) throw new Failure(Failed.gone, 'another document is in that frame');
    return commands[command]?.(params as never);
  }, Failed.script);

function onHide({ isTrusted }: Event): void {
  if (isTrusted) void post({ kind: 'bye' });
}

/** The background page has a restored page join again, its main frame first. */
async function onShow({ isTrusted, persisted }: PageTransitionEvent): Promise<void> {
  if (!isTrusted || !persisted) return;
  rename();
  askAgain();
  if ((await post({ kind: window === top ? 'restored' : 'asking' })) !== true) leave();
}

function connect(): () => void {
  let greeted: Document | undefined;
  // The blank page is one of the extension's own, and so also hears what other frames tell the background page.
  browser.runtime.onMessage.addListener((order: Order) => (order.command ? obey(order) : undefined));
  globalThis.webskiffSend = (text) => void post({ kind: 'message', text });
  return () => {
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, yieldTurn, true);
    addEventListener('pagehide', onHide, true);
    addEventListener('pageshow', onShow, true);
    listenForPrompts();
    if (greeted === document) return;
    greeted = document;
    rename();
    void sayHello();
    globalThis.webskiffAnnounce?.();
  };
}

// This runs again in the same world after document.open(), and where a window outlives its first document.
globalThis.webskiffBridge ??= connect();
globalThis.webskiffBridge();
