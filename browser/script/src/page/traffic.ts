// Passes the hooks' news of requests and passkeys to the host. Of a socket's flood, only the newest messages go.

import type { PasskeyAnswer, Traffic } from '../wire.gen.ts';
import { ask, onNews, tellHost } from './channel.ts';

const MESSAGES_PER_SECOND = 100;
const MAX_HELD = 50;

const held = new Map<number, Traffic[]>();
let sent = 0;

export function flushTraffic(): void {
  for (const traffic of [...held.values()].flat()) tellHost({ traffic });
  held.clear();
}

function endSecond(): void {
  flushTraffic();
  sent = 0;
}

function onTraffic(detail: string): void {
  const traffic: Traffic = { ...JSON.parse(detail), at: Date.now() };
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
