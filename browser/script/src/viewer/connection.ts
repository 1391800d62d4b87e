// The link to internal/live. It keeps each input until that has arrived, and mends itself when it breaks.

import type { Input, News } from './wire.gen.ts';

export type Link = { state: 'live' | 'lost' | 'invalid' } | { state: 'ended'; farewell: string };

export interface Listener {
  onNews(news: News): void;
  onLink(link: Link): void;
  /** Input was given up, as the page may have moved on since. */
  onUnsent(): void;
}

/** The server speaks every two seconds. A tunnel that dies often just goes quiet. */
const SILENCE_MS = 10_000;
const RETRY_MS = [250, 500, 1000, 2000, 4000];
const STALE_MS = 15_000;

const viewer = crypto.getRandomValues(new BigUint64Array(1)).join('');
let listener: Listener;
let socket: WebSocket | undefined;
let unconfirmed: { serial: number; message: string; at: number }[] = [];
let serial = 0;
let failures = 0;
let timer: number | undefined;
let lastInputAt = Number.NEGATIVE_INFINITY;

export const sinceLastInput = (): number => performance.now() - lastInputAt;

function transmit(message: string): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
}

export function send(input: Input): void {
  if (input.kind !== 'move') lastInputAt = performance.now();
  const message = JSON.stringify({ ...input, viewer, serial: ++serial });
  unconfirmed.push({ serial, message, at: performance.now() });
  transmit(message);
}

/** Asks for the next picture. */
export const sendDrawn = (): void => transmit(JSON.stringify({ kind: 'drawn' } satisfies Input));

function after(delay: number, run: () => void): void {
  clearTimeout(timer);
  timer = setTimeout(run, delay);
}

function hangUp(): void {
  clearTimeout(timer);
  if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
  socket?.close();
  socket = undefined;
}

function onOpen(): void {
  if (unconfirmed.some(({ at }) => performance.now() - at > STALE_MS)) {
    unconfirmed = [];
    listener.onUnsent();
  }
  for (const { message } of unconfirmed) transmit(message);
  failures = 0;
  listener.onLink({ state: 'live' });
}

function onMessage({ data }: MessageEvent<string>): void {
  const news = JSON.parse(data) as News;
  after(SILENCE_MS, onLost);
  unconfirmed = unconfirmed.filter((each) => each.serial > (news.received ?? 0));
  listener.onNews(news);
  if (!news.farewell) return;
  hangUp();
  listener.onLink({ state: 'ended', farewell: news.farewell });
}

/** A socket does not say why it was refused. If the page is still served, it was for the token. */
async function onLost(): Promise<void> {
  const isRefusedAgain = failures++ > 1;
  hangUp();
  after(RETRY_MS[failures - 1] ?? Math.max(...RETRY_MS), connect);
  const isServed = isRefusedAgain && (await fetch('/', { method: 'HEAD', cache: 'no-store' }).catch(() => null))?.ok;
  if (failures > 0) listener.onLink({ state: isServed ? 'invalid' : 'lost' });
}

export function connect(): void {
  hangUp();
  socket = new WebSocket(`ws://${location.host}/?token=${encodeURIComponent(location.hash.slice(1))}`);
  socket.onopen = onOpen;
  socket.onmessage = onMessage;
  socket.onclose = onLost;
  after(SILENCE_MS, onLost);
}

export function listen(to: Listener): void {
  listener = to;
  // A new view on the same port differs only in its token, and going there loads nothing.
  addEventListener('hashchange', () => location.reload());
  connect();
}
