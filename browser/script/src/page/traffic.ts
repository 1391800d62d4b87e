// Passes the hooks' news of requests and passkeys to the host. Of a socket's flood, only the newest messages go,
// and of a loop that asks for one address, only the first requests. The host would fall behind, and answer nothing.

import type { PasskeyAnswer, Traffic } from '../wire.gen.ts';
import { ask, onNews, tellHost } from './channel.ts';

const MESSAGES_PER_SECOND = 100;
const MAX_HELD = 50;
const REPEATS_PER_SECOND = 50;

const held = new Map<number, Traffic[]>();
let sent = 0;
const repeats = new Map<string, number>();
const unlogged = new Set<number>();
let repeatsSince = 0;
let untold = 0;

export function flushTraffic(): void {
  for (const traffic of [...held.values()].flat()) tellHost({ traffic });
  held.clear();
  if (untold > 0) tellHost({ traffic: { id: 0, at: Date.now(), skipped: untold } });
  untold = 0;
}

function endSecond(): void {
  flushTraffic();
  sent = 0;
}

function isRepeat({ id, at, method, url }: Traffic): boolean {
  if (url === undefined || method !== 'GET') return unlogged.has(id);
  if (at - repeatsSince > 1000) {
    repeatsSince = at;
    repeats.clear();
    unlogged.clear();
  }
  const count = (repeats.get(url) ?? 0) + 1;
  repeats.set(url, count);
  if (count <= REPEATS_PER_SECOND) return false;
  unlogged.add(id);
  untold++;
  return true;
}

function onTraffic(detail: string): void {
  const traffic: Traffic = { ...JSON.parse(detail), at: Date.now() };
  if (isRepeat(traffic)) return;
  if (traffic.message !== undefined && sent++ === 0) setTimeout(endSecond, 1000);
  if (traffic.message === undefined || sent <= MESSAGES_PER_SECOND) {
    tellHost({ traffic });
    return;
  }
  const queue = held.get(traffic.id) ?? [];
  held.set(traffic.id, queue);
  if (queue.push(traffic) <= MAX_HELD) return;
  const skipped = (queue.shift()?.skipped ?? 0) + 1;
  (queue[0] as Traffic).skipped = skipped;
}

export function forwardTraffic(): void {
  onNews('traffic', onTraffic);
  onNews('passkey', (detail) => tellHost({ passkey: { ...JSON.parse(detail), origin: window.origin } }));
}

export function answerPasskey(answer: PasskeyAnswer): void {
  ask('signed', JSON.stringify(answer));
}
