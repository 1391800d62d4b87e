// Passes console messages to the host. Of a flood, only the newest are sent and the rest counted.

import { onNews, tellHost } from './channel.ts';
import { shorten } from './model/text.ts';

const MAX_TEXT = 2000;
const SENT_PER_SECOND = 300;
/** As many as the host keeps. */
const MAX_HELD = 200;

const held: string[] = [];
let [sent, dropped] = [0, 0];

export function flushConsole(): void {
  if (dropped > 0) tellHost({ dropped });
  dropped = 0;
  for (const text of held.splice(0)) tellHost({ console: text });
}

function endSecond(): void {
  flushConsole();
  sent = 0;
}

export function forwardConsole(): void {
  onNews('console', (detail) => {
    if (sent === 0) setTimeout(endSecond, 1000);
    if (held.push(shorten(detail, MAX_TEXT)) > MAX_HELD) {
      held.shift();
      dropped++;
    }
    if (sent++ < SENT_PER_SECOND) flushConsole();
  });
}
