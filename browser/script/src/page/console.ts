// Passes console messages to the host. Of a flood, only the newest are sent and the rest counted.

import type { Message } from '../wire.gen.ts';
import { onNews, parted, tellHost } from './channel.ts';
import { shorten } from './model/text.ts';

const MAX_TEXT = 2000;
const SENT_PER_SECOND = 300;
/** As many as the host keeps. */
const MAX_HELD = 200;

const held: Message[] = [];
let [sent, dropped] = [0, 0];

export function flushConsole(): void {
  if (dropped > 0) tellHost({ dropped });
  dropped = 0;
  for (const message of held.splice(0)) tellHost(message);
}

function endSecond(): void {
  flushConsole();
  sent = 0;
}

export function forwardConsole(): void {
  onNews('console', (detail) => {
    if (sent === 0) setTimeout(endSecond, 1000);
    const [said, stack] = parted(detail);
    const [text, level] = parted(said);
    if (held.push({ level, console: shorten(text, MAX_TEXT), stack }) > MAX_HELD) {
      held.shift();
      dropped++;
    }
    if (sent++ < SENT_PER_SECOND) flushConsole();
  });
}
