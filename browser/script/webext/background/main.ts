// The background page: JSON-RPC with webskiff, over the paired socket. browser/webext/link.go is the other
// end. The browser may unload this page at any time, so webskiff keeps all that must last.

import { converse, readPairing } from '../../extension/pairing.ts';
import { Failed, type News, type Order, replyOf } from '../wire.ts';
import { capture } from './capture.ts';
import { type Cookie, cookies, setCookies } from './cookies.ts';
import * as tabs from './tabs.ts';

/** webskiff replaces this with a digest of the scripts, to find a folder that another version wrote. */
const BUILD = '__WEBSKIFF_BUILD__';
const RETRY_MS = 1000;

interface Params extends Order {
  tab: number;
  frame: number;
  driven: number[];
  url: string;
  width: number;
  height: number;
  step: number;
  isInput: boolean;
  fullPage: boolean;
  close: boolean;
  cookies: Cookie[];
}

let socket: WebSocket | undefined;
let isConnecting = false;
let retry: number | undefined;
let onKnown: () => void;
/** Resolves once it is known which tabs are webskiff's, if any. The event that woke this page waits for it. */
const known = new Promise<void>((resolve) => {
  onKnown = resolve;
});

const send = (message: object): void => socket?.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
const resolved = (url: string): string => (url === 'about:blank' ? tabs.BLANK : url);

const methods: Record<string, (params: Params) => unknown> = {
  async greet({ driven }) {
    for (const tab of driven) tabs.driven.add(tab);
    onKnown();
    await tabs.registerScripts();
    return BUILD;
  },
  // A call to the browser starts its idle time anew.
  pulse: () => browser.runtime.getPlatformInfo(),
  tabs: async () => (await browser.tabs.query({})).map(({ id, title, url }) => ({ id, title, url })),
  open: ({ width, height }) => tabs.openWindow(width, height),
  drive: ({ tab }) => void tabs.driven.add(tab),
  join: ({ tab }) => tabs.join(tab),
  address: async ({ tab }) => (await browser.tabs.get(tab)).url ?? '',
  release: ({ tab, close }) => (close ? browser.tabs.remove(tab) : tabs.release(tab)),
  resize: ({ tab, width, height }) => tabs.resize(tab, width, height),
  navigate: async ({ tab, url }) => void (await browser.tabs.update(tab, { url: resolved(url) })),
  replace: ({ tab, url }) => tabs.order(tab, 0, { command: 'replace', params: resolved(url) }),
  travel: ({ tab, step }) =>
    step === 0 ? browser.tabs.reload(tab) : step < 0 ? browser.tabs.goBack(tab) : browser.tabs.goForward(tab),
  async order({ tab, frame, isInput, command, params, document }) {
    if (isInput) {
      tabs.expectPopup(tab, false);
      await tabs.bringForward(tab);
    }
    return tabs.order(tab, frame, { command, params, document });
  },
  capture: ({ tab, fullPage }) => capture(tab, fullPage),
  cookies,
  setCookies: (params) => setCookies(params.cookies),
};

async function answer({ id, method, params }: { id?: number; method: string; params: Params }): Promise<void> {
  if (id !== undefined) send({ id, ...(await replyOf(() => methods[method]?.(params), Failed.other)) });
}

/** Passes news on if the tab is webskiff's, and returns whether it is. */
async function tell(tab: number, news: News, frame = 0): Promise<boolean> {
  await known;
  if (!tabs.driven.has(tab)) return false;
  if (news.kind === 'restored') void tabs.join(tab);
  else if (news.kind === 'opening') tabs.expectPopup(tab, true);
  else if (news.kind === 'open') void tabs.openPopup(tab, news.url);
  else if (news.kind === 'closed') tabs.driven.delete(tab);
  send({ method: 'news', params: { ...news, tab, frame, url: news.url === tabs.BLANK ? 'about:blank' : news.url } });
  return true;
}

/** Firefox delays a WebSocket for up to a minute after some have failed, so a request goes first. */
const isListening = (port: number): Promise<boolean> =>
  fetch(`http://127.0.0.1:${port}/`, { mode: 'no-cors', cache: 'no-store', credentials: 'omit' }).then(
    () => true,
    () => false,
  );

async function connect(): Promise<void> {
  if (isConnecting) return;
  isConnecting = true;
  clearTimeout(retry);
  try {
    const pairing = await readPairing();
    if (await isListening(pairing.port))
      await converse(pairing, (trusted) => {
        socket = trusted;
        trusted.onmessage = ({ data }) => answer(JSON.parse(data));
      });
    socket = undefined;
    onKnown();
    await tabs.releaseAll();
  } finally {
    isConnecting = false;
    retry = setTimeout(connect, RETRY_MS);
  }
}

// Only listeners that are added at once can wake this page. Safari takes an answer only as a promise.
tabs.watchTabs(tell);
browser.runtime.onMessage.addListener((news: News, { tab, frameId }) => tell(tab?.id ?? -1, news, frameId));
browser.runtime.onStartup.addListener(connect);
browser.alarms.onAlarm.addListener(connect);
// Once this page is unloaded, only an alarm makes it look for webskiff again. A browser may lengthen the period.
void browser.alarms.create('connect', { periodInMinutes: 5 / 60 });
void connect();
