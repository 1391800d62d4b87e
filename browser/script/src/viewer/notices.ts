// Tells the person things in passing, and puts what the page has copied on their clipboard.

import { sinceLastInput } from './connection.ts';
import { byId, say } from './dom.ts';
import type { Notice } from './wire.gen.ts';

const SHOWN_MS = 8000;
/** A page may write to the person's clipboard only as the answer to their own input. */
const COPY_MS = 5000;
const MAX_QUOTED = 80;

let seen: number | undefined;
let timer: number | undefined;

export function notify(text: string, onCopy?: () => void): void {
  byId('notice').hidden = false;
  say(byId('told'), text);
  Object.assign(byId('recopy'), { hidden: !onCopy, onclick: onCopy ?? null });
  clearTimeout(timer);
  timer = setTimeout(() => (byId('notice').hidden = true), onCopy ? 4 * SHOWN_MS : SHOWN_MS);
}

/** Some browsers allow a write only during a click, so a button stands by. */
function copy(text: string, mayWrite: boolean): void {
  const quoted = `“${text.slice(0, MAX_QUOTED)}${text.length > MAX_QUOTED ? '…' : ''}”`;
  const offer = (): void => notify(`The page has copied ${quoted}`, () => copy(text, true));
  if (mayWrite) navigator.clipboard.writeText(text).then(() => notify(`Copied ${quoted}`), offer);
  else offer();
}

export function showNotice(notice?: Notice): void {
  // What was told before this viewer came is not for it.
  const isNews = notice && seen !== undefined && notice.serial !== seen;
  seen = notice?.serial ?? 0;
  if (isNews && notice.copied) copy(notice.text, sinceLastInput() < COPY_MS);
  else if (isNews) notify(notice.text);
}
